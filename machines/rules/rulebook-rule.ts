import type { Event } from '../../events/event.ts';
import { conversationStream } from '../../events/streams.ts';
import type { Approval } from '../guard/approval.ts';
import { isRuleGrant } from '../guard/approval-rule.ts';
import { subjectOf } from '../guard/binding.ts';
import type { Known } from '../guard/known.ts';
import type { Obstacle, RequestAttempt, RuleOf, WriteAttempt } from '../guard/rule.ts';
import type { EventOf } from '../step.ts';
import { type JudgedWrite, judge } from './judge.ts';
import { rulesSetBy } from './restarts.ts';
import { hasRules, rulebookMachine, type rulebookSnapshotOf, THE_RULEBOOK } from './rulebook.ts';
import { denyingRule, grantEventOf, wholeBefore } from './verdict.ts';

type Code = 'rule_denied' | 'approval_expired' | 'approval_required';

export const judgedAttempt = ({ subject, at, call }: Pick<WriteAttempt, 'subject' | 'at' | 'call'>): JudgedWrite => ({
  subject,
  at,
  before: call.before,
  dryRunOf: call.dryRun && call.onCall && call,
});

export const judgedRequest = ({ binding, at, request }: Omit<RequestAttempt, 'id'>): JudgedWrite => ({
  subject: subjectOf(binding),
  at,
  before: wholeBefore(request.preview),
  dryRunOf: binding.dryRun && (request.canWait || request.maxPending !== undefined) ? binding : undefined,
});

/** The write that an approval is for. */
export const judgedApproval = ({ context }: Approval, at: number): JudgedWrite => ({
  subject: subjectOf(context),
  at,
  before: wholeBefore(context.preview),
});

/** Users' rules are decided when approval is asked for, and again with the intent. */
export const rulebookRule: RuleOf<typeof rulebookMachine, Code> = {
  machine: rulebookMachine,
  beforeRequest: {
    instance: (_, known) => (hasRules(known) ? THE_RULEBOOK : undefined),
    event: (attempt, known) => ({ type: 'ASK', opinions: judge(known, judgedRequest(attempt)).opinions }),
    refusal: (_, attempt, known) => denial(known, judgedRequest(attempt)) ?? NEEDS_A_PERSON,
  },
  beforeWrite: {
    // A rule's grant must not outlive the last of the rules either.
    instance: (attempt, known) => (hasRules(known) || isRuleGrant(known, attempt) ? THE_RULEBOOK : undefined),
    event: (attempt, known) => ({
      type: 'WRITE',
      opinions: judge(known, judgedAttempt(attempt)).opinions,
      // Whether a person has really granted it is for the rules of approvals and writes to say.
      grantedBy: !attempt.call.needsApproval ? 'nobody' : isRuleGrant(known, attempt) ? 'rule' : 'person',
    }),
    refusal(_, attempt, known) {
      const message = 'The rule that granted this call no longer allows it. Request approval again.';
      const withdrawal = { code: 'approval_expired', message, withdraws: attempt.approval } as const;
      return denial(known, judgedAttempt(attempt)) ?? (attempt.call.needsApproval ? withdrawal : NEEDS_A_PERSON);
    },
  },
  notices(event, known) {
    const sent = rulebookEventOf(event, known);
    return sent ? [{ instance: THE_RULEBOOK, event: sent, required: true }] : [];
  },
};

const NEEDS_A_PERSON: Obstacle<Code> = {
  code: 'approval_required',
  message: "One of the user's rules asks for approval of this call.",
};

function denial(known: Known, write: JudgedWrite): Obstacle<Code> | undefined {
  const rule = denyingRule(known, write);
  if (!rule) return undefined;
  const message = `The user's rule "${rule.name}" denies this call, so it was not made. Do not ask for it or try another way. Tell the user.`;
  return { code: 'rule_denied', message, rule };
}

function rulebookEventOf(event: Event, known: Known): EventOf<ReturnType<typeof rulebookSnapshotOf>> | undefined {
  const { type, data, at, stream } = event;
  if (type === 'approval.granted' && data.rule) {
    const approval = known.approvals.get(data.id);
    return approval && grantEventOf(known, judgedApproval(approval, at));
  }
  if (type === 'rules.reset' || (type === 'rules.suspended' && data.store))
    return { type: 'FOLLOW_STORE', store: data.store };
  if (type === 'rules.heard') return { type: 'FOLLOW_STORE', heard: data.seq };
  const given = rulesSetBy(event);
  if (!given) return undefined;
  const { store, ...set } = given;
  const prefix = conversationStream('');
  const connector = stream.startsWith(prefix) ? stream.slice(prefix.length) : '';
  return { type: 'SET', set: { ...set, setAt: at, connector, storeWide: !!store }, store };
}
