import {
  type AnyActorScope,
  type AnyMachineSnapshot,
  type AnyStateMachine,
  type AnyTransitionDefinition,
  createEmptyActor,
  type InputFrom,
  type SnapshotFrom,
} from 'xstate';
import { enabled, placeOf } from './place.ts';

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
export type MachineStep = { before: AnyMachineSnapshot; after: AnyMachineSnapshot; taken: AnyTransitionDefinition[] };

const watchers = new WeakMap<AnyStateMachine, (step: MachineStep) => void>();

/** A copy of a machine that tells of each step that it takes. Asking with `can` takes none. */
export function watched<M extends AnyStateMachine>(machine: M, tell: (step: MachineStep) => void): M {
  const copy = machine.provide({}) as M;
  watchers.set(copy, tell);
  return copy;
}

const firsts = new WeakMap<AnyStateMachine, AnyMachineSnapshot>();

export function begin<M extends AnyStateMachine>(machine: M, input: InputFrom<M>): SnapshotFrom<M> {
  let first = firsts.get(machine);
  if (!first) {
    first = placeOf(machine.getInitialSnapshot(scope, input)).states;
    firsts.set(machine, first);
  }
  const { context } = machine.config;
  const after = { ...first, context: typeof context === 'function' ? context({ input }) : (context ?? {}) };
  watchers.get(machine)?.({ before: after, after, taken: [] });
  return after as SnapshotFrom<M>;
}

/**
 * The next snapshot, or undefined if the chart has no such step. XState itself would ignore the event silently.
 * A machine may assign on its transitions, and do nothing else; a property holds this equal to `transition()`.
 */
export function step<S extends AnyMachineSnapshot>(before: S, event: EventOf<S>): S | undefined {
  const { machine } = before;
  const taken = enabled(before, event);
  if (taken.length === 0) return undefined;

  // Nearly all of a step's cost is XState working out the next states, so it does that once for each way to them.
  const { nexts } = placeOf(before);
  const key =
    taken.length === 1 ? taken[0] : taken.map(({ source, target }) => `${source.id}>${target?.[0]?.id}`).join();
  let next = nexts.get(key);
  if (!next) {
    next = placeOf(machine.transition(before, event, scope));
    nexts.set(key, next);
  }

  let { context } = before;
  for (const { actions } of taken) {
    for (const action of actions) {
      const { type, params } = typeof action === 'string' ? { type: action, params: undefined } : Object(action);
      const { assignment } = Object(machine.implementations.actions[type]);
      const changes = typeof assignment === 'function' ? assignment({ context, event }, params) : assignment;
      context = Object.assign({}, context, changes);
    }
  }
  const after = { ...next.states, context } as S;
  watchers.get(machine)?.({ before, after, taken });
  return after;
}
