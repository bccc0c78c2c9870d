import {
  type AnyActorScope,
  type AnyMachineSnapshot,
  type AnyStateMachine,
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

export function begin<M extends AnyStateMachine>(machine: M, input: InputFrom<M>): SnapshotFrom<M> {
  return machine.getInitialSnapshot(scope, input) as SnapshotFrom<M>;
}

/** The next snapshot, or undefined if the chart has no such step. XState itself would ignore the event silently. */
export function step<S extends AnyMachineSnapshot>(snapshot: S, event: EventOf<S>): S | undefined {
  if (snapshot.status !== 'active' || !snapshot.can(event)) return undefined;
  return snapshot.machine.transition(snapshot, event, scope) as S;
}
