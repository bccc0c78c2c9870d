import type { AnyMachineSnapshot } from 'xstate';
import { episodeEvents } from '../events/episode-events.ts';
import { LogError } from '../events/errors.ts';
import type { Event } from '../events/event.ts';
import { memoOf } from '../events/memo.ts';
import { modelEvents } from '../events/model-events.ts';
import type { Approval } from '../machines/guard/approval.ts';
import { approvalRule } from '../machines/guard/approval-rule.ts';
import { bindingOf, splitSubject, subjectOf } from '../machines/guard/binding.ts';
import { findInstance, type Instances, instancesOf, type Known, type Table } from '../machines/guard/known.ts';
import { type Question, questionsBeforeRequest, questionsBeforeWrite } from '../machines/guard/questions.ts';
import type { SafetyRule, WriteAttempt } from '../machines/guard/rule.ts';
import { MACHINES, type Machines, RULES } from '../machines/guard/rules.ts';
import { writeOf, writeRule } from '../machines/guard/write-rule.ts';
import { landedBy } from '../machines/rules/activity.ts';
import { noteDeclined } from '../machines/rules/declined.ts';
import { recipientsOf } from '../machines/rules/recipients.ts';
import { begin, type EventOf, step } from '../machines/step.ts';
import { byDigest } from './erased-keys.ts';
import { type FollowUp, followUpsAfter } from './follow-ups.ts';
import { LiveApprovals } from './live-approvals.ts';

/**
 * What the guard knows of one conversation. Its tables grow for ever, so they are changed in place and kept out of
 * immer. Every value in them is immutable.
 */
export type Conversation = Known & Progress & { machines: Machines; live: LiveApprovals; running: Set<string> };

/** The small facts about a conversation that belong to no rule. */
export type Progress = {
  nonce: string;
  /** The nonce that it was opened with, if the restore of a backup has replaced that. */
  firstNonce?: string;
  /** The position and the time of the newest event. */
  seq: number;
  at: number;
  /** The position of the newest `clock.jumped`, or 0. */
  clockJumpedAt: number;
  /** The ids of the newest approvals, whatever became of them. */
  recentApprovals: readonly string[];
  followUps: readonly FollowUp[];
  /** Content has been erased from it. */
  erased?: true;
};

const RECENT_APPROVALS = 100;

export function progressOf(progress: Progress): Progress {
  const { nonce, firstNonce, seq, at, clockJumpedAt, recentApprovals, followUps, erased } = progress;
  return { nonce, firstNonce, seq, at, clockJumpedAt, recentApprovals, followUps, erased };
}

/** Makes a table. Its name is the id of a rule's machine, `latest`, `subjects`, `contacts` or `declined`. */
export type TableMaker = <Value>(name: string) => Table<Value>;

export const machineOf = (machines: Machines, { machine }: SafetyRule) => machines[machine.id] ?? machine;

const initialSnapshotsOf = memoOf((machines: Machines) =>
  RULES.map((rule) => (rule.begins ? undefined : begin(machineOf(machines, rule), undefined))),
);

export function emptyConversation(machines = MACHINES, newTable: TableMaker = () => new Map()): Conversation {
  const blanks = initialSnapshotsOf(machines);
  const instances = new Map<string, Instances>();
  for (const [index, { machine }] of RULES.entries()) {
    instances.set(machine.id, { all: newTable(machine.id), unsettled: new Set(), blank: blanks[index] });
  }
  const [approvals, writes] = [approvalRule, writeRule].map(({ machine }) => instances.get(machine.id));
  if (!approvals || !writes) throw new Error('The list of rules must hold those of approvals and writes.');
  return {
    machines,
    nonce: '',
    firstNonce: undefined,
    seq: 0,
    at: 0,
    clockJumpedAt: 0,
    recentApprovals: [],
    followUps: [],
    erased: undefined,
    answers: undefined,
    instances,
    // The table under a machine's id holds that machine's snapshots.
    approvals: approvals.all as Known['approvals'],
    writes: writes.all as Known['writes'],
    unsettled: writes.unsettled,
    running: new Set(),
    latest: newTable('latest'),
    subjects: newTable('subjects'),
    contacts: newTable('contacts'),
    declined: newTable('declined'),
    revision: 0,
    live: new LiveApprovals(),
  };
}

/** Makes a conversation that is still empty keep its entries by digests. */
export function markErased(state: Conversation): void {
  state.erased = true;
  for (const [id, instances] of state.instances) instances.all = byDigest(id, instances.all);
  state.writes = byDigest(writeRule.machine.id, state.writes);
  state.latest = byDigest('latest', state.latest);
  state.contacts = byDigest('contacts', state.contacts);
  state.declined = byDigest('declined', state.declined);
}

/** The new state of one instance of a rule's machine. */
export type InstanceChange = { rule: SafetyRule; instance: string; snapshot: AnyMachineSnapshot };

/** Most events of an episode never occur in front of real tools, so no safety rule may depend on them. */
const SIMULATION_EVENTS = new Set(Object.keys({ ...modelEvents, ...episodeEvents }));
const isUnknownToTheGuard = ({ type, seq }: Event) => seq > 1 && SIMULATION_EVENTS.has(type);

