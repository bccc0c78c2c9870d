// Six processes race for three limits, and some are killed. By itself: node limit-race.js STORE LIMIT KILLS SEED.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { readEvents } from '../../dist/events/log.js';
import { recordingOf } from '../../dist/events/recording.js';
import { openStore } from '../../dist/events/stores/open-store.js';
import { findDivergences } from '../../dist/src/audit/replay.js';
import { openApprover } from '../../dist/src/index.js';
import { seeded } from '../../dist/src/scenarios/random.js';
import { bundled } from '../bundled.js';

const TOOLS = ['send', 'pay', 'note'];
const rule = (then, tool, limit) => ({ name: tool, tool, limit: { ...limit, per: '1d' }, then });

/** For each tool: the effects that the service saw, and the intents that did not surely fail. */
export async function raceForLimits(location, { limit, kills, seed }) {
  const folder = mkdtempSync(join(tmpdir(), 'interlock-'));
  const journal = join(folder, 'effects.jsonl');
  const store = await openStore(location);
  const rules = [
    rule('allow', 'send', { count: limit }),
    rule('allow', 'pay', { sum: 'args.amount', max: limit / 10 }),
    rule('deny', 'note', { count: limit }),
  ];
  await (await openApprover({ store })).setRules({ rules }, { by: 'dana' });

  const random = seeded(seed);
  let [started, killed, doomed] = [0, 0, 0];
  async function start() {
    const worker = fork(bundled('test/reliability/limit-worker.js'), [location, journal, started++]);
    await once(worker, 'message');
    return worker;
  }
  /** Each kill comes at a random moment, soon after one of the worker's first writes. Another takes its place. */
  async function keepRacing(worker) {
    let writesLeft = doomed++ < kills ? 1 + Math.floor((random() * limit) / kills) : Infinity;
    worker.on('message', () => --writesLeft === 0 && sleep(random() * 8).then(() => worker.kill('SIGKILL')));
    worker.send('go');
    const [code, signal] = await once(worker, 'exit');
    if (code) throw new Error(`A worker ended with ${code}.`);
    if (!signal) return;
    killed++;
    await keepRacing(await start());
  }
  await Promise.all((await Promise.all(Array.from({ length: 6 }, start))).map(keepRacing));

  const effects = readFileSync(journal, 'utf8').trim().split('\n').map(JSON.parse);
  const events = await readEvents(store, 'conversation/c');
  const failed = new Set(events.flatMap(({ type, data }) => (type === 'write.failed' ? data.id : [])));
  const intents = events.flatMap(({ type, data }) =>
    type === 'write.started' && !failed.has(data.id) ? data.call : [],
  );
  const { divergences } = await findDivergences(recordingOf(store, await store.streams('')));
  await store.close();
  rmSync(folder, { recursive: true });
  const counts = (calls) => TOOLS.map((name) => calls.filter(({ tool }) => tool === name).length);
  return { effects: counts(effects), intents: counts(intents), killed, divergences };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const [limit, kills, seed] = process.argv.slice(3).map(Number);
  const result = await raceForLimits(process.argv[2], { limit, kills, seed });
  console.log(JSON.stringify(result));
  if (Math.max(...result.effects, ...result.intents) > limit || result.divergences.length > 0) process.exitCode = 1;
}
