// npm run bench [-- PART...]. Measures Interlock beside its peers in one run. Only the ratios carry over to another machine.
import assert from 'node:assert/strict';
import { execFileSync, execSync, fork } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
if (!existsSync(here('peers/node_modules'))) execSync('npm install', { cwd: here('peers'), stdio: 'inherit' });
// Loading extra certificates would slow a bare node down, and flatter our start-up.
delete process.env.NODE_EXTRA_CA_CERTS;
Object.assign(process.env, { LANGSMITH_TRACING: 'false', LANGCHAIN_TRACING_V2: 'false' });
const folder = mkdtempSync(join(tmpdir(), 'interlock-bench-'));
const MAIN = here('../../dist/src/cli/main.js');

function node(...args) {
  const began = performance.now();
  const out = execFileSync(process.execPath, args, { cwd: folder, encoding: 'utf8', maxBuffer: 2 ** 30 });
  return { out, ms: performance.now() - began };
}
const figuresOf = (script, ...args) => JSON.parse(node(here(script), ...args).out);
const measure = (...args) => figuresOf('measure.js', ...args);
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const round = (value) => Number(value.toPrecision(3));

/** A warm runtime. `rate` gives its episodes a second, and `end` its bytes an episode. */
async function runner(name) {
  const child = fork(here('runner.js'), [name, join(folder, `${name}.db`)]);
  child.on('exit', (code) => code && process.exit(code));
  const ask = async (message) => (child.send(message) && (await once(child, 'message')))[0];
  await once(child, 'message');
  await ask(5000);
  return { rate: (forMs = 1000) => ask(forMs), end: () => ask('end') };
}

function row(work, ours, other, ratio, target, spread = '') {
  const met = target?.[0] === '≥' ? ratio >= Number(target.slice(1)) : ratio <= Number(target?.slice(1));
  const judged = target ? `${target}× | ${met ? 'met' : 'missed'}` : 'none |';
  console.log(`| ${work} | ${ours} | ${other} | ${round(ratio)}×${spread} | ${judged} |`);
}

/** The two take turns, so that the machine's moods fall on both. The ratio is the median of the rounds'. */
async function inTurns(work, rounds, ours, name, theirs, target) {
  const pairs = [];
  while (pairs.length < rounds) pairs.push([await ours(), await theirs()]);
  const [own, other, ratios] = [([a]) => a, ([, b]) => b, ([a, b]) => a / b].map((pick) => pairs.map(pick));
  const spread = rounds < 20 ? ` (${Math.min(...ratios).toFixed(1)} to ${Math.max(...ratios).toFixed(1)})` : '';
  row(work, round(median(own)), `${name} ${round(median(other))}`, median(ratios), target, spread);
}

async function peers() {
  const runners = [];
  for (const name of ['evaluate', 'guard', 'ai-sdk', 'openai-agents', 'langgraph']) runners.push(await runner(name));
  const [evaluate, guard, aiSdk, agents, langgraph] = runners;
  await inTurns('`evaluate` in memory, episodes/s', 7, evaluate.rate, 'AI SDK', aiSdk.rate, '≥2');
  await inTurns('the same', 7, evaluate.rate, 'OpenAI Agents', agents.rate, '≥2');
  await inTurns('the guard on SQLite, episodes/s', 7, guard.rate, 'LangGraph', langgraph.rate, '≥10');

  // An episode of the peers' workload is six model turns.
  const turns = JSON.parse(node(MAIN, 'run', '--store', ':memory:', '--json').out).telemetry.calls;
  let stores = 0;
  for (const [repeat, where, store, name, peer, target] of [
    [5000, 'in memory', () => ':memory:', 'AI SDK', aiSdk, '≥2'],
    [1000, 'on disk', () => `log-${stores++}.db`, 'LangGraph', langgraph, '≥7'],
  ]) {
    const ours = () => (repeat * turns * 1000) / node(MAIN, 'run', `--repeat=${repeat}`, '--store', store()).ms;
    const theirs = async () => 6 * (await peer.rate(3000));
    await inTurns(`\`run --repeat ${repeat}\` ${where}, turns/s`, 5, ours, name, theirs, target);
  }

  const [, ours, , , theirs] = await Promise.all(runners.map(({ end }) => end()));
  row('the guard on SQLite, bytes an episode', round(ours), `LangGraph ${round(theirs)}`, ours / theirs, '≤0.2');
}

