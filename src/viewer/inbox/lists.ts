import { groupBy } from '../../../events/group.ts';
import type { Approver } from '../../guard/open-approver.ts';
import type { CallNames } from './sought-calls.ts';

export type Lists = Awaited<ReturnType<typeof listsOf>>;

/** What the approver lists as open, which is what `interlock approvals list` shows. Listing records what has lapsed. */
export async function listsOf(approver: Approver) {
  const approvals = [...(await approver.pending()), ...(await approver.granted())];
  const questions = await approver.gateQuestions();
  const unknown = await approver.unknown();
  const calls: (CallNames & { id: string; conversation: string })[] = [
    ...approvals.map((approval) => ({ ...approval, ids: [approval.id, approval.amends] })),
    ...questions.map((question) => ({ ...question, ids: [question.id] })),
    ...unknown.map((write) => ({ ...write, ids: [write.id, write.approval] })),
  ];
  return {
    approvals: new Map(approvals.map((approval) => [approval.id, approval])),
    questions: new Map(questions.map((question) => [question.id, question])),
    unknownWrites: new Set(unknown.map(({ id }) => id)),
    /** Everything that is open, by its conversation. */
    calls: groupBy(calls, ({ conversation }) => conversation),
    connectors: await approver.connectors(),
    damaged: await approver.damaged(),
  };
}
