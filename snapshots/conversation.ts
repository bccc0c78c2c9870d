import type { AnyMachineSnapshot } from 'xstate';
import { LogError } from '../events/errors.ts';
import type { Data, Event } from '../events/event.ts';
import type { WriteCall } from '../events/guard-events.ts';
import { type JsonObject, scopeText } from '../events/json.ts';
import { type Approval, approvalMachine } from '../machines/guard/approval.ts';
import { type Freshness, freshnessMachine } from '../machines/guard/freshness.ts';
import { type Gate, gateMachine } from '../machines/guard/gate.ts';
import { type Start, type Write, writeMachine } from '../machines/guard/write.ts';
import { begin, type EventOf, step } from '../machines/step.ts';
import { LiveIndex } from './live-index.ts';

export const MACHINES = { approval: approvalMachine, freshness: freshnessMachine, write: writeMachine };
export type Machines = typeof MACHINES;

/** In a state that came from a checkpoint, `get` may throw to have its key loaded. So read first, and change last. */
type Table<V> = { get(key: string): V | undefined; set(key: string, value: V): unknown };

/**
 * What the guard knows. A subject is a tool with a scope. The tables grow for ever, so they are changed in place
 * and kept out of immer; every value in them is immutable.
 */
export type Conversation = {
  machines: Machines;
  blank: { write: Write; freshness: Freshness };
  nonce: string;
  seq: number;
  approvals: Table<Approval>;
  /** By subject: its newest approval's id, and its write. */
  latest: Table<string>;
  writes: Table<Write>;
  /** The subject of each write's id. */
  subjects: Table<string>;
  resources: Table<Freshness>;
  /** The ids of pending and granted approvals, and the subjects of running and unknown writes. */
  live: Set<string>;
  unsettled: Set<string>;
  index: LiveIndex;
  /** Only gated tools meet it. */
  gate: Gate;
};

const blankOf = ({ write, freshness }: Machines) => ({ write: begin(write, {}), freshness: begin(freshness, {}) });
const BLANK = blankOf(MACHINES);
const SHUT = begin(gateMachine, {});

/** Ends the `schema` of calls and approvals that are made in dry run. */
export const DRY_RUN = ' in dry run';

export const emptyConversation = (machines = MACHINES): Conversation => ({
  machines,
  blank: machines === MACHINES ? BLANK : blankOf(machines),
  nonce: '',
  seq: 0,
  approvals: new Map(),
  latest: new Map(),
  writes: new Map(),
  subjects: new Map(),
  resources: new Map(),
  live: new Set(),
  unsettled: new Set(),
  index: new LiveIndex(),
  gate: SHUT,
});

export const subjectOf = (tool: string, scope: string): string => `${tool}\n${scope}`;
export function splitSubject(subject: string): { tool: string; scope: JsonObject } {
  const cut = subject.lastIndexOf('\n');
  return { tool: subject.slice(0, cut), scope: JSON.parse(subject.slice(cut + 1)) };
}

export const writeOf = (state: Conversation, subject: string): Write => state.writes.get(subject) ?? state.blank.write;
export const freshnessOf = (state: Conversation, resource: string): Freshness =>
  state.resources.get(resource) ?? state.blank.freshness;
export const liveApprovals = (state: Conversation): Approval[] =>
  [...state.live].flatMap((id) => state.approvals.get(id) ?? []);

/** A subject has one live approval at most for each version of its tool's schema. */
export const liveOf = (state: Conversation, subject: string): Approval[] => state.index.of(subject);

/** A subject's newest approval, or its newest under `schema`. */
export function latestOf(state: Conversation, subject: string, schema?: string): Approval | undefined {
  let approval = state.approvals.get(state.latest.get(subject) ?? '');
  while (approval && schema !== undefined && approval.context.schema !== schema) {
    approval = state.approvals.get(approval.context.previous ?? '');
  }
  return approval;
}

export function startOf({ call, id, key, approval }: Data<'write.started'>, attempt: number, at: number): Start {
  const { keyed, timeoutMs, needsApproval, overtaken } = call;
  return { type: 'START', at, attempt, id, key, keyed, timeoutMs, needsApproval, overtaken, approval };
}

/** Steps a machine, or stops the fold with the place, the state and the event named. */
export function take<S extends AnyMachineSnapshot>(event: Event, snapshot: S | undefined, move: EventOf<S>): S {
  if (!snapshot) throw new LogError(event, `illegal transition: ${event.type} names something that does not exist`);
  const next = step(snapshot, move);
  if (next) return next;
  const machine = `the ${snapshot.machine.id} machine, in state ${JSON.stringify(snapshot.value)},`;
  throw new LogError(event, `illegal transition: ${machine} does not accept ${move.type} (${event.type})`);
}

const DECISIONS = { 'approval.granted': 'GRANT', 'approval.rejected': 'REJECT', 'approval.revoked': 'REVOKE' } as const;

const GATE_MOVES = {
  'connector.enabled': 'CONFIRM',
  'connector.lapsed': 'LAPSE',
  'connector.disabled': 'DISABLE',
  'connector.reset': 'BACK_TO_DRY_RUN',
} as const;

export const rehearsalOf = ({ tool, schema }: WriteCall) =>
  ({ type: 'REHEARSE', tool, schema: schema.replace(DRY_RUN, '') }) as const;

