import { msOf } from '../../../events/time.ts';
import type { EventDetails } from '../../domains/calendar-edit.ts';
import { isSeries } from '../../domains/calendar-series.ts';
import { spanOf, timesAt } from '../../domains/calendar-times.ts';
import { wallStarts, wallTimeOf } from '../../domains/repeat.ts';
import { DAY_MS, type Interval, isDate, overlaps, utc } from '../../domains/time.ts';
import { inWords, isBusy, takesTime } from './agenda.ts';
import type { Connection } from './connection.ts';
import type { Occurrence } from './occurrences.ts';
import { isCallable } from './recurrence.ts';

/** What a write's new time runs into. */
export type Overlaps = {
  /** False for a write that takes no new time. */
  takesNewTime: boolean;
  /** Every other event at the time that the call gives. */
  during: Occurrence[];
  /** Those that only a person can allow: busy, and with neither side all-day. The simulation refuses them. */
  conflicts: Occurrence[];
  /** In words, every overlap that the approver is to know of, the conflicts first. A series is looked at for a year. */
  clashes: string[];
};

export const NO_OVERLAPS: Overlaps = { takesNewTime: false, during: [], conflicts: [], clashes: [] };

/** `own` is the event or series that is to have this time. A rule counts from `firstStart`. */
export async function overlapsOf(
  wanted: EventDetails,
  { watch, user }: Connection,
  own?: Occurrence,
  firstStart = wanted.start,
): Promise<Overlaps> {
  const { zone } = user;
  const first = spanOf(wanted, zone);
  const spans = [first, ...(own?.series ? [] : laterSpans(wanted, firstStart, zone))];
  const { events, unreadable } = await watch.agendaDuring({ start: first.start, end: (spans.at(-1) ?? first).end });
  const isOwn = ({ id, series, calendar }: Occurrence) =>
    !!own && !calendar && (id === own.id || (isSeries(own) && series === own.id));
  const others = events.filter((each) => !isOwn(each) && spans.some((span) => overlaps(each.span, span)));
  const during = others.filter((each) => overlaps(each.span, first));
  const conflicts = isDate(wanted.start) ? [] : during.filter((each) => isBusy(each) && !isDate(each.start));
  const lesser = others.filter((each) => takesTime(each) && each.response !== 'declined' && !conflicts.includes(each));
  const clashes = [
    ...conflicts.map((each) => inWords(each, zone)),
    ...unreadable.map(({ id, title }) => `perhaps "${title ?? id}", which cannot be read`),
    ...lesser.map((each) => inWords(each, zone) + (each.response === 'none' ? ' (not answered)' : '')),
  ];
  return { takesNewTime: true, during, conflicts, clashes };
}

/** The occurrences of a series in the year from its given time. */
function laterSpans(wanted: EventDetails, firstStart: string, zone: string): Interval[] {
  const { start, repeat } = wanted;
  if (!repeat || !isCallable(repeat)) return [];
  const [from, to] = [wallTimeOf(start, zone), wallTimeOf(utc(msOf(start) + 366 * DAY_MS), zone)];
  return wallStarts({ start: firstStart, repeat }, zone, from, to).map((wall) =>
    spanOf(timesAt(wall, wanted, zone), zone),
  );
}
