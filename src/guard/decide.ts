import { digest } from '../../events/chain.ts';
import type { Fact } from '../../events/event.ts';
import type { ApprovalRequest, Finding, WriteCall } from '../../events/guard-events.ts';
import type { StoredPreview } from '../../events/preview.ts';
import type { Approval } from '../../machines/guard/approval.ts';
import { grantsOfTool } from '../../machines/guard/approval-rule.ts';
import { type Binding, bindingOf, subjectOf } from '../../machines/guard/binding.ts';
import {
  questionsBeforeRequest,
  questionsBeforeWrite,
  type RefusedQuestion,
  refusedQuestions,
} from '../../machines/guard/questions.ts';
import { approvalFor } from '../../machines/guard/request.ts';
import { RULES } from '../../machines/guard/rules.ts';
import { writeOf } from '../../machines/guard/write-rule.ts';
import { accepts } from '../../machines/step.ts';
import type { Conversation } from '../../snapshots/conversation.ts';

// Each function here asks the rules what may happen, and answers with the facts to record. None changes anything.

/** Ids and keys come from the nonce and the position of the next event, so a replay makes the same ones. */
const nextDigest = (state: Conversation) => digest(`${state.nonce}:${state.seq + 1}`);

/**
 * The facts for whatever has timed out. They are recorded before every other decision, so that an expired approval
 * stays expired even if the clock then goes back.
 */
export function decideLapses(state: Conversation, at: number): Fact[] {
  const facts: Fact[] = [];
  for (const rule of RULES) for (const fact of rule.lapses?.(state, at) ?? []) facts.push(fact);
  return facts;
}

/** The new request, or the rule that refuses it. */
export function decideRequest(
  state: Conversation,
  request: ApprovalRequest,
  at: number,
): { fact: Fact<'approval.requested'>; refused?: never } | { fact?: never; refused: RefusedQuestion } {
  const id = `a_${nextDigest(state).slice(0, 16)}`;
  const [refused] = refusedQuestions(questionsBeforeRequest(state, { request, binding: bindingOf(request), id, at }));
  return refused ? { refused } : { fact: { type: 'approval.requested', data: { id, ...request } } };
}

/** A call that finds its own request still pending records nothing, so it has no `fact`. */
export type WriteDecision = {
  /** Follows a refusal that has shown the call's approval to be outdated. */
  outdated?: Fact<'approval.outdated'>;
  fact?: Fact<'write.started' | 'write.rehearsed' | 'write.refused' | 'approval.requested'>;
  refused?: RefusedQuestion;
};

/**
 * A write starts if every rule accepts it. Under the on-call protocol, a write that lacks only an approval opens a
 * request instead, with this `preview`.
 */
export function decideWrite(state: Conversation, call: WriteCall, at: number, preview?: StoredPreview): WriteDecision {
  const binding = bindingOf(call);
  const subject = subjectOf(binding);
  const write = writeOf(state, subject);
  const seed = nextDigest(state);
  const id = write.value === 'unknown' ? write.context.id : `w_${seed.slice(32, 48)}`;
  const key = write.context.key ?? seed.slice(0, 32);
  const approval = call.needsApproval ? approvalToAsk(state, call, binding) : undefined;

  const attempt = { call, binding, subject, at, seq: state.seq + 1, id, key, approval };
  const refusals = refusedQuestions(questionsBeforeWrite(state, attempt));
  const refuse = (refused: RefusedQuestion): WriteDecision => {
    const { code, outdates } = refused.obstacle;
    const [outdated] = decideOutdated(state, outdates, call.found, at);
    return { fact: { type: 'write.refused', data: { call, code } }, refused, outdated };
  };

  const [first] = refusals;
  if (!first && call.dryRun) return { fact: { type: 'write.rehearsed', data: { call, approval } } };
  if (!first) return { fact: { type: 'write.started', data: { call, id, key, approval } } };
  if (!call.onCall) return refuse(first);

  // Nobody is asked to approve a write that another rule would stop.
  const other = refusals.find(({ obstacle }) => !obstacle.lacksApproval);
  if (other) return refuse(other);
  const { tool, schema, args: scope, dryRun, onCall, found } = call;
  const request = { tool, schema, scope, dryRun, ...onCall, preview, found, seen: found && call.seen };
  const { fact, refused } = decideRequest(state, request, at);
  if (fact) return { fact };
  return refused.obstacle.code === 'approval_pending' ? { refused } : refuse(refused);
}

/** The fact that ends an open approval, if what was found differs from what its approver is shown. */
export function decideOutdated(
  state: Conversation,
  id: string | undefined,
  found: Finding | undefined,
  at: number,
): Fact<'approval.outdated'>[] {
  const approval = state.approvals.get(id ?? '');
  if (!approval || !found || !accepts(approval, { type: 'OUTDATE', at, found })) return [];
  return [{ type: 'approval.outdated', data: { id: approval.context.id, found } }];
}

/** The pending or granted approval for exactly this binding. */
export function openApprovalFor(state: Conversation, binding: Binding): Approval['context'] | undefined {
  const approval = state.approvals.get(approvalFor(state, binding) ?? '');
  return approval?.status === 'active' ? approval.context : undefined;
}

/**
 * The approval to check a call against. It is the approval for exactly this call, unless there is none or it is used
 * up. Then it is the newest grant for the same tool. The approval's machine decides whether it covers the call.
 */
function approvalToAsk(state: Conversation, call: WriteCall, binding: Binding): string | undefined {
  const own = state.approvals.get(approvalFor(state, binding) ?? '');
  return (own && own.value !== 'used' ? own : grantsOfTool(state, call).at(-1))?.context.id;
}

export type WriteOutcome = Fact<'write.succeeded' | 'write.failed' | 'write.lost'>;
const OUTCOMES = { 'write.succeeded': 'SUCCEED', 'write.failed': 'FAIL', 'write.lost': 'LOSE' } as const;

/** An outcome that changes nothing, such as a second success under one key, is not recorded. */
export function decideOutcome(state: Conversation, outcome: WriteOutcome): Fact[] {
  const write = writeOf(state, state.subjects.get(outcome.data.id) ?? '');
  return accepts(write, { type: OUTCOMES[outcome.type], attempt: outcome.data.attempt }) ? [outcome] : [];
}

/** What a decision records, as a list. */
export const factsOf = ({ fact, outdated }: { fact?: Fact; outdated?: Fact }): Fact[] =>
  [fact, outdated].filter((each) => each !== undefined);