function reopening() {
  const theirs = measure('reopen', 'langgraph').ms;
  for (const kind of ['reads', 'writes']) {
    const { ms } = measure('reopen', kind);
    row(`reopening after 1,000 ${kind}, ms`, round(ms), `LangGraph ${round(theirs)}`, theirs / ms, '≥10');
  }
}

function growth() {
  for (const [kind, what] of [
    ['evaluate', 'a turn of `evaluate`'],
    ['reads', 'a guarded read'],
    ['writes', 'an approved write'],
  ]) {
    row(`${what} at 10,000`, '', 'its cost at 100', measure('growth', kind).ratio, '≤1.4');
  }

  for (const [things, calls] of Object.entries(figuresOf('open-writes.js'))) {
    const [kind, { open, none, ratio }] = Object.entries(calls).sort(([, a], [, b]) => b.ratio - a.ratio)[0];
    row(`the worst call (${kind}) with 3,000 ${things}, µs`, round(open), `with none ${round(none)}`, ratio, '≤1.5');
  }
}

function rules() {
  for (const [kind, { rules, none, ratio }] of Object.entries(figuresOf('rules.js')))
    row(`a write under 100 rules, ${kind}, µs`, round(rules), `no rules ${round(none)}`, ratio, '≤1.5');
}

function conversations() {
  const { '10000 conversations': many, '100000 writes': long } = figuresOf('conversations.js');
  for (const [work, { large, small, ratio }] of [
    ['`approvals list`', many.listMs],
    ['`approvals grant`', many.grantMs],
    ['opening the inbox', many.inboxMs],
  ]) {
    row(`${work} with 10,000 conversations, ms`, large, `with ten ${small}`, ratio, '≤1.5');
  }
  const { large, small, ratio } = long.openMs;
  const work = `opening 100,000 writes in the viewer (${long.openMegabytes.large} MB), ms`;
  row(work, large, `100 writes ${small}`, ratio, '≤1.5');
}

function cores() {
  const { cores, ...commands } = figuresOf('cores.js');
  for (const [name, { seconds, ratio }] of Object.entries(commands))
    row(`\`${name}\` on ${cores} cores, s`, seconds.all, `one core ${seconds.one}`, ratio, '≥1.7');
}

async function starting() {
  node(MAIN, 'run', '--repeat', '100000', '--only', 'approved-meeting', '--store', 'large.db');
  const bareNode = () => node('-e', '').ms;
  for (const [work, args, target] of [
    ['`interlock --help`', ['--help'], '≤2'],
    ['`runs` among 100,000 episodes', ['runs', '--store', 'large.db'], '≤4'],
  ]) {
    await inTurns(`${work}, ms`, 41, () => node(MAIN, ...args).ms, 'bare node', bareNode, target);
  }
}

const PARTS = { peers, reopening, growth, rules, conversations, cores, starting };
const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
try {
  for (const name of chosen) assert(name in PARTS, `There is no part "${name}". Choose from ${Object.keys(PARTS)}.`);
  console.log(`${cpus().length} cores of ${cpus()[0].model}, ${process.platform}, Node ${process.version}\n`);
  console.log('| work | Interlock | beside | ratio | target | |\n| --- | --- | --- | --- | --- | --- |');
  for (const name of chosen) await PARTS[name]();
} finally {
  rmSync(folder, { recursive: true });
}
