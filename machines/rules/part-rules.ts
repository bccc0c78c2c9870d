import type { Event } from '../../events/event.ts';
import { bindingOf, subjectOf } from '../guard/binding.ts';
import { instanceOf, type Known } from '../guard/known.ts';
import type { Notice, RuleOf } from '../guard/rule.ts';
import { writeOf } from '../guard/write-rule.ts';
import { activityOf, movedBy, triggeredBy } from './activity.ts';
import { type AfterEvent, afterMachine } from './after.ts';
import { type CustomEvent, customMachine } from './custom.ts';
import { type Judgement, judge } from './judge.ts';
import { type LimitEvent, limitMachine } from './limit.ts';
import { restartsBy } from './restarts.ts';
import { hasRules, rulebookOf } from './rulebook.ts';
import { NO_SHARES } from './shares.ts';
import { firstStateOf } from './user-machine.ts';

// How the log steps the parts of users' rules that remember something. An instance's key is the name of its rule.
// None of them refuses anything itself: judge.ts asks them, and the rulebook weighs their answers.

function judgementOf({ type, data, at }: Event, known: Known): Judgement | undefined {
  if (type !== 'write.started' || !hasRules(known)) return undefined;
  return judge(known, { subject: subjectOf(bindingOf(data.call)), at, before: data.call.before });
}

/** Whether another connector did this before the instance began. */
const isTooEarly = (event: Event, { since }: { since: number }) =>
  event.type === 'rules.heard' && event.data.seq <= since;

export const limitRule: RuleOf<typeof limitMachine, never> = {
  machine: limitMachine,
  notices(event, known) {
    const notices = restartsBy(event, known, 'limit').map(({ name, from }): Notice<LimitEvent> => {
      const shares = from === undefined ? NO_SHARES : instanceOf(known, limitMachine, from).context;
      return { instance: name, event: { type: 'RESTART', shares } };
    });
    if (event.type === 'write.started') {
      for (const [instance, { claim, fits }] of judgementOf(event, known)?.claims ?? [])
        notices.push({ instance, event: { type: fits ? 'WRITE' : 'EXCEED', claim, id: event.data.id } });
    }
    const moved = hasRules(known) && shareMovedBy(event, known);
    if (!moved) return notices;
    return rulebookOf(known).rules.flatMap(({ name, limit }) => (limit ? { instance: name, event: moved } : []));
  },
};

function shareMovedBy({ type, data }: Event, known: Known): LimitEvent | undefined {
  if (type === 'write.resolved') return data.applied ? undefined : { type: 'GIVE_BACK', id: data.id };
  if (type !== 'write.failed' && type !== 'write.succeeded') return undefined;
  const { value, context } = writeOf(known, known.subjects.get(data.id) ?? '');
  // The failure of a retry says nothing about the attempt before it.
  if (type === 'write.failed') return value === 'retrying' ? undefined : { type: 'GIVE_BACK', id: data.id };
  return value === 'ready' || context.id !== data.id ? { type: 'TAKE_AGAIN', id: data.id } : undefined;
}

export const afterRule: RuleOf<typeof afterMachine, never> = {
  machine: afterMachine,
  notices(event, known) {
    const notices: Notice<AfterEvent>[] = [];
    const contextOf = (name: string) => instanceOf(known, afterMachine, name).context;
    for (const { name: instance, from, since, keepsSince } of restartsBy(event, known, 'after')) {
      const taken = from === undefined ? undefined : contextOf(from);
      notices.push({ instance, event: { type: 'RESTART', since: taken && keepsSince ? taken.since : since } });
      if (taken?.triggeredAt !== undefined)
        notices.push({ instance, event: { type: 'TRIGGER', at: taken.triggeredAt } });
    }
    const activity = activityOf(event, event.at, known);
    if (!activity) return notices;
    for (const [instance, sent] of judgementOf(event, known)?.triggers ?? []) notices.push({ instance, event: sent });
    for (const { name } of triggeredBy(activity, known)) {
      if (isTooEarly(event, contextOf(name))) continue;
      notices.push({ instance: name, event: { type: 'TRIGGER', at: activity.at } });
    }
    return notices;
  },
};

export const customRule: RuleOf<typeof customMachine, never> = {
  machine: customMachine,
  notices(event, known) {
    const contextOf = (name: string) => instanceOf(known, customMachine, name).context;
    const notices = restartsBy(event, known, 'machine').map(
      ({ name, rule, from, since, keepsSince }): Notice<CustomEvent> => {
        const taken = from === undefined ? undefined : contextOf(from);
        const states = taken?.states ?? (rule?.machine ? [firstStateOf(rule.machine)] : []);
        return { instance: name, event: { type: 'RESTART', states, since: taken && keepsSince ? taken.since : since } };
      },
    );
    const activity = activityOf(event, event.at, known);
    if (!activity) return notices;
    const judged = judgementOf(event, known)?.moves;
    for (const [{ name }, move] of movedBy(activity, known, judged)) {
      if (isTooEarly(event, contextOf(name))) continue;
      notices.push({ instance: name, event: { type: judged?.get(name)?.taken ? 'WRITE' : 'FOLLOW', move } });
    }
    return notices;
  },
};
