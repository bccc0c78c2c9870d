import fc from 'fast-check';
import { expect, test } from 'vitest';
import { assign, createMachine, initialTransition, setup, transition } from 'xstate';
import { accepts, begin, send, step, watched } from '../../machines/step.ts';
import { CHARTS } from '../../src/charts/catalogue.ts';

const [n, flag, word] = [fc.nat(3), fc.boolean(), fc.constantFrom('a', 'a', 'b')];
const look = { tool: 'look', args: {}, resource: 'a' };
const fields = {
  ...{
    at: n,
    seq: n,
    began: n,
    seen: n,
    attempt: n,
    timeoutMs: n,
    calls: n,
    until: n,
    keyed: flag,
    needsApproval: flag,
    overtaken: flag,
  },
  ...{
    id: word,
    key: word,
    by: word,
    tool: word,
    schema: word,
    scope: word,
    approval: word,
    run: word,
    settings: word,
  },
  ...{
    args: fc.constant({}),
    tools: fc.constant([{ tool: 'a', schema: 'a' }]),
    call: fc.constant(look),
    digest: word,
    backMs: n,
    reads: word.map((digest) => [{ call: look, from: 'a', digest }]),
    found: word.map((digest) => ({ began: 1, before: digest, thing: digest, reads: [{ call: look, digest }] })),
    range: n.map((start) => [start, start + 2]),
    claim: n.map((at) => ({ units: 1n, max: 2n, from: at - 2, at })),
    shares: fc.constant({ chunks: [], total: '0' }),
    move: word.map((state) => ({ states: [state], taken: state === 'a' })),
    past: fc.constant({}),
    open: fc.constant(['a']),
  },
};
const stages = ['a', 'a', 'b', 'a', 'b', 'a', 'a'].map((tool, index) => ({
  name: `s${index}`,
  kind: 'write',
  tool,
  expect: {},
}));
const shown = ({ value, context, status, _nodes }) => ({
  value,
  context,
  status,
  nodes: _nodes.map(({ id }) => id).sort(),
});

// No chart of the product has a transition around parallel regions, which is where their order matters most.
const note = (name) => ({ type: 'note', params: name });
const region = (name, guard) => ({
  initial: 'off',
  states: { off: { on: { GO: { guard, target: 'on', actions: note(name) } } }, on: { on: { BACK: 'off' } } },
});
const nested = setup({
  guards: { keyed: ({ event }) => event.keyed, early: ({ event }) => event.at < 2 },
  actions: { note: assign(({ context }, name) => ({ notes: [...context.notes, name] })) },
}).createMachine({
  context: { notes: [] },
  type: 'parallel',
  on: { GO: { actions: note('around') } },
  states: { first: region('first', 'keyed'), second: region('second', 'early') },
});
const levels = ['first', 'second'].map((name) => ({ name, scenarios: ['a', 'b', 'c'], needed: 2 }));
const MACHINES = new Map([...CHARTS, ['nested regions', nested]]);

test.each([...MACHINES.keys()])("step and can equal XState's own on %s", (name) => {
  const machine = MACHINES.get(name);
  const input =
    machine.id === 'workflow'
      ? stages
      : { id: 'a', tool: 'a', schema: 'a', scope: 'a', ttlMs: 2, since: 0, maxRounds: 5, levels };
  const event = fc.record({ type: fc.constantFrom(...machine.events), ...fields });
  let moved = 0;
  const property = fc.property(fc.array(event, { maxLength: 30, size: 'max' }), (events) => {
    let ours = begin(machine, input);
    let [theirs] = initialTransition(machine, input);
    for (const each of events) {
      const next = step(ours, each);
      if (next) moved++;
      expect(accepts(ours, each)).toBe(theirs.status === 'active' && theirs.can(each));
      ours = next ?? ours;
      if (theirs.status === 'active') [theirs] = transition(machine, theirs, each);
      expect(shown(ours)).toEqual(shown(theirs));
    }
  });
  fc.assert(property, { seed: 1, numRuns: machine.id === 'workflow' ? 50 : 150 });
  expect(moved).toBeGreaterThan(20);
});

test('inline assignments, entry actions and eventless transitions work as XState documents', () => {
  const budget = createMachine({
    context: { spent: 0, entered: 0 },
    initial: 'open',
    states: {
      open: {
        entry: assign({ entered: ({ context }) => context.entered + 1 }),
        always: { guard: ({ context }) => context.spent >= 2, target: 'closed' },
        on: { SPEND: { actions: assign({ spent: ({ context }) => context.spent + 1 }) } },
      },
      closed: { entry: assign({ closed: true }) },
    },
  });
  const once = step(begin(budget), { type: 'SPEND' });
  const twice = step(once, { type: 'SPEND' });
  expect([once.value, once.context]).toEqual(['open', { spent: 1, entered: 1 }]);
  expect([twice.value, twice.context]).toEqual(['closed', { spent: 2, entered: 1, closed: true }]);
  expect(step(twice, { type: 'SPEND' })).toBeUndefined();
});

test("a finished machine takes no event, and no machine takes XState's own from outside", () => {
  const machine = createMachine({
    initial: 'going',
    on: { RESTART: '.going' },
    states: { going: { on: { '*': 'over' } }, over: { type: 'final' } },
  });
  expect(step(begin(machine), { type: 'xstate.stop' })).toBeUndefined();
  const over = step(begin(machine), { type: 'END' });
  expect([over.value, step(over, { type: 'RESTART' })]).toEqual(['over', undefined]);
});

test('an error while a machine starts is thrown, and not hidden in its snapshot', () => {
  expect(() => begin(createMachine({ context: ({ input }) => ({ id: input.id }) }))).toThrow(TypeError);
});

test('send gives the same snapshot for an event that has no transition, and tells a watcher only of real steps', () => {
  const seen = [];
  const light = createMachine({
    initial: 'on',
    on: { RESET: '.on' },
    states: { on: { on: { STOP: 'off' } }, off: { type: 'final' } },
  });
  const on = begin(
    watched(light, ({ after }) => seen.push(after.value)),
    undefined,
  );
  expect(send(on, { type: 'OTHER' })).toBe(on);
  const off = send(on, { type: 'STOP' });
  expect(send(off, { type: 'RESET' })).toBe(off);
  expect(seen).toEqual(['on', 'off']);
});
