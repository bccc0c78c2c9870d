import { digest } from '../../events/chain.ts';
import type { Fact } from '../../events/event.ts';
import type { ApprovalRequest, Finding, WriteCall } from '../../events/guard-events.ts';
import type { StoredPreview } from '../../events/preview.ts';
import type { DecidingRule } from '../../events/rule-events.ts';
import type { Approval } from '../../machines/guard/approval.ts';
import { isRuleGrant } from '../../machines/guard/approval-rule.ts';
import { type Binding, bindingOf, subjectOf } from '../../machines/guard/binding.ts';
import {
  questionsBeforeRequest,
  questionsBeforeWrite,
  type RefusedQuestion,
  refusedQuestions,
} from '../../machines/guard/questions.ts';
import { approvalFor } from '../../machines/guard/request.ts';
import type { WriteAttempt } from '../../machines/guard/rule.ts';
import { RULES } from '../../machines/guard/rules.ts';
import { writeOf } from '../../machines/guard/write-rule.ts';
import type { JudgedWrite } from '../../machines/rules/judge.ts';
import { judgedApproval, judgedAttempt, judgedRequest } from '../../machines/rules/rulebook-rule.ts';
import { denyingRule, grantingRule, referralOf, ruleThat } from '../../machines/rules/verdict.ts';
import { accepts } from '../../machines/step.ts';
import type { Conversation } from '../../snapshots/conversation.ts';

// Each function here asks the rules what may happen, and answers with the facts to record. None changes anything.

/** Ids and keys come from the nonce and the position of the next event, so a replay makes the same ones. */
const nextDigest = (state: Conversation, after = 0) => digest(`${state.nonce}:${state.seq + after + 1}`);

/**
 * A copy of a store has the nonce and the positions of its original, however it was made. So a key for a real service
 * also comes from the time and from the write itself, and no other write in any copy gets it.
 */
export const uniqueKey = (state: Conversation, subject: string, at: number): string =>
  digest(`${state.nonce}:${state.seq}:${at}:${subject}`).slice(0, 32);

/**
 * The facts for whatever has timed out. They are recorded before every other decision, so that an expired approval
 * stays expired even if the clock then goes back.
 */
export function decideLapses(state: Conversation, at: number): Fact[] {
  const facts: Fact[] = [];
  for (const rule of RULES) for (const fact of rule.lapses?.(state, at) ?? []) facts.push(fact);
  return facts;
}

type RequestDecision =
  | { fact: Fact<'approval.requested'>; granted?: Fact<'approval.granted'>; refused?: never }
  | { fact?: never; granted?: never; refused: RefusedQuestion };

/** The new request, with its grant if a user's rule gives one. Or else the safety rule that refuses it. */
export function decideRequest(state: Conversation, request: ApprovalRequest, at: number): RequestDecision {
  const id = `a_${nextDigest(state).slice(0, 16)}`;
  const attempt = { request, binding: bindingOf(request), id, at };
  const refusals = refusedQuestions(questionsBeforeRequest(state, attempt));
  const refused = refusals.find(({ obstacle }) => obstacle.code === 'rule_denied') ?? refusals[0];
  if (refused) return { refused };
  const write = judgedRequest(attempt);
  const granted = grantByRule(state, id, write);
  const referral = granted ? undefined : referralOf(state, write);
  return { fact: { type: 'approval.requested', data: { id, ...request, ...(referral && { referral }) } }, granted };
}

/** A new request for the call of an earlier one. It holds only for the state that the person was shown then. */
export function requestAgain(state: Conversation, earlier: Approval['context']): ApprovalRequest {
  const { tool, schema, scope, ttlMs, preview, found } = earlier;
  return { tool, schema, scope: JSON.parse(scope), ttlMs, preview, found, seen: found && state.seq };
}

/** The record of a request that a safety rule refused. */
export function refusedRequest(request: ApprovalRequest, { obstacle }: RefusedQuestion): Fact<'input.refused'> {
  const { code, message, rule } = obstacle;
  return { type: 'input.refused', data: { tool: request.tool, code, message, ...(rule && { rule, request }) } };
}

function grantByRule(state: Conversation, id: string, write: JudgedWrite): Fact<'approval.granted'> | undefined {
  const rule = grantingRule(state, write);
  return rule && { type: 'approval.granted', data: { id, by: `rule ${rule.name}`, rule } };
}

/** A user's rule may grant a request that is still pending, as when its limit has room again. */
export function decideLateGrant(state: Conversation, id: string, at: number): Fact<'approval.granted'> | undefined {
  const approval = state.approvals.get(id);
  if (!approval || !accepts(approval, { type: 'GRANT', at, by: '' })) return undefined;
  const dryRunOf = approval.context.dryRun && approval.context;
  return grantByRule(state, id, { ...judgedApproval(approval, at), dryRunOf });
}

