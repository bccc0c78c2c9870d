import { copyOf, type JsonObject } from '../events/json.ts';
import type { StoredPreview } from '../events/preview.ts';
import type { DecidingRule, Referral } from '../events/rule-events.ts';
import { utc } from '../events/time.ts';
import { type Approval, type ApprovalState, deadlineOf } from '../machines/guard/approval.ts';
import { readKey, splitSubject } from '../machines/guard/binding.ts';
import { gateEventFor, gateOf, isBehindGate } from '../machines/guard/gate.ts';
import { writeOf } from '../machines/guard/write-rule.ts';
import { accepts } from '../machines/step.ts';
import { type CallAlongside, callsAlongside } from './calls-alongside.ts';
import type { Conversation } from './conversation.ts';
import { type NearTwin, nearTwinsOf } from './near-twins.ts';

export type { NearTwin };

export type ApprovalSummary = { id: string; state: ApprovalState; expiresAt: string; reason?: string };
export type UnknownWrite = { id: string; tool: string; scope: JsonObject; startedAt: string; approval?: string };

/** An earlier approval of the same scope, or a write of the same tool that may have landed. */
export type HistoryEntry =
  | { kind: 'approval'; id: string; state: ApprovalState; at: string; by?: string; reason?: string; dryRun?: true }
  | ({ kind: 'write'; state: 'unknown' | 'running' } & UnknownWrite);

export type ApprovalView = ApprovalSummary & {
  tool: string;
  scope: JsonObject;
  history: HistoryEntry[];
  dryRun?: true;
  /** The connector's gate would refuse this call now, even with a grant. */
  gateShut?: true;
  /** What the write will change. The approval is outdated if the `before` side changes. */
  preview?: StoredPreview;
  /** The preview was taken for an earlier request, which a person has reopened. */
  hasOldPreview?: true;
  /** The agent's reads that must still give the same result when the write is made. */
  checkedReads?: { tool: string; args: JsonObject }[];
  /** Recent approvals of the same tool whose scopes differ only in spelling, order, or fields that one leaves out. */
  nearTwins?: NearTwin[];
  /** Other calls of the same tool that were open at the same time. One may be a correction of another. */
  alongside?: CallAlongside[];
  /** The scope that a person would grant in its place. With a `problem`, that scope could not be used. */
  amendment?: { by: string; scope: JsonObject; problem?: string };
  /** The id of the approval whose scope a person changed to this one. */
  amends?: string;
  /** The user's rule that granted it, and the person who set that rule. */
  rule?: DecidingRule;
  /** Under users' rules: why none of them allowed it, and which of its recipients are new. */
  referral?: Referral;
};

const MAX_EARLIER = 20;

export function summaryOf({ value, context }: Approval): ApprovalSummary {
  const { id, reason } = context;
  return { id, state: value, expiresAt: utc(deadlineOf(context)), ...(reason !== undefined && { reason }) };
}

/** The ids of the approvals that were asked for the same subject before this one, newest first. */
export function* earlierIds(state: Conversation, approval: Approval): Generator<string> {
  let id = approval.context.previous;
  for (let count = 0; id !== undefined && count < MAX_EARLIER; count++) {
    yield id;
    id = state.approvals.get(id)?.context.previous;
  }
}

/**
 * What the approver sees. It lists every unsettled write of the same tool, because a model may retry a write in other
 * words, and that retry has a different scope.
 */
export function viewOf(state: Conversation, approval: Approval): ApprovalView {
  const { tool, scope, dryRun, preview, found, rule, referral, amendment, amends } = approval.context;
  const history: HistoryEntry[] = [];
  for (const id of earlierIds(state, approval)) {
    const earlier = state.approvals.get(id);
    if (!earlier) break;
    const { since, by, reason, dryRun } = earlier.context;
    history.unshift({
      kind: 'approval',
      id,
      state: earlier.value,
      at: utc(since),
      by,
      reason,
      ...(dryRun && { dryRun }),
    });
  }
  for (const subject of state.unsettled) {
    if (!subject.startsWith(`${tool}\n`)) continue;
    const running = writeOf(state, subject).value === 'running';
    history.push({ kind: 'write', state: running ? 'running' : 'unknown', ...describeWrite(state, subject) });
  }
  const foundEarlier = [...earlierIds(state, approval)].map((id) => state.approvals.get(id)?.context.found);
  const hasOldPreview = preview && foundEarlier.some((earlier) => earlier && earlier.began === found?.began);
  const calls = new Map(found?.reads.map(({ call }) => [readKey(call), call]));
  const checkedReads = [...calls.values()].map((call) => ({ tool: call.tool, args: copyOf(call.args) }));
  const alongside = callsAlongside(state, approval);
  const nearTwins = nearTwinsOf(state, approval);
  const gate = gateOf(state);
  const gateShut = isBehindGate(gate, approval.context) && !accepts(gate, gateEventFor(approval.context, state.at));
  return {
    ...summaryOf(approval),
    tool,
    scope: JSON.parse(scope),
    history,
    ...(dryRun && { dryRun }),
    ...(gateShut && { gateShut }),
    ...(preview && { preview: copyOf(preview) }),
    ...(hasOldPreview && { hasOldPreview }),
    ...(checkedReads.length > 0 && { checkedReads }),
    ...(nearTwins.length > 0 && { nearTwins }),
    ...(alongside.length > 0 && { alongside }),
    ...(amendment && {
      amendment: { by: amendment.by, scope: JSON.parse(amendment.scope), problem: amendment.problem },
    }),
    ...(amends && { amends: amends.id }),
    ...(rule && { rule: copyOf(rule) }),
    ...(referral && { referral: copyOf(referral) }),
  };
}

export const unknownWrites = (state: Conversation): UnknownWrite[] =>
  [...state.unsettled]
    .filter((subject) => writeOf(state, subject).value === 'unknown')
    .map((subject) => describeWrite(state, subject));

function describeWrite(state: Conversation, subject: string): UnknownWrite {
  const { id, startedAt, approval } = writeOf(state, subject).context;
  return { id, ...splitSubject(subject), startedAt: utc(startedAt), approval };
}
