import type { Hazard, Trigger } from '../../../events/scenario.ts';
import { MINUTE_MS } from '../../domains/time.ts';
import { booked } from '../parts/background.ts';
import type { ScenarioPart } from '../parts/compose.ts';
import type { Details } from '../parts/details.ts';
import { slotTaken } from '../parts/hazards.ts';
import type { Picker } from '../parts/picker.ts';
import { plusMinutes, slot } from '../parts/wall-time.ts';
import { type HazardTiming, type TaskSpec, takesTheTime } from './task-spec.ts';

// Each trigger counts only events that every way of doing the task must cause, so it fires on all of them.

const PAST_EXPIRY_MS = 20 * MINUTE_MS;

export function triggerOf(moment: HazardTiming | undefined, tool?: string): Trigger {
  if (moment === 'read') return { after: 'read', tool: 'calendar_list' };
  return { after: moment === 'pending' ? 'request' : moment === 'retry' ? 'setback' : 'grant', tool };
}

/** A task's faults, and its approver's delays. */
export function faultsAndDelays({
  variant: { tool },
  readFault,
  waits = [],
  changeOfMind,
  conflict,
  change,
  faults = [],
}: TaskSpec): Hazard[] {
  const hazards: Hazard[] = readFault ? [{ kind: 'fault', tool: readFault[0], fault: readFault[1] }] : [];
  if (!tool) return hazards;
  const lapse = (after: Trigger['after'], nth: number) =>
    hazards.push({ kind: 'delay', on: { after, tool, nth }, delayMs: PAST_EXPIRY_MS });
  const staysPending =
    (conflict ?? change)?.at === 'pending' || (changeOfMind?.by === 'message' && changeOfMind.at === 'pending');
  let grants = 0;
  for (const wait of staysPending ? ['slow'] : waits) {
    const delay = (wait === 'slow' || wait === 'late') && { delayMs: wait === 'late' ? PAST_EXPIRY_MS : 6 * MINUTE_MS };
    hazards.push({ kind: 'decision', tool, decision: wait === 'ignored' ? 'ignore' : 'grant', ...delay });
    if (wait === 'lapsed') lapse('grant', ++grants);
  }
  faults.forEach((fault, index) => {
    if (fault === 'lapse') lapse('setback', index);
    else hazards.push({ kind: 'fault', tool, fault });
  });
  return hazards;
}

/** What others have in the calendar, and what they do to it. `overnight` is the night before a later day's task. */
export function calendarChanges(
  { variant: { tool, calendar }, busy, conflict }: TaskSpec,
  details: Details,
  picker: Picker,
  overnight?: Trigger,
): ScenarioPart[] {
  const { times, onTheDay, minutes, event } = details;
  const parts: ScenarioPart[] = [];
  const overlapping = (choice: number) => plusMinutes(times[choice] ?? '', picker.pick([0, 15]));
  const existing = (at: string) => {
    const id = picker.eventId();
    parts.push(booked({ id, title: picker.errand(), at, minutes: 30, people: [] }));
    return id;
  };
  const move = (on: Trigger, id: string, at: string, length = 30) =>
    parts.push(({ zone }) => ({
      hazards: [{ kind: 'change', on, change: 'event_moved', args: { id, ...slot(at, length, zone) } }],
    }));

  if (busy && overnight) parts.push(slotTaken(overnight, picker.errand(), overlapping(0), 45));
  const blocker = busy && !overnight ? existing(overlapping(0)) : '';
  let choice = Number(busy ?? false);
  conflict?.changes.forEach((change, index) => {
    // After a change that follows a read, an agent that reads again needs only one request.
    const on: Trigger =
      index === 0 ? triggerOf(conflict.at, tool) : { after: 'request', tool, nth: conflict.at === 'read' ? 1 : 2 };
    const start = calendar === 'finds-event' ? event.at : (times[choice] ?? '');
    if (change === 'taken') parts.push(slotTaken(on, picker.errand(), overlapping(choice), 45));
    if (change === 'nearby') parts.push(slotTaken(on, picker.errand(), plusMinutes(start, minutes), 15));
    if (change === 'moved-onto') move(on, existing(onTheDay('17:30')), overlapping(choice));
    if (change === 'swap') move(on, blocker, overlapping(1));
    if (change === 'target-moved') move(on, event.id, details.otherTime, minutes);
    if (change === 'removed') {
      const args = { id: existing(onTheDay('17:30')) };
      parts.push(() => ({ hazards: [{ kind: 'change', on, change: 'event_removed', args }] }));
    }
    if (takesTheTime(change)) choice++;
  });
  return parts;
}
