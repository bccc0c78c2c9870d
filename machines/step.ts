import {
  type AnyActorScope,
  type AnyMachineSnapshot,
  type AnyStateMachine,
  type AnyStateNode,
  type AnyTransitionDefinition,
  createEmptyActor,
  getStateNodes,
  type InputFrom,
  type SnapshotFrom,
} from 'xstate';

// XState's `transition()` builds a new actor for every call. Our machines have no side effects, so one idle scope serves all.
const self = createEmptyActor();
const ignore = () => {};
const scope: AnyActorScope = {
  self,
  system: self.system,
  id: '',
  sessionId: '',
  logger: ignore,
  defer: ignore,
  emit: ignore,
  stopChild: ignore,
  actionExecutor: ignore,
};

export type EventOf<S extends AnyMachineSnapshot> = Parameters<S['can']>[0];

/** A machine's first snapshot. */
export function begin<M extends AnyStateMachine>(machine: M, input: InputFrom<M>): SnapshotFrom<M> {
  const first = machine.getInitialSnapshot(scope, input);
  if (first.status === 'error') throw first.error;
  watchers.get(machine)?.({ before: first, after: first, taken: [] });
  // XState does not carry a machine's type through this call.
  return first as SnapshotFrom<M>;
}

/** XState alone allows too much: a finished machine still takes its root's transitions, and internal events from anyone. */
const isListening = ({ status }: AnyMachineSnapshot, { type }: { type: string }) =>
  status === 'active' && !type.startsWith('xstate.');

/** Whether the machine has a transition for this event. */
export function accepts<S extends AnyMachineSnapshot>(snapshot: S, event: EventOf<S>): boolean {
  return isListening(snapshot, event) && snapshot.can(event);
}

/** The next snapshot, or undefined if the chart has no such step. XState itself would ignore the event silently. */
export function step<S extends AnyMachineSnapshot>(before: S, event: EventOf<S>): S | undefined {
  return accepts(before, event) ? send(before, event) : undefined;
}

/**
 * The next snapshot, which is the same one if the chart has no such step. It is for a machine that only observes, and
 * saves asking its guards twice.
 */
export function send<S extends AnyMachineSnapshot>(before: S, event: EventOf<S>): S {
  if (!isListening(before, event)) return before;
  const { machine } = before;
  // A machine's next snapshot has the type of the one before.
  const after = machine.transition(before, event, scope) as S;
  const watcher = watchers.get(machine);
  if (watcher && before.can(event)) watcher({ before, after, taken: machine.getTransitionData(before, event) });
  return after;
}

/** The states that a snapshot is in, including their parent states and the root. */
export const activeNodes = ({ machine, value }: AnyMachineSnapshot): AnyStateNode[] => [
  ...new Set(getStateNodes(machine.root, value)),
];

/** What a watcher is told. For a machine's first snapshot, `before` is `after` and nothing was taken. */
export type MachineStep = { before: AnyMachineSnapshot; after: AnyMachineSnapshot; taken: AnyTransitionDefinition[] };

const watchers = new WeakMap<AnyStateMachine, (step: MachineStep) => void>();

/** A copy of a machine that reports each step that it takes, for charts and for the fuzzer's coverage. */
export function watched<M extends AnyStateMachine>(machine: M, report: (step: MachineStep) => void): M {
  // A copy has the type of its original.
  const copy = machine.provide({}) as M;
  watchers.set(copy, report);
  return copy;
}
