import type ICAL from 'ical.js';
import type { CalendarEntry } from '../../domains/calendar-edit.ts';
import { removedMeetings } from '../../domains/calendar-removals.ts';
import type { Interval } from '../../domains/time.ts';
import { editedFile } from './edits.ts';
import { occurrences } from './occurrences.ts';
import type { User } from './people.ts';
import type { Situation } from './situation.ts';

/** The meetings that an update takes from a series, by comparing its file with the one that would be written. */
export function removedBy(situation: Situation, user: User): CalendarEntry[] {
  const { target, series } = situation;
  const after = series?.changesDays && editedFile(situation, user, 'preview');
  if (!target || !after) return [];
  const meetingsIn = (root: ICAL.Component) => (window: Interval) =>
    occurrences({ name: target.id, root }, window, user);
  return removedMeetings(target, meetingsIn(target.event.parent), meetingsIn(after), user.zone);
}
