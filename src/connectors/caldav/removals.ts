import type ICAL from 'ical.js';
import type { CalendarEntry } from '../../domains/calendar-edit.ts';
import { removedMeetings } from '../../domains/calendar-removals.ts';
import { isSeries } from '../../domains/calendar-series.ts';
import type { Interval } from '../../domains/time.ts';
import { editedFile } from './edits.ts';
import { occurrences } from './occurrences.ts';
import type { User } from './people.ts';
import type { Situation } from './situation.ts';

/** The meetings that a write takes from a series. For an update, its file is compared with the one that would be written. */
export function removedBy(situation: Situation, user: User): CalendarEntry[] {
  const { write, target, series } = situation;
  if (!target || !(series?.changesDays || (write.action === 'cancel' && isSeries(target)))) return [];
  const after = editedFile(situation, user, 'preview');
  const meetingsIn = (root?: ICAL.Component) => (window: Interval) =>
    root ? occurrences({ name: target.id, root }, window, user) : [];
  return removedMeetings(target, meetingsIn(target.event.parent), meetingsIn(after), user.zone);
}
