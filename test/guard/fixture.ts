import { z } from 'zod';
import { readEvents } from '../../events/log.ts';
import { addresses, defineTool, instant, memoryStore, openGuard } from '../../src/index.ts';

export const TTL = 15 * 60_000;
export const dana = { by: 'dana' };
export const hours = (from, to) => ({ start: `2027-03-09T${from}:00:00.000Z`, end: `2027-03-09T${to}:00:00.000Z` });
export const meeting = { title: 'Plan', ...hours(14, 15), attendees: ['bo@example.test'] };
export const other = { ...meeting, title: 'Other' };
export const code = async (result) => (await result).code ?? 'ok';
export const tick = () => new Promise((resolve) => setImmediate(resolve));
export const fail = (error) => () => Promise.reject(error);
export const lose = fail(new Error('socket closed'));

/** A calendar behind a guard. `create` overrides fields of the `create` tool, and `next` scripts its coming runs. */
export async function given(create = {}, options = {}) {
  const clock = { at: Date.UTC(2027, 2, 1) };
  const store = options.store ?? memoryStore();
  const runs = [];
  const next = [];
  const nextRead = [];
  const target = ({ start, end }) => ({ resource: 'calendar', range: [start, end] });
  const window = { start: instant(), end: instant() };
  const list = defineTool({ name: 'list', input: z.object(window), reads: target, run: () => nextRead.shift()?.() });
  const tool = defineTool({
    name: 'create',
    input: z.object({ title: z.string().min(1), ...window, attendees: addresses() }),
    writes: target,
    keyed: true,
    run(args, context) {
      runs.push({ args: structuredClone(args), key: context.idempotencyKey });
      return next.length > 0 ? next.shift()(args, context) : { id: runs.length };
    },
    ...create,
  });
  const now = () => clock.at;
  const open = (changes = {}) =>
    openGuard({ store, conversation: 'c', tools: [list, { ...tool, ...changes }], now, ...options });
  const guard = await open();
  const ask = async (scope = meeting, { agent } = guard) => (await agent.requestApproval(tool.name, scope)).approval.id;
  const events = () => readEvents(store, `conversation/${options.conversation ?? 'c'}`);
  return {
    ...guard,
    ...{ clock, now, store, runs, next, nextRead, open, ask, events },
    call: (args = meeting) => guard.agent.call(tool.name, args),
    types: async () => (await events()).slice(1).map(({ type }) => type),
    async approve(scope = meeting, handle = guard) {
      const id = await ask(scope, handle);
      await guard.approver.grant(id, dana);
      return id;
    },
    /** Makes the next run wait until the test ends it. */
    hold(queue = next) {
      const held = {};
      queue.push(() => new Promise((resolve, reject) => Object.assign(held, { resolve, reject })));
      return held;
    },
  };
}
