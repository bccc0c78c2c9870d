import type { AnyEventObject, AnyMachineSnapshot, AnyStateMachine, EventFromLogic, SnapshotFrom } from 'xstate';
import type { Event, Fact } from '../../events/event.ts';
import type { ApprovalRequest, WriteCall } from '../../events/guard-events.ts';
import type { Json } from '../../events/json.ts';
import type { Binding } from './binding.ts';
import type { Known } from './known.ts';

/** A write that is about to start. */
export type WriteAttempt = {
  call: WriteCall;
  binding: Binding;
  subject: string;
  /** The time, and the position that its event takes in the log. */
  at: number;
  seq: number;
  /** The write's id and its idempotency key. */
  id: string;
  key: string;
  /** The id of the approval that it relies on. That approval may yet refuse it. */
  approval?: string;
};

/** A request for approval that is about to be opened, with the id that its approval gets. */
export type RequestAttempt = { request: ApprovalRequest; binding: Binding; id: string; at: number };

/** Why a rule refuses. The message is for the model: it says what stands in the way, and what to do next. */
export type Obstacle<Code extends string = string> = {
  code: Code;
  message: string;
  /** The first result of a write that is already done. */
  value?: Json;
  /** The id of the approval that the obstacle is about. */
  approval?: string;
  /** All that is missing is a granted approval. */
  lacksApproval?: true;
};

/** A question that is put to one instance of a rule's machine. If the instance has no step for the event, the answer is no. */
export type Check<Attempt, Snapshot = AnyMachineSnapshot, Sent = AnyEventObject, Code extends string = string> = {
  /** The key of the instance to ask, or undefined if the rule does not apply. */
  instance(attempt: Attempt): string | undefined;
  event(attempt: Attempt, known: Known): Sent;
  refusal(snapshot: Snapshot, attempt: Attempt, known: Known): Obstacle<Code>;
};

/** An event for one instance. If the instance has no step for it, it is skipped or, if `required`, the log is illegal. */
export type Notice<Sent = AnyEventObject> = { instance: string; event: Sent; required?: true };

/** How a rule's machine meets the log. Every part is optional. */
type RuleParts<Snapshot, Sent, Code extends string> = {
  /** Asked before a write starts. When the write does start, the instance takes the step. */
  beforeWrite?: Check<WriteAttempt, Snapshot, Sent, Code>;
  /** The same, for a request for approval. */
  beforeRequest?: Check<RequestAttempt, Snapshot, Sent, Code>;
  /** What any other event of the log means for the rule's instances. */
  notices?(event: Event, known: Known): Notice<Sent>[];
  /** For a machine that needs input: the new instance that an event begins. */
  begins?(event: Event, known: Known): { instance: string; input: unknown } | undefined;
  /** What time has ended. Machines have no timers, so these facts are recorded before every decision. */
  lapses?(known: Known, at: number): Fact[];
  /**
   * Lets a checkpoint leave an instance in the store until it is needed. Without it, all instances stay in memory.
   * A rule that has it must say in snapshots/lookups.ts when its instances are needed.
   */
  isSettled?(snapshot: Snapshot): boolean;
};

/** One safety rule. Deciding, folding, checkpoints, charts and fuzzing know a rule only in this form. */
export type SafetyRule<Code extends string = string> = RuleParts<AnyMachineSnapshot, AnyEventObject, Code> & {
  machine: AnyStateMachine;
};

/** The same, with its functions typed by its machine. `Code` lists the codes that it refuses with. */
export type RuleOf<Machine extends AnyStateMachine, Code extends string> = RuleParts<
  SnapshotFrom<Machine>,
  EventFromLogic<Machine>,
  Code
> & { machine: Machine };
