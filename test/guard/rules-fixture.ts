import { expect, onTestFinished } from 'vitest';
import { z } from 'zod';
import { readEvents } from '../../events/log.ts';
import { recordingOf } from '../../events/recording.ts';
import { findDivergences } from '../../src/audit/replay.ts';
import { verify } from '../../src/audit/verify.ts';
import { addresses, memoryStore, openGuard } from '../../src/index.ts';
import { dana } from './fixture.ts';

export const HOUR = 3_600_000;

/** As `rule('allow', 'drafts', { tool: 'draft' })`. */
export const rule = (then, name, fields = {}) => ({ name, ...fields, then });

/** Each decision in a store must follow from its own stream alone, and the auditor must agree with it. */
export async function expectReplays(store) {
  const { divergences } = await findDivergences(recordingOf(store, await store.streams('')));
  expect(divergences).toEqual([]);
  const streams = await store.streams('');
  expect((await verify(() => recordingOf(store, streams), {})).problems).toEqual([]);
}

export const sealed = {
  initial: 'clean',
  states: {
    clean: { on: { READ: { guard: 'tool == "vault"', target: 'exposed' }, WRITE: 'clean' } },
    exposed: { on: { WRITE: { guard: 'tool != "send"', target: 'exposed' } } },
  },
};

/** `next` scripts the coming runs of any tool. `files` is what `save` previews. */
export function office() {
  const [runs, next, files] = [[], [], {}];
  const run = (args) => {
    runs.push(args);
    return next.shift()?.();
  };
  const read = (name) => ({ name, input: z.looseObject({}), reads: () => ({ resource: name }), run });
  const tools = [
    { name: 'send', input: z.object({ to: addresses(), n: z.number().optional() }), run },
    { name: 'pay', input: z.looseObject({}), keyed: true, run },
    { name: 'note', input: z.looseObject({}), approval: false, run },
    {
      name: 'save',
      input: z.object({ path: z.string(), text: z.string() }),
      preview: ({ path, text }) => ({ title: path, before: files[path] ?? null, after: text }),
      run: ({ path, text }) => Object.assign(files, { [path]: text }) && path,
    },
    read('fetch'),
    read('vault'),
  ];
  return { tools, runs, next, files };
}

/** A guard under these rules. Its log is replayed when the test ends. */
export async function under(...rules) {
  const world = office();
  const clock = { at: Date.UTC(2027, 2, 1) };
  const store = memoryStore();
  const open = () => openGuard({ store, conversation: 'c', tools: world.tools, now: () => clock.at });
  const guard = await open();
  const { agent, approver } = guard;
  const set = (...list) => approver.setRules({ rules: list }, dana);
  if (rules.length > 0) expect(await set(...rules)).toEqual({ ok: true });
  onTestFinished(() => expectReplays(store));
  const call = async (tool, args = {}) => (await agent.call(tool, args)).code ?? 'ok';
  const ask = async (tool, args) => (await agent.requestApproval(tool, args)).approval;
  let n = 0;
  return {
    ...{ ...world, ...guard, clock, store, open, set, call, ask },
    events: () => readEvents(store, 'conversation/c'),
    /** Each is a new scope. */
    send: (to = 'bo@corp.test') => call('send', { to, n: ++n }),
    pay: (amount) => call('pay', { amount, n: ++n }),
    async byPerson(tool, args) {
      expect(await approver.grant((await ask(tool, args)).id, dana)).toEqual({ ok: true });
      return call(tool, args);
    },
    async referral(tool, args) {
      const { id } = await ask(tool, args);
      return (await approver.pending()).find((each) => each.id === id).referral;
    },
  };
}

export async function inTurn(items, act) {
  const results = [];
  for (const item of items) results.push(await act(item));
  return results;
}
