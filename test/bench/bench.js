// npm run bench. Measures Interlock beside its peers in one run. Only the ratios carry over to another machine.
import { execFileSync, execSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
if (!existsSync(here('peers/node_modules'))) execSync('npm install', { cwd: here('peers'), stdio: 'inherit' });
// Loading extra certificates would slow a bare node down, and flatter our start-up.
delete process.env.NODE_EXTRA_CA_CERTS;
const folder = mkdtempSync(join(tmpdir(), 'interlock-bench-'));
const MAIN = here('../../dist/src/cli/main.js');

function node(...args) {
  const began = performance.now();
  const out = execFileSync(process.execPath, args, { cwd: folder, encoding: 'utf8', maxBuffer: 2 ** 30 });
  return { out, ms: performance.now() - began };
}
const measure = (...args) => JSON.parse(node(here('measure.js'), ...args).out);
const startMs = (...args) => Array.from({ length: 21 }, () => node(...args).ms).sort((a, b) => a - b)[10];
const round = (value) => Number(value.toPrecision(3));

function row(work, ours, other, ratio, target) {
  const met = target[0] === '≥' ? ratio >= Number(target.slice(1)) : ratio <= Number(target.slice(1));
  console.log(`| ${work} | ${ours} | ${other} | ${round(ratio)}× | ${target}× | ${met ? 'met' : 'missed'} |`);
}

console.log(`${cpus().length} cores of ${cpus()[0].model}, ${process.platform}, Node ${process.version}\n`);
console.log('| work | Interlock | beside | ratio | target | |\n| --- | --- | --- | --- | --- | --- |');

const [aiSdk, agents, langgraph] = ['ai-sdk', 'openai-agents', 'langgraph'].map((name) => measure('episodes', name));
const peers = `AI SDK ${round(aiSdk.rate)}, OpenAI Agents ${round(agents.rate)}`;
const evaluated = measure('evaluate').rate;
row('`evaluate` in memory, episodes/s', round(evaluated), peers, evaluated / Math.max(aiSdk.rate, agents.rate), '≥2.5');
const guard = measure('episodes', 'guard');
row(
  'the guard on SQLite, episodes/s',
  round(guard.rate),
  `LangGraph ${round(langgraph.rate)}`,
  guard.rate / langgraph.rate,
  '≥6',
);
row(
  'the same, bytes an episode',
  round(guard.bytes),
  `LangGraph ${round(langgraph.bytes)}`,
  guard.bytes / langgraph.bytes,
  '≤0.2',
);

// An episode of the peers' workload is six model turns.
const turns = 1000 * JSON.parse(node(MAIN, 'run', '--store', ':memory:', '--json').out).telemetry.calls;
for (const [where, store, name, peer, target] of [
  ['in memory', ':memory:', 'AI SDK', aiSdk, '≥2'],
  ['on disk', 'log.db', 'LangGraph', langgraph, '≥7'],
]) {
  const rate = (turns * 1000) / node(MAIN, 'run', '--repeat', '1000', '--store', store).ms;
  row(
    `\`run --repeat 1000\` ${where}, turns/s`,
    round(rate),
    `${name} ${round(peer.rate * 6)}`,
    rate / (peer.rate * 6),
    target,
  );
}

for (const [kind, what] of [
  ['evaluate', 'a turn of `evaluate`'],
  ['reads', 'a guarded read'],
  ['writes', 'an approved write'],
]) {
  row(`${what} at 10,000`, '', 'its cost at 100', measure('growth', kind).ratio, '≤1.4');
}

const theirs = measure('reopen', 'langgraph').ms;
for (const kind of ['reads', 'writes']) {
  const { ms } = measure('reopen', kind);
  row(`reopening after 1,000 ${kind}, ms`, round(ms), `LangGraph ${round(theirs)}`, theirs / ms, '≥10');
}

node(MAIN, 'run', '--repeat', '94000', '--only', 'approved-meeting', '--store', 'log.db');
const bare = startMs('-e', '');
for (const [work, args, target] of [
  ['`interlock --help`', ['--help'], '≤2'],
  ['`runs` among 100,000 episodes', ['runs', '--store', 'log.db'], '≤4'],
]) {
  const ms = startMs(MAIN, ...args);
  row(`${work}, ms`, round(ms), `bare node ${round(bare)}`, ms / bare, target);
}
rmSync(folder, { recursive: true });