/** A call that finds its own request still pending records nothing, so it has no `fact`. */
export type WriteDecision = {
  /** Comes before the intent: a user's rule grants the call's approval, which is first requested if need be. */
  granting?: Fact[];
  fact?: Fact<'write.started' | 'write.rehearsed' | 'write.refused' | 'approval.requested'>;
  /** Follows a refusal that has shown the call's approval to be outdated, or a rule's grant not to hold. */
  ended?: Fact<'approval.outdated' | 'approval.expired'>;
  refused?: RefusedQuestion;
};

/** What goes into a request that a call opens, and the key for a write that has none yet. */
type WriteTerms = { preview?: StoredPreview; fieldOrder?: string[]; ttlMs?: number; newKey?: string };

/**
 * A write starts if every rule accepts it. One that lacks only an approval also starts if a user's rule grants that.
 * Otherwise, under the on-call protocol, it opens a request.
 */
export function decideWrite(
  state: Conversation,
  call: WriteCall,
  at: number,
  { preview, fieldOrder, ttlMs = call.timeoutMs, newKey }: WriteTerms = {},
): WriteDecision {
  const attempt = attemptOf(state, call, at, newKey);
  const refusals = refusedQuestions(questionsBeforeWrite(state, attempt));
  const refuse = (refused: RefusedQuestion): WriteDecision => {
    const { code, outdates, withdraws, rule } = refused.obstacle;
    const ended: WriteDecision['ended'] = withdraws
      ? { type: 'approval.expired', data: { id: withdraws, withdrawn: true } }
      : decideOutdated(state, outdates, call.found, at)[0];
    return { fact: { type: 'write.refused', data: { call, code, ...(rule && { rule }) } }, refused, ended };
  };

  const [first] = refusals;
  const write = judgedAttempt(attempt);
  if (!first) return { fact: intentOf(attempt, isRuleGrant(state, attempt) && ruleThat('allow', state, write)) };
  const rule = grantingRule(state, write);
  if (!call.onCall && !rule && !denyingRule(state, write)) return refuse(first);

  // Nobody is asked to approve a write that another rule would stop.
  const other = refusals.find(({ obstacle }) => !obstacle.lacksApproval);
  if (other) return refuse(other);
  const { tool, schema, args: scope, dryRun, onCall, found } = call;
  // A rule's grant waits for nobody, so the bound on pending requests is not for it.
  const terms = rule ? { ttlMs } : onCall;
  if (!terms) return refuse(first);
  const request = { tool, schema, scope, dryRun, ...terms, fieldOrder, preview, found, seen: found && call.seen };
  const { fact, refused, granted: grantedNow } = decideRequest(state, request, at);
  const granted = rule && refused ? decideLateGrant(state, refused.obstacle.approval ?? '', at) : grantedNow;
  if (granted) {
    const granting = factsOf({ fact, granted });
    const next = { ...attemptOf(state, call, at, newKey, granting.length), approval: granted.data.id };
    return { granting, fact: intentOf(next, rule) };
  }
  if (fact) return { fact };
  return onCall && refused.obstacle.code === 'approval_pending' ? { refused } : refuse(refused);
}

/** The attempt that a call makes, if its event is recorded after this many others. */
function attemptOf(state: Conversation, call: WriteCall, at: number, newKey?: string, after = 0): WriteAttempt {
  const binding = bindingOf(call);
  const subject = subjectOf(binding);
  const write = writeOf(state, subject);
  const seed = nextDigest(state, after);
  const id = write.value === 'unknown' ? write.context.id : `w_${seed.slice(32, 48)}`;
  const key = write.context.key ?? newKey ?? seed.slice(0, 32);
  const approval = call.needsApproval ? approvalToAsk(state, call, binding) : undefined;
  return { call, binding, subject, at, seq: state.seq + after + 1, id, key, approval };
}

function intentOf({ call, id, key, approval }: WriteAttempt, rule?: DecidingRule | false): WriteDecision['fact'] {
  const decided = { approval, ...(rule && { rule }) };
  if (call.dryRun) return { type: 'write.rehearsed', data: { call, ...decided } };
  return { type: 'write.started', data: { call, id, key, ...decided } };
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
  return (own && own.value !== 'used' ? own : state.live.newestGrants(call, 1)[0])?.context.id;
}

export type WriteOutcome = Fact<'write.succeeded' | 'write.failed' | 'write.lost'>;
const OUTCOMES = { 'write.succeeded': 'SUCCEED', 'write.failed': 'FAIL', 'write.lost': 'LOSE' } as const;

/** An outcome that changes nothing, such as a second success under one key, is not recorded. */
export function decideOutcome(state: Conversation, outcome: WriteOutcome): Fact[] {
  const write = writeOf(state, state.subjects.get(outcome.data.id) ?? '');
  return accepts(write, { type: OUTCOMES[outcome.type], attempt: outcome.data.attempt }) ? [outcome] : [];
}

type Decided = { granting?: Fact[]; fact?: Fact; granted?: Fact; ended?: Fact };

/** What a decision records, as a list. */
export const factsOf = ({ granting = [], fact, granted, ended }: Decided): Fact[] =>
  [...granting, fact, granted, ended].filter((each) => each !== undefined);
