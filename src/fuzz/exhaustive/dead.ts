import type { AnyStateMachine, AnyStateNode, AnyTransitionDefinition } from 'xstate';
import type { Machines } from '../../../snapshots/conversation.ts';

/** The same machines, noting each transition that a fold takes. Asking with `can` takes none. */
export function watchForDead({ approval, freshness, write }: Machines) {
  const taken = new Set<AnyTransitionDefinition>();
  const nodes = [approval, freshness, write].flatMap((machine: AnyStateMachine) => below(machine.root));

  function watched<M extends AnyStateMachine>(machine: M): M {
    const watcher: M = Object.create(machine);
    watcher.getInitialSnapshot = (scope, input) => ({ ...machine.getInitialSnapshot(scope, input), machine: watcher });
    watcher.transition = (before, event, scope) => {
      for (const transition of machine.getTransitionData(before, event)) taken.add(transition);
      return machine.transition(before, event, scope);
    };
    return watcher;
  }

  function result() {
    const all = nodes.flatMap((node) => [...node.transitions.values()].flat());
    const targets = [...taken].flatMap(({ target }) => target ?? []);
    const entered = (node: AnyStateNode): boolean =>
      !node.parent ||
      below(node).some((each) => targets.includes(each)) ||
      (entered(node.parent) && (node.parent.type === 'parallel' || node.parent.initial.target.includes(node)));
    return {
      transitions: { covered: taken.size, total: all.length },
      dead: {
        states: nodes.filter((node) => !entered(node)).map(({ id }) => id),
        transitions: all
          .filter((each) => !taken.has(each))
          .map(({ source, eventType }) => `${source.id} on ${eventType}`),
      },
    };
  }

  return { machines: { approval: watched(approval), freshness: watched(freshness), write: watched(write) }, result };
}

const below = (node: AnyStateNode): AnyStateNode[] => [
  node,
  ...Object.values<AnyStateNode>(node.states).flatMap(below),
];
