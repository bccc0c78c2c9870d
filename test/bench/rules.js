// What 100 rules add to a write on a SQLite file: node rules.js [EARLIER_WRITES]. Prints JSON.
import assert from 'node:assert/strict';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { z } from 'zod';
import { recordingOf } from '../../dist/events/recording.js';
import { addresses, memoryStore, openGuard, sqliteStore } from '../../dist/src/index.js';

const EARLIER = Number(process.argv[2] ?? 100_000);
const [ROUNDS, WRITES] = [30, 200];
const by = { by: 'bench' };
const input = z.object({ to: addresses(), subject: z.string(), amount: z.number(), urgent: z.boolean() });
const tools = [
  { name: 'send', input, run() {} },
  { name: 'draft', input, approval: false, run() {} },
];

const rule = (then, fields) => ({ ...fields, then });
const exposed = { on: { WRITE: { guard: 'tool != "send"' } } };
const clean = { on: { READ: { guard: 'tool == "vault"', target: 'exposed' }, WRITE: {} } };

/** Twenty rules name the written tools. The sum's period holds every earlier write. */
const ON_TOOL = [
  rule('allow', {
    when: '!args.urgent && recipients.all(a, a.endsWith("@corp.test"))',
    limit: { count: 5000, per: '1h' },
  }),
  rule('allow', { when: '!args.urgent && recipients.all(a, known(a))' }),
  rule('deny', { limit: { sum: 'args.amount', max: 1e9, per: '30d' } }),
  rule('ask', { after: { tool: 'fetch', within: '1h' } }),
  rule('deny', { machine: { initial: 'clean', states: { clean, exposed } } }),
  rule('ask', { when: 'args.subject.matches("(?i)password")' }),
  ...Array.from({ length: 7 }, (_, n) => rule('deny', { when: `"rival${n}@other.test" in recipients` })),
  ...Array.from({ length: 7 }, (_, n) => rule('ask', { when: `args.subject.contains("project ${n}")` })),
].map((each) => ({ ...each, tool: ['send', 'draft'] }));
const ON_OTHERS = Array.from({ length: 80 }, (_, n) => ({
  ...ON_TOOL[n % 20],
  machine: undefined,
  tool: `other_${n}`,
}));
const RULES = [...ON_TOOL, ...ON_OTHERS].map((each, n) => ({ ...each, name: `rule-${n}` }));

const folder = mkdtempSync(join(tmpdir(), 'interlock-bench-'));

/** A write a second. The earlier ones are made in memory, and their log is then moved to the file. */
async function conversation(name, rules) {
  let made = 0;
  const open = (store) => openGuard({ store, conversation: 'c', tools, now: () => made * 1000 });
  async function write({ agent, approver }, kind) {
    const args = {
      to: [`p${made % 50}@corp.test`],
      subject: `Note ${made++}`,
      amount: 1.1,
      urgent: kind === 'granted',
    };
    if (kind === 'granted' || (kind === 'allowed' && !rules))
      assert((await approver.grant((await agent.requestApproval('send', args)).approval.id, by)).ok);
    assert((await agent.call(kind === 'harmless' ? 'draft' : 'send', args)).ok);
  }
  const memory = memoryStore();
  const first = await open(memory);
  if (rules) assert((await first.approver.setRules({ rules }, by)).ok);
  while (made < EARLIER) await write(first, made % 10 === 0 ? 'allowed' : 'harmless');
  const store = await sqliteStore(join(folder, `${name}.db`));
  await store.insert(recordingOf(memory, await memory.streams('')).rows);
  const guard = await open(store);
  async function processorUs(kind) {
    const began = process.cpuUsage();
    for (let count = 0; count < WRITES; count++) await write(guard, kind);
    const { user, system } = process.cpuUsage(began);
    return user + system;
  }
  return { processorUs, close: () => store.close() };
}

const sides = { rules: await conversation('rules', RULES), none: await conversation('none') };
const result = {};
for (const kind of ['allowed', 'granted', 'harmless']) {
  const spent = { rules: 0, none: 0 };
  // The two take turns. The first rounds warm up, and the sum of the others takes in checkpoints and collections.
  for (let round = -3; round < ROUNDS; round++) {
    for (const [name, side] of Object.entries(sides)) {
      const us = await side.processorUs(kind);
      if (round >= 0) spent[name] += us / (ROUNDS * WRITES);
    }
  }
  result[kind] = { ...spent, ratio: spent.rules / spent.none };
}
console.log(JSON.stringify(result));
for (const side of Object.values(sides)) await side.close();
rmSync(folder, { recursive: true });
