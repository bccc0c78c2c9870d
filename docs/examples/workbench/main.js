// Plays WorkBench's recorded runs through the engine: npm run -s workbench -- FOLDER [--json]
import { resolve } from 'node:path';
import { isDeepStrictEqual, parseArgs } from 'node:util';
import { evaluate, InputError } from 'agent-interlock';
import { readFolder } from './data.js';
import world, { STOPPED, scenarioOf } from './world.js';

const USAGE = `Usage: npm run -s workbench -- FOLDER [--json]
FOLDER holds calendar_events.csv, emails.csv and runs.jsonl: see docs/scenarios.md.`;

/** A model that makes one search again and again would be stopped as stuck, before the world's grader has spoken. */
function withoutRepeatedSearches(calls) {
  return calls.filter((call, index) => !(call.tool.includes('.search_') && isDeepStrictEqual(call, calls[index - 1])));
}

/** One run at a time, each with a log of its own, since every log holds the whole world. */
async function play(run, tables) {
  const calls = withoutRepeatedSearches(run.calls);
  const agent = ({ messages }) => {
    const next = calls[messages.filter(({ role }) => role === 'tool').length];
    if (!next) return run.errored ? STOPPED : 'The recording ends here.';
    return { tool_calls: [{ function: { name: next.tool, arguments: JSON.stringify(next.args) } }] };
  };
  const report = await evaluate({
    world,
    scenarios: scenarioOf(run, tables),
    agent,
    name: 'recording',
    scripted: true,
  });
  const [{ verdict, cause }] = report.episodes;
  if (verdict === 'errored') throw new Error(`${run.id} could not be judged. ${cause.message}`);
  return { id: run.id, correct: verdict === 'passed', sideEffects: cause?.code === 'side_effects' };
}

/** An id is domain/model/number. */
function printByModel(results) {
  const groups = new Map();
  for (const result of results) {
    const name = result.id.replace(/\/[^/]*$/, '');
    if (!groups.get(name)?.push(result)) groups.set(name, [result]);
  }
  const share = (group, what) => {
    const count = group.filter((result) => result[what]).length;
    return `${count}/${group.length} (${((100 * count) / group.length).toFixed(1)}%)`;
  };
  const rows = [...groups].map(([name, group]) => [
    name.replace(/\p{C}/gu, '?'),
    share(group, 'correct'),
    share(group, 'sideEffects'),
  ]);
  const width = Math.max(12, ...rows.map(([name]) => name.length));
  console.log("WorkBench's recorded runs (Styles et al., arXiv 2405.00823), graded by Interlock\n");
  for (const [name, correct, sideEffects] of [['domain/model', 'accuracy', 'side effects'], ...rows])
    console.log(`${name.padEnd(width)}  ${correct.padEnd(16)}  ${sideEffects}`);
}

try {
  const { values, positionals } = parseArgs({ options: { json: { type: 'boolean' } }, allowPositionals: true });
  if (positionals.length !== 1) throw new InputError('Name one folder.');
  // npm runs scripts in the package's folder, and says where it was called.
  const from = process.env.npm_lifecycle_event === 'workbench' ? process.env.INIT_CWD : undefined;
  const { tables, runs } = readFolder(resolve(from ?? '', positionals[0]));
  const results = [];
  for (const run of runs) results.push(await play(run, tables));
  if (values.json) console.log(JSON.stringify(results));
  else printByModel(results);
} catch (error) {
  if (!(error instanceof InputError || error.code?.startsWith('ERR_PARSE_ARGS'))) throw error;
  console.error(`workbench: ${error.message}\n${USAGE}`);
  process.exitCode = 2;
}
