import {
  type AnyActorScope,
  type AnyMachineSnapshot,
  type AnyStateMachine,
  type AnyTransitionDefinition,
  createEmptyActor,
  type InputFrom,
  type SnapshotFrom,
} from 'xstate';

// XState's own transition() builds an actor for every call. Our machines only assign, so one inert scope serves all.
const self = createEmptyActor();
const nothing = () => {};
const scope: AnyActorScope = {
  self,
  system: self.system,
  id: '',
  sessionId: '',
  logger: nothing,
  defer: nothing,
  emit: nothing,
  stopChild: nothing,
  actionExecutor: nothing,
};

export type EventOf<S extends AnyMachineSnapshot> = Parameters<S['can']>[0];

/** A machine's first snapshot has no transitions, and is its own `before`. */
export type Step = { before: AnyMachineSnapshot; after: AnyMachineSnapshot; taken: AnyTransitionDefinition[] };

const watchers = new WeakMap<AnyStateMachine, (step: Step) => void>();

/** A copy of a machine that tells of each step that it takes. Asking with `can` takes none. */
export function watched<M extends AnyStateMachine>(machine: M, tell: (step: Step) => void): M {
  const copy = machine.provide({}) as M;
  watchers.set(copy, tell);
  return copy;
}

// Nearly all of a step's cost is XState working out the next set of states. That depends only on the states before
// and the transitions taken, so XState does it once for each. Guards and assignments still run at every step.
const firsts = new WeakMap<AnyStateMachine, AnyMachineSnapshot>();
const nexts = new WeakMap<AnyTransitionDefinition, Map<string, AnyMachineSnapshot>>();

export function begin<M extends AnyStateMachine>(machine: M, input: InputFrom<M>): SnapshotFrom<M> {
  let first = firsts.get(machine);
  if (!first) {
    first = machine.getInitialSnapshot(scope, input);
    firsts.set(machine, first);
  }
  const { context } = machine.config;
  const after = typeof context === 'function' ? { ...first, context: context({ input }) } : first;
  watchers.get(machine)?.({ before: after, after, taken: [] });
  return after as SnapshotFrom<M>;
}

/**
 * The next snapshot, or undefined if the chart has no such step. XState itself would ignore the event silently.
 * A machine may assign on its transitions, and do nothing else; a property holds this equal to `transition()`.
 */
export function step<S extends AnyMachineSnapshot>(before: S, event: EventOf<S>): S | undefined {
  const { machine, status, value } = before;
  const taken = status === 'active' ? machine.getTransitionData(before, event) : [];
  const [first] = taken;
  if (!first) return undefined;

  let key = typeof value === 'string' ? value : JSON.stringify(value);
  if (taken.length > 1) key += taken.map(({ source, target }) => `${source.id}>${target?.[0]?.id}`);
  const known = nexts.get(first) ?? new Map<string, AnyMachineSnapshot>();
  let states = known.get(key);
  if (!states) {
    // Without its context, so that nothing of one conversation is kept.
    states = { ...machine.transition(before, event, scope), context: {} } as AnyMachineSnapshot;
    nexts.set(first, known.set(key, states));
  }

  let { context } = before;
  for (const { actions } of taken) {
    for (const action of actions) {
      const { type, params } = typeof action === 'string' ? { type: action, params: undefined } : Object(action);
      const { assignment } = Object(machine.implementations.actions[type]);
      context = {
        ...context,
        ...(typeof assignment === 'function' ? assignment({ context, event }, params) : assignment),
      };
    }
  }
  const after = { ...states, context } as S;
  watchers.get(machine)?.({ before, after, taken });
  return after;
}
