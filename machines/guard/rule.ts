import type { AnyEventObject, AnyMachineSnapshot, AnyStateMachine, EventFromLogic, SnapshotFrom } from 'xstate';
import type { Event, Fact } from '../../events/event.ts';
import type { ApprovalRequest, WriteCall } from '../../events/guard-events.ts';
import type { Json } from '../../events/json.ts';
import type { DecidingRule } from '../../events/rule-events.ts';
import type { Binding } from './binding.ts';
import type { Known } from './known.ts';

/** A write that is about to start. */
export type WriteAttempt = {
  call: WriteCall;
  /** All that an approval of it would hold for. */
  binding: Binding;
  /** Its tool and scope, as one text. */
  subject: string;
  /** The time, and the position that its event takes in the log. */
  at: number;
  seq: number;
  /** The write's id and its idempotency key. */
  id: string;
  key: string;
  /** The id of the approval that the write relies on. The approval rule still checks that it covers the write. */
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
  /** Set if a granted approval would remove this obstacle. */
  lacksApproval?: true;
  /** The id of the approval that this attempt has shown to be outdated. */
  outdates?: string;
  /** The id of an approval that a user's rule had granted, and that no longer holds. */
  withdraws?: string;
  /** The user's rule that denies the attempt. */
  rule?: DecidingRule;
};

/**
 * How a rule checks an attempt: it offers an event to one instance of its machine. If that instance has no transition
 * for the event, the attempt is refused.
 */
export type Check<Attempt, Snapshot = AnyMachineSnapshot, Sent = AnyEventObject, Code extends string = string> = {
  /** The key of the instance to ask, or undefined if the rule does not apply. */
  instance(attempt: Attempt, known: Known): string | undefined;
  event(attempt: Attempt, known: Known): Sent;
  refusal(snapshot: Snapshot, attempt: Attempt, known: Known): Obstacle<Code>;
};

/**
 * An event to send to one instance. If the instance has no transition for it, the event is skipped. With `required`,
 * the log is illegal instead.
 */
export type Notice<Sent = AnyEventObject> = { instance: string; event: Sent; required?: true };

/** What connects a rule's machine to the log. Every part is optional. */
type RuleParts<Snapshot, Sent, Code extends string> = {
  /** Checked before a write starts. If the write then starts, the instance takes the transition. */
  beforeWrite?: Check<WriteAttempt, Snapshot, Sent, Code>;
  /** Checked in the same way before a request for approval is opened. */
  beforeRequest?: Check<RequestAttempt, Snapshot, Sent, Code>;
  /** Translates an event of the log into events for the rule's instances. Of a simulation's own events, it gets only the first. */
  notices?(event: Event, known: Known): Notice<Sent>[];
  /** For a machine that needs input: the new instance that an event begins. */
  begins?(event: Event, known: Known): { instance: string; input: unknown } | undefined;
  /**
   * The facts for whatever has timed out by `at`. Machines have no timers, so the guard records these facts before
   * every decision.
   */
  lapses?(known: Known, at: number): Fact[];
  /**
   * Whether an instance is at rest. A checkpoint leaves a settled instance in the store until it is needed. Without
   * this function, all instances stay in memory. A rule that has it must say in snapshots/lookups.ts when its instances
   * are needed.
   */
  isSettled?(snapshot: Snapshot): boolean;
};

/** One safety rule. Deciding, folding, checkpoints, charts and fuzzing know a rule only in this form. */
export type SafetyRule<Code extends string = string> = RuleParts<AnyMachineSnapshot, AnyEventObject, Code> & {
  machine: AnyStateMachine;
};

/** A `SafetyRule` whose functions are typed by its machine. `Code` lists the rule's refusal codes. */
export type RuleOf<Machine extends AnyStateMachine, Code extends string> = RuleParts<
  SnapshotFrom<Machine>,
  EventFromLogic<Machine>,
  Code
> & { machine: Machine };
