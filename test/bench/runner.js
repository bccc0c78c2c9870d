// One runtime on the peers' workload, in a process of its own. Each message asks for its rate over that many milliseconds.
import assert from 'node:assert/strict';
import { statSync } from 'node:fs';
import { approvedWrite, effects, FINAL } from './peers/workload.js';

const [name, file] = process.argv.slice(2);
const { play } = name === 'evaluate' ? await import('./evaluate.js') : {};
const adapter = !play && (await import(name === 'guard' ? './guard.js' : `./peers/${name}.js`));
const runtime = adapter && (await adapter.create(approvedWrite, file));
let episodes = 0;

async function work() {
  if (play) return play(200).then(() => 200);
  effects.calls = 0;
  const paused = await runtime.start();
  assert.equal(effects.calls, 3, 'the write must wait for its approval');
  assert.deepEqual([(await runtime.approveAndResume(paused)).text, effects.calls], [FINAL, 5]);
  return 1;
}

process.on('message', async (forMs) => {
  if (forMs === 'end') {
    await runtime.close?.();
    process.send((statSync(file, { throwIfNoEntry: false })?.size ?? 0) / episodes, () => process.exit());
    return;
  }
  const [began, before] = [performance.now(), episodes];
  do episodes += await work();
  while (performance.now() - began < forMs);
  process.send(((episodes - before) * 1000) / (performance.now() - began));
});
process.send(0);
