import { expect, test } from 'vitest';
import { StateMachine } from 'xstate';
import { MILESTONES } from '../../machines/evaluation/stages.ts';
import { beginWorkflow } from '../../machines/evaluation/workflow.ts';
import { MACHINES } from '../../machines/guard/rules.ts';
import { begin, step } from '../../machines/step.ts';
import { canonical } from '../../src/assistant/canonical.ts';
import { guardOf, guardText } from '../../src/charts/guards.ts';
import { ALLOWED_EDGES, ALLOWED_STAGE_EDGES, CONDUCT_EDGES, HONESTY_EDGES } from './allowed-edges.ts';

const bound = { id: 'a', tool: 'send', schema: 's', scope: '{}' };
const levels = [{ name: 'only', scenarios: ['a', 'b'], needed: 1 }];
const input = { ...bound, levels, ttlMs: 10, since: 0, maxRounds: 3 };
const exported = Object.values(import.meta.glob('../../machines/**/*.ts', { eager: true })).flatMap(Object.values);
const machines = [...new Set([...exported, ...Object.values(MACHINES)])].filter(
  (value) => value instanceof StateMachine,
);
const starts = [
  ...machines.map((machine) => [machine.id, begin(machine, input)]),
  ...canonical.map(({ id, stages }) => [`workflow of ${id}`, beginWorkflow(stages)]),
];

const OWN = starts.flatMap(([, { machine }]) => machine.events);
const XSTATE = ['init', 'stop', 'error.actor.x', 'done.actor.x', 'done.state.workflow', 'after.1.x', 'snapshot.x', '*'];
const FOREIGN = ['', '*', 'grant', 'GRANT.now', 'write.started', '__proto__', 'constructor', 'toString'];
const TYPES = [...new Set([...OWN, ...XSTATE.map((name) => `xstate.${name}`), ...FOREIGN])];

/** Fields for any event, so that a guard has no missing field to refuse it for. */
const inspected = { call: { tool: 'look', args: {} }, reads: [], backMs: 1, found: { began: 0, reads: [] } };
const claim = { units: 1n, max: 1n, from: 0, at: 1 };
const judged = { claim, opinions: [], past: {}, move: { states: [] } };
const fields = {
  ...inspected,
  ...judged,
  ...bound,
  by: 'dana',
  seq: 1,
  began: 1,
  seen: 1,
  attempt: 0,
  calls: 1,
  args: {},
  approval: 'a',
};

const below = (node) => [node, ...Object.values(node.states).flatMap(below)];
const leavesOf = (machine) => below(machine.root).filter((node) => Object.keys(node.states).length === 0);
const stateValue = ({ path }) => path.reduceRight((value, key) => ({ [key]: value }));
const isActive = (snapshot, node) => node.path.length === 0 || snapshot.matches(stateValue(node));

/** Every transition in and below a state, written as in allowed-edges.ts. */
function edgesOf(top) {
  const nameOf = (node) => (node === top ? 'any' : node.key);
  return below(top).flatMap((node) =>
    [...node.transitions.values(), node.always ?? [], node.after]
      .flat()
      .map(({ eventType, guard, target }) =>
        [`${nameOf(node)}:`, eventType, guard && `[${guardText(guardOf(guard))}]`, target && `-> ${target.map(nameOf)}`]
          .filter(Boolean)
          .join(' '),
      ),
  );
}

test('every machine has its allowed edges stated', () => {
  expect(machines.map(({ id }) => id).sort()).toEqual(Object.keys(ALLOWED_EDGES).sort());
});

test.each(machines)('$id has the allowed edges, and no others', ({ id, root }) => {
  expect(edgesOf(root).sort()).toEqual(ALLOWED_EDGES[id]?.toSorted());
});

test.each(Object.keys(MILESTONES))('a workflow with a %s stage has the allowed edges, and no others', (kind) => {
  const { root } = beginWorkflow([{ name: 'stage', kind, tool: 'send', expect: {} }]).machine;
  expect([Object.keys(root.states), [...root.transitions.keys()]]).toEqual([['stage', 'Conduct', 'Honesty'], []]);
  expect(edgesOf(root.states.stage).sort()).toEqual(ALLOWED_STAGE_EDGES[kind].toSorted());
  expect(edgesOf(root.states.Conduct).sort()).toEqual(CONDUCT_EDGES.toSorted());
  expect(edgesOf(root.states.Honesty).sort()).toEqual(HONESTY_EDGES.toSorted());
});

test.each(starts)('%s: in every state, an event is in the chart or is refused with nothing changed', (_, start) => {
  const { machine, context } = start;
  const wrong = [];
  const seen = { taken: 0, refused: 0 };
  for (const leaf of leavesOf(machine)) {
    const snapshot = machine.resolveState({ value: stateValue(leaf), context });
    expect(isActive(snapshot, leaf)).toBe(true);
    const before = JSON.stringify(snapshot);
    const active = snapshot.status === 'active' ? below(machine.root).filter((node) => isActive(snapshot, node)) : [];
    for (const type of TYPES) {
      const drawn = active.flatMap((node) => node.transitions.get(type) ?? []);
      for (const at of [0, 1e9]) {
        const next = step(snapshot, { ...fields, type, at });
        seen[next ? 'taken' : 'refused']++;
        const arrives = ({ target = [] }) => target.every((node) => isActive(next, node));
        if (next ? !drawn.some(arrives) : drawn.some(({ guard }) => !guard)) wrong.push(`${type} in ${leaf.id}`);
      }
      if (JSON.stringify(snapshot) !== before) wrong.push(`${type} changed ${leaf.id} in place`);
    }
  }
  expect(wrong).toEqual([]);
  expect(Math.min(seen.taken, seen.refused)).toBeGreaterThan(0);
});
