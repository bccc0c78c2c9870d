// One life of an application that uses the built library. See `start` in trial.js for its plan.
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { openGuard, postgresStore, StoreError, sqliteStore } from '../../dist/src/index.js';
import { approve, finish } from './job.js';
import { journalsOf } from './journal.js';
import { serviceTools } from './service.js';

const plan = JSON.parse(process.argv[2]);
const { location, conversation, from = 0, to = Number.POSITIVE_INFINITY } = plan;
const { requests, acknowledged, answers, points } = journalsOf(plan);
let { life, pauseAt } = plan;
let job = from;
let passed = 0;

process.on('disconnect', () => process.exit());

function ask(message) {
  process.send(message);
  return once(process, 'message');
}

async function pass(point) {
  points.add({ pid: process.pid, job, point });
  if (++passed === plan.tellAfter) process.send('under way');
  if (job !== to) return;
  if (point === plan.dieAt) process.kill(process.pid, 'SIGKILL');
  if (point === pauseAt) {
    pauseAt = undefined;
    await ask('paused');
  }
}

const watched = (store) => ({
  ...store,
  async append(rows, sync) {
    await pass(`before ${rows[0].type}`);
    // Leaves a rival time to append between this process's read and its append.
    if (plan.racing) await sleep(1);
    const stored = await store.append(rows, sync);
    if (stored) for (const { seq, hash } of rows) acknowledged.add({ seq, hash });
    await pass(stored ? `after ${rows[0].type}` : 'lost a race');
    return stored;
  },
});

/** Broken on purpose: it acknowledges an append at once, and stores it only when the next one comes. */
function lagging(store) {
  let held = [];
  return {
    ...store,
    async append(rows, sync) {
      await store.append(held, sync);
      held = rows;
      return true;
    },
    // It reads back what it holds. Otherwise the guard would notice the missing events, and stop.
    read: async (stream, after, limit) =>
      [...(await store.read(stream, after, limit)), ...held.filter(({ seq }) => seq > after)].slice(0, limit),
  };
}

const open = () => (location.startsWith('postgres:') ? postgresStore : sqliteStore)(location);
const store = await open();
const witness = await open();
if (plan.racing) await ask('ready');
const guard = await openGuard({
  store: watched(plan.lagging ? lagging(store) : store),
  conversation,
  tools: serviceTools({ requests, witness, stream: `conversation/${conversation}`, pass }),
  // Each life begins just past the write timeout of the last. A write counts as done for only an hour.
  now: () => Date.now() + life * 61_000,
});

while (job <= to) {
  try {
    if (plan.approveOnly) await approve(guard, job);
    else answers.add({ job, answer: await finish(guard, job, requests) });
    job++;
  } catch (error) {
    if (!(error instanceof StoreError)) throw error;
    await ask(String(error));
    life++;
  }
}
await Promise.all([store.close(), witness.close()]);
process.disconnect();
