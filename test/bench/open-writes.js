// node test/bench/open-writes.js [COUNT]. The processor time of a call on SQLite in a conversation that has left 3,000
// things open, beside that in one that has left none. Prints JSON, with the times in microseconds.
import assert from 'node:assert/strict';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { z } from 'zod';
import { recordingOf } from '../../dist/events/recording.js';
import { memoryStore, openGuard, sqliteStore } from '../../dist/src/index.js';

const OPEN = Number(process.argv[2] ?? 3000);
// With this much open, a checkpoint is large and thousands of events apart. A shorter run would hit or miss one by chance.
const [WARM_UP_ROUNDS, ROUNDS, EVENTS_A_ROUND] = [20, 200, 100];
const folder = mkdtempSync(join(tmpdir(), 'interlock-open-'));

const input = z.object({ hour: z.number(), title: z.string() });
const calendar = ({ hour }) => ({ resource: 'calendar', range: [hour * 3_600_000, (hour + 1) * 3_600_000] });
const tools = [
  { name: 'list', input, reads: calendar, run: () => [] },
  { name: 'book', input, writes: calendar, run: ({ title }) => assert.notEqual(title, 'Lost') },
];

async function grant({ agent, approver }, args) {
  assert((await approver.grant((await agent.requestApproval('book', args)).approval.id, { by: 'bench' })).ok);
}
const refused = async ({ agent }, args) => assert(!(await agent.call('book', args)).ok);
const read = async ({ agent }, hour) => assert((await agent.call('list', { hour, title: 'Any' })).ok);

/** How each kind of thing is left open. Each takes an even hour, so that no two ranges join. */
const LEAVE_OPEN = {
  async 'unknown writes'(guard, hour) {
    await grant(guard, { hour, title: 'Lost' });
    assert.equal((await guard.agent.call('book', { hour, title: 'Lost' })).code, 'outcome_unknown');
  },
  'unused grants': (guard, hour) => grant(guard, { hour, title: 'Unused' }),
  async 'reads of a stale resource'(guard, hour) {
    if (hour === 0) await guard.markStale('calendar');
    await read(guard, hour);
  },
};

/** The calls that are timed. They are about the last hour that was left open, and leave nothing open themselves. */
const hour = 2 * (OPEN - 1);
const CALL = {
  read: (guard) => read(guard, hour),
  async 'approved write'(guard, title) {
    await grant(guard, { hour, title });
    assert((await guard.agent.call('book', { hour, title })).ok);
  },
  'refused write': (guard, title) => refused(guard, { hour, title }),
};
const EVENTS_A_CALL = { read: 1, 'approved write': 4, 'refused write': 1 };

let stores = 0;

/** What is left open is made in memory, and its log is then moved to a file. The clock stands still. */
async function conversation(leaveOpen) {
  const open = (store) => openGuard({ store, conversation: 'c', tools, now: () => 0 });
  const memory = memoryStore();
  const first = await open(memory);
  for (let nth = 0; leaveOpen && nth < OPEN; nth++) await leaveOpen(first, 2 * nth);
  const store = await sqliteStore(join(folder, `${stores++}.db`));
  await store.insert(recordingOf(memory, await memory.streams('')).rows);
  const guard = await open(store);
  let made = 0;
  async function processorUs(call, calls) {
    const began = process.cpuUsage();
    for (let count = 0; count < calls; count++) await call(guard, `Meeting ${made++}`);
    const { user, system } = process.cpuUsage(began);
    return (user + system) / calls;
  }
  return { processorUs, close: () => store.close() };
}

const result = {};
for (const [things, leaveOpen] of Object.entries(LEAVE_OPEN)) {
  const sides = { open: await conversation(leaveOpen), none: await conversation() };
  result[things] = {};
  for (const [kind, call] of Object.entries(CALL)) {
    const spent = { open: 0, none: 0 };
    // The two take turns. The first rounds warm up, and the sum of the others takes in checkpoints and collections.
    for (let round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
      for (const [name, side] of Object.entries(sides)) {
        const us = await side.processorUs(call, EVENTS_A_ROUND / EVENTS_A_CALL[kind]);
        if (round >= 0) spent[name] += us / ROUNDS;
      }
    }
    result[things][kind] = { ...spent, ratio: spent.open / spent.none };
  }
  for (const side of Object.values(sides)) await side.close();
}
console.log(JSON.stringify(result));
rmSync(folder, { recursive: true });
