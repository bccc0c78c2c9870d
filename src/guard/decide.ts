import { digest } from '../../events/chain.ts';
import type { Fact } from '../../events/event.ts';
import type { ApprovalRequest, WriteCall } from '../../events/guard-events.ts';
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
  fact?: Fact<'write.started' | 'write.rehearsed' | 'write.refused' | 'approval.requested'>;
  refused?: RefusedQuestion;
};

/**
 * A write starts if every rule accepts it. Under the on-call protocol, a write that lacks only an approval opens a
 * request instead.
 */
export function decideWrite(state: Conversation, call: WriteCall, at: number): WriteDecision {
  const binding = bindingOf(call);
  const subject = subjectOf(binding);
  const write = writeOf(state, subject);
  const seed = nextDigest(state);
  const id = write.value === 'unknown' ? write.context.id : `w_${seed.slice(32, 48)}`;
  const key = write.context.key ?? seed.slice(0, 32);
  const approval = call.needsApproval ? approvalToAsk(state, call, binding) : undefined;

  const attempt = { call, binding, subject, at, seq: state.seq + 1, id, key, approval };
  const refusals = refusedQuestions(questionsBeforeWrite(state, attempt));
  const refuse = (refused: RefusedQuestion): WriteDecision => ({
    fact: { type: 'write.refused', data: { call, code: refused.obstacle.code } },
    refused,
  });

  const [first] = refusals;
  if (!first && call.dryRun) return { fact: { type: 'write.rehearsed', data: { call, approval } } };
  if (!first) return { fact: { type: 'write.started', data: { call, id, key, approval } } };
  if (!call.onCall) return refuse(first);

  // Nobody is asked to approve a write that another rule would stop.
  const other = refusals.find(({ obstacle }) => !obstacle.lacksApproval);
  if (other) return refuse(other);
  const { tool, schema, args: scope, dryRun, onCall } = call;
  const request = { tool, schema, scope, ttlMs: onCall.ttlMs, dryRun, maxPending: onCall.maxPending };
  const { fact, refused } = decideRequest(state, request, at);
  if (fact) return { fact };
  return refused.obstacle.code === 'approval_pending' ? { refused } : refuse(refused);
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
export const factsOf = ({ fact }: { fact?: Fact }): Fact[] => (fact ? [fact] : []);
