import type { JsonObject } from '../events/json.ts';
import { utc } from '../events/time.ts';
import type { Approval, ApprovalState } from '../machines/guard/approval.ts';
import { type Conversation, DRY_RUN, splitSubject, writeOf } from './conversation.ts';

export type ApprovalSummary = { id: string; state: ApprovalState; expiresAt: string; reason?: string };
export type UnknownWrite = { id: string; tool: string; scope: JsonObject; startedAt: string; approval?: string };

/** An earlier approval of the same scope, or a write of the same tool that may have landed. */
export type Precedent =
  | { kind: 'approval'; id: string; state: ApprovalState; at: string; by?: string; reason?: string; dryRun?: true }
  | ({ kind: 'write'; state: 'unknown' | 'running' } & UnknownWrite);

export type ApprovalView = ApprovalSummary & { tool: string; scope: JsonObject; history: Precedent[]; dryRun?: true };

const isDry = ({ context }: Approval) => context.schema.endsWith(DRY_RUN);

const MAX_EARLIER = 20;

export function summaryOf({ value, context: { id, since, ttlMs, reason } }: Approval): ApprovalSummary {
  return { id, state: value, expiresAt: utc(since + ttlMs), ...(reason !== undefined && { reason }) };
}

/** What the approver sees. A reworded retry is a new scope, so every open write of the tool is shown. */
export function viewOf(state: Conversation, approval: Approval): ApprovalView {
  const { tool, scope } = approval.context;
  const history: Precedent[] = [];
  for (let id = approval.context.previous; id !== undefined && history.length < MAX_EARLIER; ) {
    const earlier = state.approvals.get(id);
    if (!earlier) break;
    const { since, by, reason, previous } = earlier.context;
    history.unshift({
      kind: 'approval',
      id,
      state: earlier.value,
      at: utc(since),
      by,
      reason,
      ...(isDry(earlier) && { dryRun: true }),
    });
    id = previous;
  }
  for (const subject of state.unsettled) {
    if (!subject.startsWith(`${tool}\n`)) continue;
    const running = writeOf(state, subject).value === 'running';
    history.push({ kind: 'write', state: running ? 'running' : 'unknown', ...describeWrite(state, subject) });
  }
  return { ...summaryOf(approval), tool, scope: JSON.parse(scope), history, ...(isDry(approval) && { dryRun: true }) };
}

export const unknownWrites = (state: Conversation): UnknownWrite[] =>
  [...state.unsettled]
    .filter((subject) => writeOf(state, subject).value === 'unknown')
    .map((subject) => describeWrite(state, subject));

function describeWrite(state: Conversation, subject: string): UnknownWrite {
  const { id, startedAt, approval } = writeOf(state, subject).context;
  return { id, ...splitSubject(subject), startedAt: utc(startedAt), approval };
}
