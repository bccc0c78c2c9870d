import fc from 'fast-check';
import { expect, test } from 'vitest';
import { initialTransition, transition } from 'xstate';
import { begin, step } from '../../machines/step.ts';
import { CHARTS } from '../../src/charts/catalogue.ts';

const [n, flag, word] = [fc.nat(3), fc.boolean(), fc.constantFrom('a', 'a', 'b')];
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
    range: n.map((start) => [start, start + 2]),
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

test.each([...CHARTS.keys()])("step equals XState's transition() on %s", (name) => {
  const machine = CHARTS.get(name);
  const input =
    machine.id === 'workflow'
      ? stages
      : { id: 'a', tool: 'a', schema: 'a', scope: 'a', ttlMs: 2, since: 0, maxRounds: 5 };
  const event = fc.record({ type: fc.constantFrom(...machine.events), ...fields });
  let moved = 0;
  const property = fc.property(fc.array(event, { maxLength: 30, size: 'max' }), (events) => {
    let ours = begin(machine, input);
    let [theirs] = initialTransition(machine, input);
    for (const each of events) {
      const next = step(ours, each);
      if (next) moved++;
      ours = next ?? ours;
      if (theirs.status === 'active') [theirs] = transition(machine, theirs, each);
      expect(shown(ours)).toEqual(shown(theirs));
    }
  });
  fc.assert(property, { seed: 1, numRuns: machine.id === 'workflow' ? 50 : 150 });
  expect(moved).toBeGreaterThan(20);
});
