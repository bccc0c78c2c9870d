import { expect, test } from 'vitest';
import { z } from 'zod';
import { digest } from '../../events/chain.ts';
import { canonical } from '../../events/json.ts';
import { Log, readEvents } from '../../events/log.ts';
import { FORMAT } from '../../events/stores/store.ts';
import { MACHINES } from '../../machines/guard/rules.ts';
import { begin, step } from '../../machines/step.ts';
import { SavedState } from '../../snapshots/checkpoint.ts';
import { applyToConversation } from '../../snapshots/conversation.ts';
import { FOLD_VERSION } from '../../src/guard/checkpoint-rules.ts';
import { pinOf } from '../../src/guard/gate.ts';
import { openLedger, record } from '../../src/guard/ledger.ts';
import { memoryStore, NotAppliedError, openConnector, StaleError } from '../../src/index.ts';
import { seeded } from '../../src/scenarios/random.ts';
import { dana, STREAM } from './fixture.ts';

/** What each version of the fold does. Add an entry for a new version, and never change one. */
const DIGESTS = {
  2: { machines: 'aeef0dbc770fc6b4', checkpoints: 'a218280526387d11' },
  3: { machines: '535aa7e22eb993c7', checkpoints: 'a2ce1398280d704a' },
  4: { machines: '535aa7e22eb993c7', checkpoints: '1984c65a105ac4e0' },
  5: { machines: '535aa7e22eb993c7', checkpoints: 'cde5b754eef04ea7' },
  7: { machines: '2114a755afc3e725', checkpoints: 'be3caeaea7c06398' },
  8: { machines: '3ff7ea856804fce3', checkpoints: '1d045377425d5f70' },
  9: { machines: '3ff7ea856804fce3', checkpoints: 'ef871219e6a9c597' },
  10: { machines: '3ff7ea856804fce3', checkpoints: 'ef871219e6a9c597' },
};
const ADVICE = 'The guard behaves in a new way. Raise FOLD_VERSION, and add its digests to this test';

/** The machines that the digests cover. Add a new rule's machine here with the next version. */
const IDS = ['approval', 'baseline', 'connector', 'freshness', 'request', 'restore', 'write'];

function picker(seed) {
  const random = seeded(seed);
  return (...choices) => choices[Math.floor(random() * choices.length)];
}
const digestOf = (values) => digest(canonical(values)).slice(0, 16);

test('each machine takes the same events to the same states', () => {
  const pick = picker(1);
  const number = () => pick(0, 1, 2, 3, -60_000, -60_001);
  const word = () => pick('a', 'a', 'a', 'b');
  const flag = () => pick(true, undefined);
  const drawn = (draw, names) => Object.fromEntries(names.split(' ').map((name) => [name, draw()]));
  const look = { tool: 'look', args: {}, resource: 'a' };
  const fields = () => ({
    ...drawn(number, 'at seq began seen attempt timeoutMs until pending maxPending backMs doneForMs'),
    ...drawn(word, 'id key by reason tool schema scope approval value digest'),
    call: look,
    reads: [{ call: look, from: word(), digest: word() }],
    found: { began: number(), before: word(), thing: word(), reads: [{ call: look, digest: word() }] },
    ...drawn(flag, 'keyed needsApproval overtaken dryRun'),
    tools: [{ tool: 'a', schema: 'a' }],
    open: ['a'],
    range: pick(undefined, [0, 2], [1, 3], [2, 4]),
  });
  const states = [];
  for (const machine of IDS.map((id) => MACHINES[id])) {
    for (let walk = 0; walk < 100; walk++) {
      let snapshot = begin(machine, {
        id: 'a',
        tool: 'a',
        schema: 'a',
        scope: 'a',
        ttlMs: 2,
        since: 0,
        found: fields().found,
      });
      for (let count = 0; count < 40; count++) {
        snapshot = step(snapshot, { type: pick(...machine.events.toSorted()), ...fields() }) ?? snapshot;
        states.push([snapshot.value, snapshot.context]);
      }
    }
  }
  expect(digestOf(states), ADVICE).toBe(DIGESTS[FOLD_VERSION]?.machines);
});

/** The log of a connector that is sent commands at random. */
async function randomLog(seed) {
  const pick = picker(seed);
  const store = memoryStore();
  await new Log(store, STREAM).append([{ at: 0, type: 'conversation.opened', data: { format: FORMAT, nonce: 'n' } }]);
  let at = 0;
  const run = () => {
    const error = pick(
      undefined,
      undefined,
      undefined,
      new Error('lost'),
      new NotAppliedError('no'),
      new StaleError('old'),
    );
    return error ? Promise.reject(error) : at;
  };
  const [input, target] = [z.object({ n: z.number() }), ({ n }) => ({ resource: 'mail', range: [n, n + 1] })];
  const send = { name: 'send', input, writes: target, keyed: true, run };
  const tools = [send, { name: 'read', input, reads: target, run }];
  const guard = await openConnector({ store, conversation: 'c', tools, now: () => at });
  const { agent, approver, gate } = guard;
  const ledger = await openLedger(store, STREAM, () => at);
  const check = (passed) => ({ tools: [pinOf(send)], probes: [{ name: 'probe', passed, detail: '' }] });
  const ask = async (n) => (await agent.requestApproval('send', { n })).approval.id;
  const call = (n) => guard.toolbox({ waitMs: 0 }).call('send', { n });
  const write = async (n) => [await approver.grant(await ask(n), dana), await call(n)];
  const enable = () => gate.enable({ tools: ['send'], forMs: 3_600_000, ...dana });
  for (let count = 0; count < 150; count++) {
    at += pick(0, 0, 1, 7) * 60_000;
    await pick(
      ...[write, write, write, call, enable, enable],
      (n) => agent.call('read', { n }),
      async (n) => approver.reject(await ask(n), dana),
      async (n) => [await approver.grant(await ask(n), dana), await approver.revoke(await ask(n), dana)],
      async (n) => approver.resolve(await ask(n), { ...dana, applied: n > 0 }),
      () => approver.markFresh('mail', dana),
      (n) => record(ledger, [{ type: 'connector.checked', data: check(n > 0) }]),
      (n) => n === 0 && pick(gate.disable, gate.reset)(dana),
    )(pick(0, 1, 2));
  }
  return readEvents(store, STREAM);
}

test('the same logs fold to the same checkpoints', async () => {
  const stored = [];
  const types = new Set();
  for (const seed of [1, 2, 3, 4]) {
    const saved = new SavedState(STREAM, MACHINES, 'rules', true);
    for (const event of await randomLog(seed)) {
      types.add(event.type);
      applyToConversation(saved.state, event);
      const [[, root], ...entries] = saved.checkpoint({ seq: event.seq, hash: '' }, 'changed').entries;
      const { unsettled, ...position } = saved.unseal('root', root).data;
      stored.push([position, IDS.map((id) => unsettled[id]), entries]);
      saved.markSaved();
    }
  }
  expect(digestOf(stored), ADVICE).toBe(DIGESTS[FOLD_VERSION]?.checkpoints);
  const rare = ['write.rehearsed', 'write.resolved', 'approval.revoked', 'approval.expired', 'connector.reset'];
  expect([...types]).toEqual(expect.arrayContaining(rare));
});
