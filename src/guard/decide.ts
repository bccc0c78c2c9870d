import { digest } from '../../events/chain.ts';
import type { Fact } from '../../events/event.ts';
import type { ApprovalRequest, PersonDecision, RefusalCode, WriteCall } from '../../events/guard-events.ts';
import { scopeText } from '../../events/json.ts';
import type { Approval } from '../../machines/guard/approval.ts';
import {
  type Conversation,
  freshnessOf,
  latestOf,
  liveOf,
  rehearsalOf,
  startOf,
  subjectOf,
  writeOf,
} from '../../snapshots/conversation.ts';

// Each function here asks the machines what may happen, and answers with the facts to record. None changes anything.

/** Ids and keys come from the nonce and the position of the next event, so a replay makes the same ones. */
const nextDigest = (state: Conversation) => digest(`${state.nonce}:${state.seq + 1}`);

/** Recorded before every other decision, so that what was seen to lapse stays lapsed whatever the clock does next. */
export function decideLapses(state: Conversation, at: number): Fact[] {
  const facts: Fact[] = state.index
    .overdue((approval) => approval.can({ type: 'EXPIRE', at }))
    .map(({ context: { id } }) => ({ type: 'approval.expired', data: { id } }));
  for (const subject of state.unsettled) {
    const write = writeOf(state, subject);
    if (write.can({ type: 'LAPSE', at })) facts.push({ type: 'write.lapsed', data: { id: write.context.id } });
  }
  if (state.gate.context.enabled && state.gate.can({ type: 'LAPSE', at }))
    facts.push({ type: 'connector.lapsed', data: {} });
  return facts;
}

/** Asking again for a scope whose approval is still pending or granted records nothing. */
export function decideRequest(state: Conversation, request: ApprovalRequest): Fact[] {
  const latest = latestOf(state, subjectOf(request.tool, scopeText(request.scope)), request.schema);
  if (latest?.status === 'active') return [];
  return [{ type: 'approval.requested', data: { id: `a_${nextDigest(state).slice(0, 16)}`, ...request } }];
}

export function decideWrite(
  state: Conversation,
  call: WriteCall,
  at: number,
): [Fact<'write.started' | 'write.rehearsed' | 'write.refused'>] {
  const { tool, schema, range, seen } = call;
  const scope = scopeText(call.args);
  const subject = subjectOf(tool, scope);
  const write = writeOf(state, subject);
  const latest = latestOf(state, subject, schema);

  const authorises = (approval?: Approval) => approval?.can({ type: 'AUTHORISE', at, tool, schema, scope });
  const approval = !call.needsApproval
    ? undefined
    : authorises(latest)
      ? latest
      : state.index.granted().find(authorises);
  const fresh = freshnessOf(state, call.resource).can({ type: 'WRITE', range, seen });

  const made = nextDigest(state);
  const id = write.value === 'unknown' ? write.context.id : `w_${made.slice(32, 48)}`;
  const data = { call, id, key: write.context.key ?? made.slice(0, 32), approval: approval?.context.id };
  const start = startOf(data, state.seq + 1, at);
  if (fresh && write.can(start)) {
    if (!call.gated || state.gate.can({ type: 'SEND', at, tool, schema })) return [{ type: 'write.started', data }];
    if (state.gate.can(rehearsalOf(call)))
      return [{ type: 'write.rehearsed', data: { call, approval: data.approval } }];
  }

  // The machines have refused. What follows only names the first obstacle.
  let code: RefusalCode = fresh ? 'connector_disabled' : 'stale_read';
  if (!write.can({ ...start, approval: 'any' })) {
    code = write.value === 'done' ? 'already_done' : write.value === 'unknown' ? 'outcome_unknown' : 'in_progress';
  } else if (!write.can(start)) {
    if (latest && latest.value !== 'granted' && latest.value !== 'used') {
      code = `approval_${latest.value}`;
    } else code = otherGrants(state, call).length > 0 ? 'scope_mismatch' : 'approval_required';
  }
  return [{ type: 'write.refused', data: { call, code } }];
}

export const otherGrants = (state: Conversation, { tool, schema }: WriteCall): Approval[] =>
  state.index.granted().filter(({ context }) => context.tool === tool && context.schema === schema);

export type Outcome = Fact<'write.succeeded' | 'write.failed' | 'write.lost'>;
const OUTCOMES = { 'write.succeeded': 'SUCCEED', 'write.failed': 'FAIL', 'write.lost': 'LOSE' } as const;

/** An outcome that changes nothing, such as a second success under one key, is not recorded. */
export function decideOutcome(state: Conversation, outcome: Outcome): Fact[] {
  const write = writeOf(state, state.subjects.get(outcome.data.id) ?? '');
  return write.can({ type: OUTCOMES[outcome.type], attempt: outcome.data.attempt }) ? [outcome] : [];
}

const VERBS = {
  grant: ['GRANT', 'approval.granted'],
  reject: ['REJECT', 'approval.rejected'],
  revoke: ['REVOKE', 'approval.revoked'],
} as const;

export function decideRuling(state: Conversation, ruling: PersonDecision, at: number): Fact[] {
  const { verb, id, by, reason } = ruling;
  if (verb === 'resolve') return decideResolution(state, ruling, at);
  const approval = state.approvals.get(id);
  if (!approval) return refuse(ruling, 'unknown_approval');
  const [move, type] = VERBS[verb];
  return approval.can({ type: move, at, by })
    ? [{ type, data: { id, by, reason } }]
    : refuse(ruling, 'illegal_transition');
}

/** The reason of a revocation that is no objection to the write. */
export const RESOLVED_NOT_APPLIED = 'Its write was resolved as not applied.';

function decideResolution(state: Conversation, ruling: PersonDecision, at: number): Fact[] {
  const { by, reason, applied = false } = ruling;
  const named = state.approvals.get(ruling.id)?.context;
  const subject = named ? subjectOf(named.tool, named.scope) : state.subjects.get(ruling.id);
  if (subject === undefined) return refuse(ruling, 'unknown_approval');
  const write = writeOf(state, subject);
  const latest = latestOf(state, subject);

  const id = ruling.id === write.context.approval || ruling.id === latest?.context.id ? write.context.id : ruling.id;
  if (!write.can({ type: applied ? 'RESOLVE_APPLIED' : 'RESOLVE_NOT_APPLIED', id }))
    return refuse(ruling, 'illegal_transition');
  const facts: Fact[] = [{ type: 'write.resolved', data: { id, by, reason, applied } }];
  // The person may be wrong, so another attempt needs consent of its own.
  for (const approval of applied ? [] : liveOf(state, subject)) {
    if (!approval.can({ type: 'REVOKE', at, by })) continue;
    facts.push({
      type: 'approval.revoked',
      data: { id: approval.context.id, by, reason: RESOLVED_NOT_APPLIED },
    });
  }
  return facts;
}

const refuse = (ruling: PersonDecision, code: RefusalCode): Fact[] => [
  { type: 'decision.refused', data: { ruling, code } },
];
