import type { Event } from '../../events/event.ts';
import { accepts, type EventOf } from '../step.ts';
import { isRuleGrant } from './approval-rule.ts';
import { bindingOf, subjectOf } from './binding.ts';
import { instanceOf, type Known } from './known.ts';
import type { Notice, Obstacle, RuleOf, WriteAttempt } from './rule.ts';
import { type StartEvent, type Write, writeMachine } from './write.ts';

export const writeOf = (known: Known, subject: string): Write => instanceOf(known, writeMachine, subject);

/** A write lands at most once, and one that may have landed is not repeated. There is one instance for each subject. */
export const writeRule: RuleOf<
  typeof writeMachine,
  'approval_required' | 'already_done' | 'outcome_unknown' | 'in_progress'
> = {
  machine: writeMachine,
  beforeWrite: {
    instance: ({ subject }) => subject,
    event: (attempt, known) => startOf(attempt, isRuleGrant(known, attempt) || undefined),
    refusal(write, attempt) {
      const { tool } = attempt.call;
      if (accepts(write, { ...startOf(attempt), approval: 'any' })) {
        const message = `${tool} needs approval. Request approval for exactly these arguments, then call it again.`;
        return { code: 'approval_required', message, lacksApproval: true };
      }
      if (write.value === 'done') return doneObstacle(tool, write);
      if (write.value === 'unknown') {
        const message = `An earlier ${tool} call with these arguments may have landed, and repeating it is not safe. Do not reword it. Tell the user, who must check.`;
        return { code: 'outcome_unknown', message };
      }
      const message = `This ${tool} call is already running and may have landed. Wait, then make the same call again.`;
      return { code: 'in_progress', message };
    },
  },
  notices: writeNotices,
  lapses(known, at) {
    // This runs before every decision, so it goes through the unknown writes only if there is something to record.
    const isOverdue = (subject: string) => accepts(writeOf(known, subject), { type: 'LAPSE', at });
    if (known.running.size === 0 || ![...known.running].some(isOverdue)) return [];
    return [...known.unsettled]
      .filter(isOverdue)
      .map((subject) => ({ type: 'write.lapsed', data: { id: writeOf(known, subject).context.id } }));
  },
  isSettled: ({ value }) => value === 'ready' || value === 'done',
};

export const doneObstacle = (tool: string, { context }: Write): Obstacle<'already_done'> => ({
  code: 'already_done',
  message: `This ${tool} call has already succeeded, and was not repeated. Move on.`,
  value: structuredClone(context.value),
});

function startOf({ call, at, seq, id, key, approval }: WriteAttempt, byRule?: true): StartEvent {
  const { keyed, timeoutMs, needsApproval, overtaken, doneForMs, found } = call;
  return {
    type: 'START',
    at,
    attempt: seq,
    id,
    key,
    keyed,
    timeoutMs,
    needsApproval,
    overtaken,
    doneForMs,
    found,
    approval,
    byRule,
  };
}

function writeNotices({ type, data, at, seq }: Event, known: Known): Notice<EventOf<Write>>[] {
  const toWrite = (id: string, event: EventOf<Write>): Notice<EventOf<Write>>[] => [
    { instance: known.subjects.get(id) ?? '', event, required: true },
  ];
  switch (type) {
    case 'approval.requested':
      return [{ instance: subjectOf(bindingOf(data)), event: { type: 'ASK_AGAIN' } }];
    case 'write.succeeded':
      return toWrite(data.id, { type: 'SUCCEED', attempt: data.attempt, at, value: data.value });
    case 'write.observed': {
      const subject = known.subjects.get(data.id) ?? '';
      // The same write may have been made again meanwhile, under another id.
      if (data.left === undefined || writeOf(known, subject).context.id !== data.id) return [];
      return [{ instance: subject, event: { type: 'OBSERVE', digest: data.left, seq } }];
    }
    case 'write.failed':
      return toWrite(data.id, { type: 'FAIL', attempt: data.attempt });
    case 'write.lost':
      return toWrite(data.id, { type: 'LOSE', attempt: data.attempt });
    case 'write.lapsed':
      return toWrite(data.id, { type: 'LAPSE', at });
    case 'write.resolved':
      return toWrite(data.id, { type: data.applied ? 'RESOLVE_APPLIED' : 'RESOLVE_NOT_APPLIED', id: data.id, at });
    default:
      return [];
  }
}
