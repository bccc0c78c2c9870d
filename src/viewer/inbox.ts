import { z } from 'zod';
import type { DecisionResult } from '../guard/decision.ts';
import type { Approver } from '../guard/open-approver.ts';
import { earlierLines } from '../reports/earlier.ts';
import { gateQuestionTexts } from '../reports/gate-question.ts';
import type { Line } from '../reports/lines.ts';
import { previewOf } from '../reports/preview.ts';
import { referralLines } from '../reports/referral.ts';
import { type ScopeField, scopeFields, when } from '../reports/scope.ts';

/** The person who decides, and the approver that the command line uses too. */
export type InboxApprover = { approver: Approver; by: string };

export type InboxItem = {
  id: string;
  tool: string;
  conversation: string;
  state: string;
  fields: ScopeField[];
  /** What will change, what is checked and what happened before, in the terminal's words. */
  details?: string;
  /** The rule that granted it, or why none did and which addresses are new. */
  rules?: Line[];
  /** When an approval lapses, or when a write began. */
  time: string;
  expiresAt?: number;
  dryRun?: true;
  /** For the question whether a tool goes live: its words, and whether a yes also grants the call in `fields`. */
  question?: { texts: string[]; sends: boolean };
};

export type Inbox = Awaited<ReturnType<typeof inboxOf>>;

export async function inboxOf({ approver, by }: InboxApprover) {
  const approvals = [...(await approver.pending()), ...(await approver.granted())].map((approval): InboxItem => {
    const { id, tool, conversation, state, dryRun, scope, expiresAt } = approval;
    return {
      // An edit is a grant that has yet to be checked, and can be revoked like one.
      ...{ id, tool, conversation, state: state === 'amended' ? 'granted' : state, dryRun },
      fields: scopeFields(scope),
      details: [...previewOf(approval).lines, ...earlierLines(approval)].map(({ text }) => text).join('\n'),
      rules: referralLines(approval),
      time: when(expiresAt),
      expiresAt: Date.parse(expiresAt),
    };
  });
  const writes = (await approver.unknown()).map(
    ({ scope, startedAt, ...write }): InboxItem => ({
      ...write,
      state: 'unknown',
      fields: scopeFields(scope),
      time: when(startedAt),
    }),
  );
  const questions = (await approver.gateQuestions()).map((question): InboxItem => {
    const { id, tool, conversation, state, waitingCall } = question;
    const item = { id, tool, conversation, fields: [], time: '' };
    if (state === 'checking') return { ...item, state };
    const asked = { texts: gateQuestionTexts(question), sends: waitingCall !== undefined };
    return { ...item, state: 'question', fields: waitingCall ? scopeFields(waitingCall) : [], question: asked };
  });
  return {
    by,
    items: [...writes, ...questions, ...approvals].sort(
      (a, b) => Number(a.state === 'granted') - Number(b.state === 'granted'),
    ),
    damaged: await approver.damaged(),
  };
}

export const choice = z.strictObject({
  verb: z.enum(['grant', 'reject', 'revoke', 'applied', 'not-applied', 'go-live', 'stay']),
  id: z.string(),
  reason: z.string().optional(),
  /** Only for `go-live`. */
  forMs: z.number().optional(),
  send: z.boolean().optional(),
});
export type InboxChoice = z.infer<typeof choice>;

export async function decide(
  { approver, by }: InboxApprover,
  { verb, id, reason, forMs = 0, send }: InboxChoice,
): Promise<DecisionResult> {
  if (verb === 'go-live') return approver.goLive(id, { by, forMs, send });
  if (verb === 'stay') return approver.stayInDryRun(id, { by });
  if (verb === 'grant') await approver.stayForQuestion(id);
  return verb === 'applied' || verb === 'not-applied'
    ? approver.resolve(id, { by, reason, applied: verb === 'applied' })
    : approver[verb](id, { by, reason });
}
