import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Log, readEvents } from '../../events/log.ts';
import { subjectOf, toolKey } from '../../machines/guard/binding.ts';
import { applyToConversation, emptyConversation } from '../../snapshots/conversation.ts';
import { needsOf } from '../../snapshots/lookups.ts';
import { decideLapses } from '../../src/guard/decide.ts';
import { look } from '../../src/guard/ledger.ts';
import { memoryStore, NotAppliedError, StaleError } from '../../src/index.ts';
import { dana, open, STREAM } from './fixture.ts';

const NEVER = { checkpointEvery: Number.POSITIVE_INFINITY };
const ERRORS = [undefined, undefined, undefined, new Error('lost'), new NotAppliedError('no'), new StaleError('old')];
const COMMANDS = {
  ask: async (g, n, ids) => (ids[n] = await g.ask(n)),
  approve: async (g, n, ids) => g.approver.grant(await COMMANDS.ask(g, n, ids), dana),
  send: async (g, n, ids) => [await COMMANDS.approve(g, n, ids), await g.call(n)],
  call: (g, n) => g.call(n),
  draft: (g, n) => g.agent.call('draft', { n }),
  read: (g, n) => g.agent.call('read', { n }),
  execute: (g, n, ids) => g.agent.execute(ids[n]),
  reject: (g, n, ids) => g.approver.reject(ids[n], dana),
  revoke: (g, n, ids) => g.approver.revoke(ids[n], dana),
  resolve: (g, n, ids) => g.approver.resolve(ids[n], { ...dana, applied: n % 2 === 0 }),
  fresh: (g) => g.approver.markFresh('mail', dana),
  list: async (g) => [await g.approver.pending(), await g.approver.granted(), await g.approver.unknown()],
};
const script = fc.array(
  fc.record({
    name: fc.constantFrom(...Object.keys(COMMANDS)),
    n: fc.nat(3),
    handle: fc.nat(1),
    restart: fc.constantFrom(false, false, false, true),
    error: fc.constantFrom(...ERRORS),
    minutes: fc.constantFrom(0, 0, 0, 0, 1, 1, 7, -2),
  }),
  { minLength: 10, maxLength: 40, size: 'max' },
);

async function play(commands, options) {
  const store = memoryStore();
  await new Log(store, STREAM).append([{ at: 0, type: 'conversation.opened', data: { format: 1, nonce: 'n' } }]);
  const world = { at: 0 };
  const [handles, ids, answers] = [[], [], []];
  for (const { name, n, handle, restart, error, minutes } of commands) {
    Object.assign(world, { error, at: world.at + minutes * 60_000 });
    if (restart || !handles[handle]) handles[handle] = await open(store, options, world);
    answers.push(await COMMANDS[name](handles[handle], n, ids));
  }
  return { answers, rows: await store.read(STREAM, 0, 1000), events: await readEvents(store, STREAM) };
}

test('restarts and two handles give the same answers and events with checkpoints as without', () =>
  fc.assert(
    fc.asyncProperty(script, fc.integer({ min: 1, max: 9 }), async (commands, checkpointEvery) => {
      expect(await play(commands, { checkpointEvery })).toEqual(await play(commands, NEVER));
    }),
    { seed: 1, numRuns: 100 },
  ));

test('checkpoint plus tail equals the full fold at every cut', () =>
  fc.assert(
    fc.asyncProperty(script, async (commands) => {
      const { rows, events } = await play(commands, NEVER);
      const full = emptyConversation();
      for (const event of events) applyToConversation(full, event);
      const plain = (item) => (item?.machine ? [item.value, item.status, item.context] : item);
      const tablesOf = ({ instances, latest, subjects }) => [
        ...[...instances.values()].map(({ all }) => all),
        latest,
        subjects,
      ];
      const root = ({ seq, nonce, live, instances }) => [
        seq,
        nonce,
        live.all().map(plain),
        live.granted().map(plain),
        [...instances.values()].map(({ unsettled }) => [...unsettled]),
      ];
      // Between them, the needs of all events name every entry of every table.
      const needs = events.map(needsOf);
      const all = (state) => [
        root(state),
        tablesOf(full).map((table, index) => [...table.keys()].map((key) => plain(tablesOf(state)[index].get(key)))),
      ];
      for (let cut = 1; cut <= rows.length; cut++) {
        const store = memoryStore();
        await store.append(rows.slice(0, cut), false);
        await open(store, { checkpointEvery: 1 });
        await store.append(rows.slice(cut), false);
        const tailOnly = { ...store, read: (s, after, limit) => store.read(s, Math.max(after, cut - 1), limit) };
        const { ledger } = await open(tailOnly, NEVER, { at: events.at(-1).at });
        for (const each of needs) await look(ledger, () => {}, each);
        expect(await look(ledger, all)).toEqual(all(full));
      }
    }),
    { seed: 2, numRuns: 15 },
  ));

test('the indexes of live approvals and of running writes find what a scan finds', () =>
  fc.assert(
    fc.asyncProperty(script, async (commands) => {
      const state = emptyConversation();
      for (const event of (await play(commands, NEVER)).events) {
        applyToConversation(state, event);
        const live = [...state.approvals.values()].filter(({ status }) => status === 'active');
        const ids = (approvals) => approvals.map(({ context }) => context.id);
        for (const at of [-5, -2, 0, 8, 14, 15].map((minutes) => event.at + minutes * 60_000)) {
          const expired = decideLapses(state, at).filter(({ type }) => type === 'approval.expired');
          expect(expired.map(({ data }) => data.id)).toEqual(ids(live.filter((a) => a.can({ type: 'EXPIRE', at }))));
        }
        expect(ids(state.live.all())).toEqual(ids(live));
        expect(state.live.pendingCount).toBe(live.filter(({ value }) => value === 'pending').length);
        expect(ids(state.live.granted())).toEqual(ids(live.filter(({ value }) => value === 'granted')));
        const grants = live.filter(({ value, context }) => value === 'granted' && !context.rule);
        for (const { context } of live) {
          const ofItsTool = grants.filter((grant) => toolKey(grant.context) === toolKey(context));
          expect(ids(state.live.newestGrants(context, 2))).toEqual(ids(ofItsTool.slice(-2)));
        }
        const running = [...state.unsettled].filter((subject) => state.writes.get(subject).value !== 'unknown');
        expect(state.running).toEqual(new Set(running));
        expect(ids(state.live.of(subjectOf({ tool: 'send', scope: '{"n":0}' })))).toEqual(
          ids(live.filter(({ context }) => context.scope === '{"n":0}')),
        );
      }
    }),
    { seed: 3, numRuns: 30 },
  ));