/** Folds one event in. If a machine refuses it, this throws and nothing has changed. */
export function applyToConversation(state: Conversation, event: Event): void {
  const { at, seq } = event;
  const opens = event.type === 'conversation.opened' || event.type === 'episode.started';
  if (opens !== (state.seq === 0)) {
    throw new LogError(event, `illegal transition: a stream opens with its first event, and this is ${event.type}`);
  }
  switch (event.type) {
    case 'conversation.opened':
    case 'episode.started':
      state.nonce = event.data.nonce;
      break;
    case 'approval.requested':
      request(state, event);
      break;
    case 'approval.granted':
    case 'approval.rejected':
    case 'approval.revoked': {
      const { id, by, reason } = event.data;
      putApproval(state, take(event, state.approvals.get(id), { type: DECISIONS[event.type], at, by, reason }));
      break;
    }
    case 'approval.expired':
      putApproval(state, take(event, state.approvals.get(event.data.id), { type: 'EXPIRE', at }));
      break;
    case 'read.succeeded': {
      const { call, began } = event.data;
      inform(state, call.resource, { type: 'READ', range: call.range, began, seq });
      break;
    }
    case 'resource.staled':
      inform(state, event.data.resource, { type: 'GO_STALE', seq });
      break;
    case 'resource.cleared':
      inform(state, event.data.resource, { type: 'CLEAR', seq });
      break;
    case 'write.started':
      start(state, event);
      break;
    case 'write.rehearsed':
      rehearse(state, event);
      break;
    case 'connector.checked': {
      const { tools, probes } = event.data;
      state.gate = take(
        event,
        state.gate,
        probes.every(({ passed }) => passed) ? { type: 'PASS_CHECK', tools } : { type: 'FAIL_CHECK' },
      );
      break;
    }
    case 'connector.scoped':
      state.gate = take(event, state.gate, { type: 'SCOPE', at, ...event.data });
      break;
    case 'connector.enabled':
    case 'connector.lapsed':
    case 'connector.disabled':
    case 'connector.reset':
      state.gate = take(event, state.gate, { type: GATE_MOVES[event.type], at });
      break;
    case 'write.succeeded':
      settle(state, event, { type: 'SUCCEED', attempt: event.data.attempt, value: event.data.value });
      break;
    case 'write.failed':
      settle(state, event, { type: 'FAIL', attempt: event.data.attempt });
      break;
    case 'write.lost':
      settle(state, event, { type: 'LOSE', attempt: event.data.attempt });
      break;
    case 'write.lapsed':
      settle(state, event, { type: 'LAPSE', at });
      break;
    case 'write.resolved':
      settle(state, event, { type: event.data.applied ? 'RESOLVE_APPLIED' : 'RESOLVE_NOT_APPLIED', id: event.data.id });
      break;
  }
  state.seq = seq;
}

function request(state: Conversation, event: Event<'approval.requested'>): void {
  const { id, tool, schema, ttlMs } = event.data;
  if (state.approvals.get(id)) throw new LogError(event, `illegal transition: approval ${id} was asked for before`);
  const scope = scopeText(event.data.scope);
  const subject = subjectOf(tool, scope);
  const previous = state.latest.get(subject);
  const reopened = step(writeOf(state, subject), { type: 'ASK_AGAIN' });
  putApproval(state, begin(state.machines.approval, { id, tool, schema, scope, ttlMs, since: event.at, previous }));
  state.latest.set(subject, id);
  if (reopened) state.writes.set(subject, reopened);
}

/** What a write must pass, whether it is sent or rehearsed. Answers its subject, and its write machine once started. */
function admit(state: Conversation, event: Event<'write.started' | 'write.rehearsed'>): [string, Write] {
  const { call, approval } = event.data;
  const { tool, schema, range, seen } = call;
  const scope = scopeText(call.args);
  const subject = subjectOf(tool, scope);
  if (approval !== undefined) {
    take(event, state.approvals.get(approval), { type: 'AUTHORISE', at: event.at, tool, schema, scope });
  }
  take(event, freshnessOf(state, call.resource), { type: 'WRITE', range, seen });
  return [
    subject,
    take(event, writeOf(state, subject), startOf({ id: '', key: '', ...event.data }, event.seq, event.at)),
  ];
}

function start(state: Conversation, event: Event<'write.started'>): void {
  const { call, id } = event.data;
  const [subject, write] = admit(state, event);
  if (call.gated) take(event, state.gate, { type: 'SEND', at: event.at, tool: call.tool, schema: call.schema });
  state.writes.set(subject, write);
  state.subjects.set(id, subject);
  state.unsettled.add(subject);
}

function rehearse(state: Conversation, event: Event<'write.rehearsed'>): void {
  const { call, approval } = event.data;
  admit(state, event);
  const spent =
    approval === undefined ? undefined : take(event, state.approvals.get(approval), { type: 'SPEND', at: event.at });
  state.gate = take(event, state.gate, rehearsalOf(call));
  if (spent) putApproval(state, spent);
}

function settle(state: Conversation, event: Event & { data: { id: string } }, move: EventOf<Write>): void {
  const subject = state.subjects.get(event.data.id) ?? '';
  const write = take(event, state.writes.get(subject), move);
  state.writes.set(subject, write);
  if (write.value !== 'unknown') state.unsettled.delete(subject);
  if (write.value !== 'done') return;
  // An approval asked for while the write was open belongs to it, and is used up with it.
  for (const approval of liveOf(state, subject)) {
    const spent = step(approval, { type: 'SPEND', at: event.at });
    if (spent) putApproval(state, spent);
  }
}

/** News of a resource is never illegal: the machine takes what matters to it. */
function inform(state: Conversation, resource: string, move: EventOf<Freshness>): void {
  const next = step(freshnessOf(state, resource), move);
  if (next) state.resources.set(resource, next);
}

export function putApproval(state: Conversation, approval: Approval): void {
  const { id, tool, scope } = approval.context;
  state.approvals.set(id, approval);
  state.index.put(subjectOf(tool, scope), approval);
  if (approval.status === 'active') state.live.add(id);
  else state.live.delete(id);
}
