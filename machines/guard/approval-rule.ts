import type { Data, Event } from '../../events/event.ts';
import type { WriteCall } from '../../events/guard-events.ts';
import { canonical, type JsonObject, scopeText } from '../../events/json.ts';
import { memoOf } from '../../events/memo.ts';
import { clip, sentence } from '../../events/text.ts';
import { accepts, type EventOf } from '../step.ts';
import { type Approval, type ApprovalContext, approvalMachine } from './approval.ts';
import { bindingOf, closestOf, MOST_COMPARED, requestKey, subjectOf } from './binding.ts';
import type { Known } from './known.ts';
import type { Notice, Obstacle, RuleOf, WriteAttempt } from './rule.ts';

/** A write starts only under a granted approval for exactly that write. There is one instance for each approval. */
export const approvalRule: RuleOf<typeof approvalMachine, Code> = {
  machine: approvalMachine,
  beforeWrite: {
    instance: ({ approval }) => approval,
    event: ({ binding, call, at }) => ({ type: 'AUTHORISE', at, found: call.found, ...binding }),
    refusal(approval, { call, binding, at }, known) {
      const { id } = approval.context;
      const isOwn = requestKey(approval.context) === requestKey(binding);
      const found = call.found ?? { began: 0, reads: [] };
      if (isOwn && accepts(approval, { type: 'OUTDATE', at, found })) return { ...OUTDATED, outdates: id };
      return { ...obstacleOf(approval, call, known), lacksApproval: true };
    },
  },
  begins: ({ type, data, at }, known) =>
    type === 'approval.requested' ? { instance: data.id, input: approvalInput(data, at, known) } : undefined,
  notices: approvalNotices,
  lapses: (known, at) =>
    known.live
      .overdue((approval) => accepts(approval, { type: 'EXPIRE', at }))
      .map(({ context: { id } }) => ({ type: 'approval.expired', data: { id } })),
  isSettled: ({ status }) => status !== 'active',
};

/** What a request's approval begins with. */
export function approvalInput(request: Data<'approval.requested'>, at: number, known: Known): ApprovalContext {
  const { tool, schema, scope, dryRun } = bindingOf(request);
  const subject = subjectOf({ tool, scope });
  const previous = known.latest.get(subject);
  const { id, ttlMs, found, preview, referral } = request;
  const input = { tool, schema, scope, dryRun, id, ttlMs, since: at, previous, found, preview, referral };
  const original = request.amends === undefined ? undefined : known.approvals.get(request.amends)?.context;
  if (!original) return input;
  const isRepeat = (known.writes.get(subject)?.value ?? 'ready') !== 'ready';
  return { ...input, amends: { id: original.id, found: original.found, isRepeat } };
}

const DECISIONS = { 'approval.granted': 'GRANT', 'approval.rejected': 'REJECT', 'approval.revoked': 'REVOKE' } as const;

