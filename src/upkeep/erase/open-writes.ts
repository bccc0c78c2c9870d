import type { Event } from '../../../events/event.ts';
import { bindingOf, subjectOf } from '../../../machines/guard/binding.ts';
import { gateOf } from '../../../machines/guard/gate.ts';
import type { Known } from '../../../machines/guard/known.ts';
import { writeOf } from '../../../machines/guard/write-rule.ts';
import { Obstacle } from './selection.ts';

/** The ids of the approval and the write that an event is about. */
export function idsIn({ data }: Event): string[] {
  return ['id' in data && data.id, 'approval' in data && data.approval].filter((id) => typeof id === 'string');
}

/** The tool and scope of the write that an event is about. `known` is the state before the event. */
export function subjectIn(event: Event, known: Known): string | undefined {
  const { type, data } = event;
  if (type === 'approval.requested') return subjectOf(bindingOf(data));
  if (type === 'input.refused') return data.request && subjectOf(bindingOf(data.request));
  if (type === 'write.started' || type === 'write.rehearsed' || type === 'write.refused')
    return subjectOf(bindingOf(data.call));
  const [id = ''] = idsIn(event);
  const approval = known.approvals.get(id);
  return approval ? subjectOf(approval.context) : known.subjects.get(id);
}

export const openSubjects = (known: Known): string[] => [
  ...known.live.all().map(({ context }) => subjectOf(context)),
  ...known.unsettled,
];

/** Whatever may still lead to a write, with what a person can do to end it. */
function openWrites(known: Known): { id: string; isRunning?: boolean; problem: string }[] {
  const approvals = known.live.all().map(({ value, context: { id } }) => ({
    id,
    problem: `approval ${id} is ${value}. Run "interlock approvals ${value === 'pending' ? 'reject' : 'revoke'} ${id}" first`,
  }));
  const writes = [...known.unsettled].map((subject) => {
    const { value, context } = writeOf(known, subject);
    const { id } = context;
    if (value !== 'unknown')
      return { id, isRunning: true, problem: `write ${id} is running. Try again once it has ended` };
    return { id, problem: `write ${id} may have landed. Run "interlock approvals resolve ${id}" first` };
  });
  const waiting = gateOf(known).context.awaited.map(({ approval: id, tool }) => ({
    id,
    problem: `a call waits to hear whether ${tool} goes live. Answer that in "interlock approvals watch" first`,
  }));
  return [...approvals, ...writes, ...waiting];
}

export const openIds = (known: Known): string[] => openWrites(known).map(({ id }) => id);

const MAX_NAMED = 10;

/** A running write stands in the way even if it loses nothing, since its process could not record how it ends. */
export function refuseOpenWrites(known: Known, isTouched: (id: string) => boolean): void {
  const problems = openWrites(known).flatMap(({ id, isRunning, problem }) =>
    isRunning || isTouched(id) ? problem : [],
  );
  if (problems.length === 0) return;
  const more = problems.length > MAX_NAMED ? [`There are ${problems.length - MAX_NAMED} more`] : [];
  throw new Obstacle([...problems.slice(0, MAX_NAMED), ...more].join('; '));
}
