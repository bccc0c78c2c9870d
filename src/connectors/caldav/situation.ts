import type { CalendarWrite } from '../../domains/calendar-edit.ts';
import { type Interval, sameInterval } from '../../domains/time.ts';
import { occurrencesDuring } from './agenda.ts';
import type { Collection, Resource } from './collection.ts';
import { matches } from './edits.ts';
import { type Occurrence, occurrenceWith, resourceOf } from './occurrences.ts';
import type { Watch } from './watch.ts';

/** The calendar as a write finds it. */
export type Situation = {
  /** The event to change, and its file. For a create, the very same event if that is booked already. */
  found?: Occurrence;
  resource?: Resource;
  /** The events that are in the way. */
  conflicts: Occurrence[];
};

export function calendarReader(collection: Collection, watch: Watch, zone: string) {
  async function eventWith(id: string): Promise<Pick<Situation, 'resource' | 'found'>> {
    const resource = await collection.get(resourceOf(id));
    return { resource, found: occurrenceWith(id, resource, zone) };
  }

  const busyDuring = async (time: Interval, exceptId?: string): Promise<Occurrence[]> =>
    occurrencesDuring(await watch.near(time), time, zone).filter(({ id, busy }) => busy && id !== exceptId);

  async function situationOf(write: CalendarWrite): Promise<Situation> {
    if (write.action === 'create') {
      const conflicts = await busyDuring(write.wanted);
      return { found: conflicts.find((each) => matches(each, write.wanted)), conflicts };
    }
    const { wanted } = write;
    const event = await eventWith(wanted.id);
    return { ...event, conflicts: takesNewTime(write, event.found) ? await busyDuring(wanted, wanted.id) : [] };
  }

  return { eventWith, busyDuring, situationOf };
}

/** An event that stays where it is, or that leaves its time free, can be changed even if it overlaps another. */
export function takesNewTime({ action, wanted }: CalendarWrite, found?: Occurrence): boolean {
  if (action !== 'update') return action === 'create';
  return !!found && !sameInterval(found, wanted) && found.event.getFirstPropertyValue('transp') !== 'TRANSPARENT';
}
