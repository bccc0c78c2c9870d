import type { AnyStateNode } from 'xstate';
import { userMachineOf } from '../../../machines/rules/user-machine.ts';
import type { Problem } from '../../files/located.ts';
import type { RuleEntry } from '../parts.ts';

/** States that the machine cannot enter, and states that it cannot leave. `mayHold` says whether a guard can be true. */
export function deadStates({ machine, path, name }: RuleEntry, mayHold: (guard: string) => boolean): Problem[] {
  if (!machine) return [];
  const { root } = userMachineOf(machine);
  const transitionsOf = (state: AnyStateNode) =>
    [...[...state.transitions.values()].flat(), ...(state.always ?? [])].filter(
      ({ guard }) => !guard || mayHold(String(Object(guard).params)),
    );

  const entered = new Set([root]);
  for (const state of entered) {
    const inside = state.type === 'parallel' ? Object.values(state.states) : (state.initial?.target ?? []);
    const targets = transitionsOf(state).flatMap(({ target = [] }) => target);
    for (const next of [...inside, ...targets, ...withAncestors(state)]) entered.add(next);
  }

  return statesIn(root).flatMap((state) => {
    const at = [...path, 'machine', ...state.path.flatMap((key) => ['states', key])];
    if (!entered.has(state))
      return state.parent && entered.has(state.parent)
        ? [{ path: at, problem: `no call leads to the state "${state.key}". Add a transition to it, or remove it` }]
        : [];
    const isTrap = state.type === 'atomic' && withAncestors(state).every((each) => transitionsOf(each).length === 0);
    const problem = `the state "${state.key}" has no transition, so only "interlock rules reset" gets "${name}" out of it. If that is meant, give it "type: final"`;
    return isTrap ? [{ path: at, problem }] : [];
  });
}

const statesIn = (state: AnyStateNode): AnyStateNode[] => [state, ...Object.values(state.states).flatMap(statesIn)];

/** A state, and the states around it. */
const withAncestors = (state: AnyStateNode): AnyStateNode[] => [
  state,
  ...(state.parent ? withAncestors(state.parent) : []),
];
