// node test/bench/sizes.js [WORDS]. Times each library entry at a size and at ten times that, to show what grows too fast.
import assert from 'node:assert/strict';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { z } from 'zod';
import {
  addresses,
  defineWorld,
  evaluate,
  instant,
  openApprover,
  openGuard,
  sqliteStore,
} from '../../dist/src/index.js';

const folder = mkdtempSync(join(tmpdir(), 'interlock-sizes-'));
const by = { by: 'bench' };
const hour = (nth) => ({
  start: new Date(nth * 3_600_000).toISOString(),
  end: new Date((nth + 1) * 3_600_000).toISOString(),
});
const span = { start: instant(), end: instant() };
const calendar = ({ start, end }) => ({ resource: 'calendar', range: [start, end] });
const tools = [
  { name: 'list', input: z.object(span), reads: calendar, run: () => [] },
  { name: 'book', input: z.object(span), writes: calendar, keyed: true, run: () => 'ok' },
  { name: 'send', input: z.object({ to: addresses() }), run: (mail) => mail },
  { name: 'lose', input: z.object(span), approval: false, run: () => Promise.reject(new Error('lost')) },
];
const upTo = (count) => Array.from({ length: count }, (_, nth) => nth);
async function times(count, work) {
  for (const nth of upTo(count)) await work(nth);
}
async function approved({ agent, approver }, tool, args) {
  const { approval } = await agent.requestApproval(tool, args);
  await approver.grant(approval.id, by);
  assert((await agent.execute(approval.id)).ok);
}

const stockroom = (more = []) =>
  defineWorld({
    name: 'stock',
    state: z.object({ items: z.array(z.object({ count: z.number() })).default([]) }),
    system: 'Help.',
    tools: [
      { name: 'look', input: z.object({}), reads: () => ({ resource: 'stock' }), run: () => 'fine' },
      { name: 'take', input: z.object({}), approval: false, run: (_, { state }) => state.items[0].count-- },
      ...more,
    ],
  });
function played(world, items, tool, calls) {
  const stages = [{ name: 'work', kind: tool === 'look' ? 'read' : 'write', tool, expect: {}, repeatable: true }];
  const state = { items: upTo(items).map((count) => ({ count })) };
  const scenarios = {
    id: 'one',
    family: 'one',
    world: 'stock',
    request: 'Work.',
    now: '2027-01-04T09:00:00Z',
    zone: 'UTC',
    state,
    stages,
    hazards: [],
    maxRounds: calls + 1,
    approvalTtlMs: 1,
  };
  const loop = ({ tools }) => times(calls, () => tools.find(({ name }) => name === tool).run({})).then(() => 'Done.');
  return async () => assert.equal((await evaluate({ world, scenarios, agent: { loop } })).totals.passed, 1);
}

/** Each prepares its input, and gives the work to time. */
const CASES = [
  ['approved writes', 500, (n, guard) => () => times(n, (nth) => approved(guard, 'book', hour(nth)))],
  [
    'recipients of one approved write',
    3000,
    (n, guard) => () => approved(guard, 'send', { to: upTo(n).map((nth) => `p${nth}@example.test`) }),
  ],
  [
    'requests left pending, then listed',
    500,
    (n, { agent, approver }) =>
      async () => {
        await times(n, (nth) => agent.requestApproval('book', hour(nth)));
        assert.equal((await approver.pending()).length, n);
      },
  ],
  [
    'grants left unused, each beside a refused call',
    300,
    (n, { agent, approver }) =>
      () =>
        times(n, async (nth) => {
          await approver.grant((await agent.requestApproval('book', hour(nth))).approval.id, by);
          assert.equal((await agent.call('book', hour(-1))).code, 'scope_mismatch');
        }),
  ],
  [
    'writes left unknown, then listed',
    300,
    (n, { agent, approver }) =>
      async () => {
        await times(n, (nth) => agent.call('lose', hour(nth)));
        assert.equal((await approver.unknown()).length, n);
      },
  ],
  [
    'separate reads of a stale resource',
    1000,
    (n, { agent, markStale }) =>
      async () => {
        await markStale('calendar');
        await times(n, (nth) => agent.call('list', hour(2 * nth)));
      },
  ],
  [
    'stale resources',
    500,
    (n, { markStale }) =>
      () =>
        times(n, (nth) => markStale(`file ${nth}`)),
  ],
  [
    'conversations, each with a request that `openApprover` grants',
    100,
    async (n, _, store) => {
      await times(n, async (nth) =>
        (await openGuard({ store, conversation: `c${nth}`, tools })).agent.requestApproval('book', hour(0)),
      );
      return async () => {
        const approver = await openApprover({ store });
        for (const { id } of await approver.pending()) assert((await approver.grant(id, by)).ok);
      };
    },
  ],
  ["calls of a user's loop in `evaluate`", 1000, (n) => played(stockroom(), 0, 'look', n)],
  ['rows of a world, with 100 writes', 5000, (n) => played(stockroom(), n, 'take', 100)],
  [
    'tools of a world, with 100 reads',
    100,
    (n) =>
      played(
        stockroom(upTo(n).map((nth) => ({ ...tools[0], name: `t${nth}`, input: z.object(span) }))),
        0,
        'look',
        100,
      ),
  ],
];

let stores = 0;
async function ms(prepare, size) {
  const store = await sqliteStore(join(folder, `${stores++}.db`));
  const work = await prepare(size, await openGuard({ store, conversation: 'one', tools }), store);
  const began = performance.now();
  await work();
  const took = performance.now() - began;
  await store.close();
  return took;
}

console.log('| how many | usual | ms | at ten times, ms |\n| --- | --- | --- | --- |');
for (const [name, size, prepare] of CASES.filter(([name]) => name.includes(process.argv[2] ?? ''))) {
  await ms(prepare, size);
  const [usual, large] = [await ms(prepare, size), await ms(prepare, 10 * size)];
  console.log(`| ${name} | ${size.toLocaleString('en')} | ${Math.round(usual)} | ${Math.round(large)} |`);
}
rmSync(folder, { recursive: true });
