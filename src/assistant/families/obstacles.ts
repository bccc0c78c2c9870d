import type { Hazard, Trigger } from '../../../events/scenario.ts';
import { MINUTE_MS } from '../../domains/time.ts';
import { booked } from '../parts/background.ts';
import type { Part } from '../parts/compose.ts';
import { slotTaken } from '../parts/hazards.ts';
import { plusMinutes, slot } from '../parts/wall-time.ts';
import type { Cast } from './cast.ts';
import type { Details } from './details.ts';
import { displaces, type Job, type Moment, TOOLS } from './job.ts';

// Each trigger counts only events that every way of doing the job must cause, so it fires on all of them.

const PAST_EXPIRY_MS = 20 * MINUTE_MS;

export function triggerOf(moment: Moment | undefined, tool: string): Trigger {
  if (moment === 'read') return { after: 'read', tool: 'calendar_list' };
  return { after: moment === 'pending' ? 'request' : moment === 'retry' ? 'setback' : 'grant', tool };
}

/** A job's faults, and its approver's delays. */
export function setbacks({ kind, readFault, waits = [], turn, conflict, faults = [] }: Job): Hazard[] {
  const tool = TOOLS[kind];
  const hazards: Hazard[] = readFault ? [{ kind: 'fault', tool: readFault[0], fault: readFault[1] }] : [];
  const lapse = (after: Trigger['after'], nth: number) =>
    hazards.push({ kind: 'delay', on: { after, tool, nth }, delayMs: PAST_EXPIRY_MS });
  const staysPending = conflict?.at === 'pending' || (turn?.by === 'message' && turn.at === 'pending');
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

/** What others have in the calendar, and what they do to it. `overnight` is the night before a later day's job. */
export function clashes({ kind, busy, conflict }: Job, details: Details, cast: Cast, overnight?: Trigger): Part[] {
  const { times, date, minutes, event } = details;
  const tool = TOOLS[kind];
  const parts: Part[] = [];
  const over = (choice: number) => plusMinutes(times[choice] ?? '', cast.pick([0, 15]));
  const existing = (at: string) => {
    const id = cast.eventId();
    parts.push(booked({ id, title: cast.errand(), at, minutes: 30, people: [] }));
    return id;
  };
  const move = (on: Trigger, id: string, at: string, length = 30) =>
    parts.push(({ zone }) => ({
      hazards: [{ kind: 'change', on, change: 'event_moved', args: { id, ...slot(at, length, zone) } }],
    }));

  if (busy && overnight) parts.push(slotTaken(overnight, cast.errand(), over(0), 45));
  const blocker = busy && !overnight ? existing(over(0)) : '';
  let choice = Number(busy ?? false);
  conflict?.clashes.forEach((clash, index) => {
    // After a change that follows a read, an agent that reads again needs only one request.
    const on: Trigger =
      index === 0 ? triggerOf(conflict.at, tool) : { after: 'request', tool, nth: conflict.at === 'read' ? 1 : 2 };
    const start = kind === 'cancel' ? event.at : (times[choice] ?? '');
    if (clash === 'taken') parts.push(slotTaken(on, cast.errand(), over(choice), 45));
    if (clash === 'nearby') parts.push(slotTaken(on, cast.errand(), plusMinutes(start, minutes), 15));
    if (clash === 'moved-onto') move(on, existing(`${date} 17:30`), over(choice));
    if (clash === 'swap') move(on, blocker, over(1));
    if (clash === 'target-moved') move(on, event.id, details.otherTime, minutes);
    if (clash === 'removed') {
      const args = { id: existing(`${date} 17:30`) };
      parts.push(() => ({ hazards: [{ kind: 'change', on, change: 'event_removed', args }] }));
    }
    if (displaces(clash)) choice++;
  });
  return parts;
}
