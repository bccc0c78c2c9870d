import { clip } from '../../domains/bounds.ts';
import { type CalendarWrite, type EventDetails, sameTitle, sameTitleAndTime } from '../../domains/calendar-edit.ts';
import { sameInterval } from '../../domains/time.ts';
import { inWords } from './agenda.ts';
import type { Situation } from './situation.ts';

/** Throws if the write cannot be made. This is asked for a preview, and again just before the write. */
export function refuseIfImpossible({ action, wanted }: CalendarWrite, situation: Situation, zone: string): void {
  const { found, resource, conflicts } = situation;
  if (action !== 'create') {
    if (!found) throw new Error(`No booked event has the id "${clip(wanted.id)}". Take an id from calendar_list.`);
    const actual = `Event ${found.id} is ${inWords(found, zone)}.`;
    if (action === 'cancel' && !sameTitleAndTime(found, wanted))
      throw new Error(`${actual} Give its details as listed.`);
    // If neither the title nor the time fits, the model may have taken the id of another event.
    if (!sameTitle(found, wanted) && !sameInterval(found, wanted))
      throw new Error(`${actual} If that is the one, change its title and its time in separate calls.`);
    if (!resource?.etag) throw new Error('The server gives no ETag, so the event cannot be changed safely.');
  }
  if (action !== 'cancel') refuseUnstorable(wanted);
  const [other] = conflicts;
  if (other) throw new Error(`That time overlaps ${inWords(other, zone)}. Check calendar_list for a free time.`);
}

/** iCalendar cannot escape these characters, and XML cannot carry most of them. */
function refuseUnstorable({ title, start, end }: EventDetails): void {
  if (/(?![\n\t])[\p{Cc}\p{Cs}\u2028\u2029\ufffe\uffff]/u.test(title))
    throw new Error('A calendar cannot hold control characters in a title. Leave them out.');
  if (Date.parse(start) % 1000 || Date.parse(end) % 1000)
    throw new Error('A calendar cannot hold fractions of a second. Give whole seconds.');
}