export function approvalNotices({ type, data, at, seq }: Event, known: Known): Notice<EventOf<Approval>>[] {
  switch (type) {
    case 'approval.granted':
    case 'approval.rejected':
    case 'approval.revoked': {
      const { id, by, reason } = data;
      const rule = type === 'approval.granted' ? data.rule : undefined;
      const sent = type === 'approval.granted' && data.carried ? 'CARRY_GRANT' : DECISIONS[type];
      return [{ instance: id, event: { type: sent, at, by, reason, rule }, required: true }];
    }
    case 'approval.amended': {
      const amendment = { by: data.by, reason: data.reason, scope: canonical(data.scope), seq };
      return [{ instance: data.id, event: { type: 'AMEND', at, amendment }, required: true }];
    }
    case 'approval.returned':
      return [{ instance: data.id, event: { type: 'RETURN', at, problem: data.message }, required: true }];
    case 'approval.requested':
      if (data.amends === undefined) return [];
      return [{ instance: data.amends, event: { type: 'REPLACE', at, scope: scopeText(data.scope) }, required: true }];
    case 'approval.expired': {
      const { id, withdrawn, restored } = data;
      return [{ instance: id, event: { type: 'EXPIRE', at, withdrawn, restored }, required: true }];
    }
    case 'approval.outdated':
      return [{ instance: data.id, event: { type: 'OUTDATE', at, found: data.found }, required: true }];
    case 'clock.jumped':
      return known.live
        .all()
        .map(({ context }) => ({ instance: context.id, event: { type: 'CLOCK_BACK', at, ...data } }));
    case 'write.rehearsed':
      if (data.approval === undefined) return [];
      return [{ instance: data.approval, event: { type: 'SPEND', at }, required: true }];
    case 'write.succeeded':
    case 'write.resolved': {
      if (type === 'write.resolved' && !data.applied) return [];
      // An approval that was requested while the write was unsettled is for that same write, so it is used up too.
      const open = known.live.of(known.subjects.get(data.id) ?? '');
      return open.map(({ context }) => ({ instance: context.id, event: { type: 'SPEND', at } }));
    }
    default:
      return [];
  }
}

/** Whether a write relies on a grant that a user's rule made for it. */
export function isRuleGrant(known: Known, { approval: id, binding }: WriteAttempt): boolean {
  const approval = known.approvals.get(id ?? '');
  return (
    approval?.value === 'granted' && !!approval.context.rule && requestKey(approval.context) === requestKey(binding)
  );
}

/** Each refused call is compared with the same few grants, so their scopes are parsed once. */
const parsedScopeOf = memoOf(({ context }: Approval): JsonObject => JSON.parse(context.scope));

/** Says how a call differs from the closest grant of its tool, if there is one. */
export function differenceText(known: Known, call: WriteCall): string | undefined {
  const closest = closestOf(known.live.newestGrants(call, MOST_COMPARED), parsedScopeOf, call.args);
  return closest && `This call differs from the approved one in: ${clip(closest.fields.join(', '), 200)}.`;
}

export function declinedObstacle({ value, context }: Approval): Obstacle<'approval_rejected' | 'approval_revoked'> {
  if (value === 'amended' || value === 'replaced')
    return { code: 'approval_rejected', message: 'The user changed this call, so it is not made as it was.' };
  const why = context.reason ? ` Reason: ${sentence(context.reason)}` : '';
  return value === 'rejected'
    ? {
        code: 'approval_rejected',
        message: `Approval for this call was rejected.${why} Do not ask for it again or try another way.`,
      }
    : { code: 'approval_revoked', message: `Approval for this call was revoked.${why} Do not go ahead with it.` };
}

export const OUTDATED: Obstacle<'approval_outdated'> = {
  code: 'approval_outdated',
  message:
    'What this call would change is no longer as it was when approval was requested, so the call was not made. Read it again, and look at what has changed. If the call is still right, it needs a new approval.',
};

type Code =
  | 'approval_pending'
  | 'approval_rejected'
  | 'approval_revoked'
  | 'approval_expired'
  | 'approval_outdated'
  | 'scope_mismatch';

function obstacleOf(approval: Approval, call: WriteCall, known: Known): Obstacle<Code> {
  switch (approval.value) {
    case 'pending':
      return {
        code: 'approval_pending',
        message: `Approval ${approval.context.id} is still pending. Wait for the decision, then make the same call again.`,
      };
    case 'amended':
    case 'replaced':
    case 'rejected':
    case 'revoked':
      return declinedObstacle(approval);
    case 'outdated':
      return OUTDATED;
    case 'expired':
      return {
        code: 'approval_expired',
        message: 'Approval for this call has expired. Request approval again for the same arguments.',
      };
    default:
      return {
        code: 'scope_mismatch',
        message: `${differenceText(known, call)} Use exactly the approved arguments, or request approval for these.`,
      };
  }
}