/** Folds one event in, and gives what it changed. If a machine refuses the event, this throws and changes nothing. */
export function applyToConversation(state: Conversation, event: Event): InstanceChange[] {
  const opens = event.type === 'conversation.opened' || event.type === 'episode.started';
  if (opens !== (state.seq === 0)) {
    throw new LogError(event, `illegal transition: a stream opens with its first event, and this is ${event.type}`);
  }
  if (opens && event.erased) markErased(state);
  state.answers = event.erased?.answers;
  const changes = isUnknownToTheGuard(event) ? [] : changesBy(state, event);
  state.answers = undefined;
  state.followUps = followUpsAfter(state.followUps, state, event);
  for (const change of changes) putInstance(state, change);

  if (event.type === 'backup.restored') state.firstNonce ??= state.nonce;
  if (opens || event.type === 'backup.restored') state.nonce = event.data.nonce;
  if (event.type === 'approval.requested') {
    state.latest.set(subjectOf(bindingOf(event.data)), event.data.id);
    state.recentApprovals = [...state.recentApprovals.slice(1 - RECENT_APPROVALS), event.data.id];
  }
  if (event.type === 'clock.jumped') state.clockJumpedAt = event.seq;
  if (event.type === 'write.started') state.subjects.set(event.data.id, attemptOf(event).subject);
  noteContacts(state, event);
  noteDeclined(state, event);
  if (event.type !== 'approval.requested' && event.type !== 'approval.granted') state.revision = event.seq;
  state.seq = event.seq;
  state.at = event.at;
  return changes;
}

/** They are noted even while there are no rules, so that `known()` is of use from the day that some are set. */
function noteContacts(state: Conversation, event: Event): void {
  const landed = landedBy(event);
  if (landed === undefined) return;
  const subject = state.subjects.get(landed) ?? '';
  const { approval, byRule } = writeOf(state, subject).context;
  if (approval === undefined || byRule) return;
  const addresses = event.erased?.contacts ?? recipientsOf(splitSubject(subject).scope).addresses;
  for (const address of addresses) state.contacts.set(address, landed);
}

export function putInstance(state: Conversation, { rule, instance, snapshot }: InstanceChange): void {
  const { all, unsettled } = instancesOf(state, rule.machine);
  all.set(instance, snapshot);
  if (rule.isSettled?.(snapshot)) unsettled.delete(instance);
  else unsettled.add(instance);
  if (rule === approvalRule) state.live.put(snapshot as Approval);
  if (rule !== writeRule) return;
  if (snapshot.value === 'running' || snapshot.value === 'retrying') state.running.add(instance);
  else state.running.delete(instance);
}

/** Asks every rule what an event does to its instances. */
function changesBy(state: Conversation, event: Event): InstanceChange[] {
  const changes: InstanceChange[] = [];
  for (const { rule, instance, snapshot: before, event: asked } of questionsBefore(state, event)) {
    const snapshot = stepOrThrow(event, before, asked);
    // A dry-run write must pass every check, but nothing is written, so no instance changes.
    if (event.type !== 'write.rehearsed') changes.push({ rule, instance, snapshot });
  }
  for (const rule of RULES) {
    const begun = rule.begins?.(event, state);
    if (begun) {
      const { instance, input } = begun;
      if (findInstance(state, rule.machine, instance)) {
        throw new LogError(event, `illegal transition: ${rule.machine.id} ${instance} was asked for before`);
      }
      changes.push({ rule, instance, snapshot: begin(machineOf(state.machines, rule), input) });
    }
    for (const { instance, event: sent, required } of rule.notices?.(event, state) ?? []) {
      const changed = changes.findLast((change) => change.rule === rule && change.instance === instance);
      const before = changed?.snapshot ?? findInstance(state, rule.machine, instance);
      const snapshot = required ? stepOrThrow(event, before, sent) : before && step(before, sent);
      if (snapshot) changes.push({ rule, instance, snapshot });
    }
  }
  return changes;
}

/** The questions that had to be answered with yes before this event could be recorded. */
function questionsBefore(state: Conversation, event: Event): Question[] {
  if (event.type === 'approval.requested') {
    const attempt = { request: event.data, binding: bindingOf(event.data), id: event.data.id, at: event.at };
    return questionsBeforeRequest(state, attempt);
  }
  if (event.type !== 'write.started' && event.type !== 'write.rehearsed') return [];
  if ((event.type === 'write.rehearsed') !== (event.data.call.dryRun === true)) {
    throw new LogError(event, 'illegal transition: a call is rehearsed if it is made in dry run, and only then');
  }
  return questionsBeforeWrite(state, attemptOf(event));
}

function attemptOf({ data, at, seq }: Event<'write.started' | 'write.rehearsed'>): WriteAttempt {
  const { call, approval } = data;
  const binding = bindingOf(call);
  const { id, key } = 'id' in data ? data : { id: '', key: '' };
  return { call, binding, subject: subjectOf(binding), at, seq, id, key, approval };
}

/** Steps a machine. If it refuses, the fold stops with an error that names the event, the machine and its state. */
export function stepOrThrow<S extends AnyMachineSnapshot>(event: Event, snapshot: S | undefined, sent: EventOf<S>): S {
  if (!snapshot) throw new LogError(event, `illegal transition: ${event.type} names something that does not exist`);
  const next = step(snapshot, sent);
  if (next) return next;
  const machine = `the ${snapshot.machine.id} machine, in state ${JSON.stringify(snapshot.value)},`;
  throw new LogError(event, `illegal transition: ${machine} does not accept ${sent.type} (${event.type})`);
}
