import type { CalendarEntry, EventDetails } from './calendar-edit.ts';
import { timesAt } from './calendar-times.ts';
import { startsOnRule, wallTimeOf } from './repeat.ts';

// What a write does to a series, in the simulation and over CalDAV. `found` is the occurrence that the call names.

/** A series is expanded for no more days than this at once. A result holds far fewer events. */
export const MOST_DAYS = 3660;

export const isSeries = ({ repeat, series }: CalendarEntry): boolean => repeat !== undefined && series === undefined;

const withoutEnd = (repeat = '') => repeat.replace(/;(COUNT|UNTIL)=\w+/, '');

/**
 * With the same day, and a rule that differs at most in its end, a series keeps its first day and takes the new time of
 * day. Otherwise it starts anew.
 */
export const keepsDays = (wanted: EventDetails, found: EventDetails, series: EventDetails, zone: string): boolean =>
  withoutEnd(wanted.repeat ?? series.repeat) === withoutEnd(series.repeat) &&
  wallTimeOf(wanted.start, zone).slice(0, 10) === wallTimeOf(found.start, zone).slice(0, 10);

/** An update of a whole series, which is given in terms of the occurrence `found`, in terms of the series. */
export function forSeries<Wanted extends EventDetails>(
  wanted: Wanted,
  found: EventDetails,
  series: EventDetails,
  zone: string,
): Wanted {
  if (!keepsDays(wanted, found, series, zone)) return wanted;
  const first = wallTimeOf(series.start, zone).slice(0, 10) + wallTimeOf(wanted.start, zone).slice(10);
  return { ...wanted, ...timesAt(first, wanted, zone) };
}

export type RuleProblem = 'ruleOfOccurrence' | 'seriesNeedsRule' | 'startOffRule' | 'dropsEarlier';

/** What is wrong with the `repeat` of a write, if anything. A series is given by its first start. A create has no `target`. */
export function ruleProblem(
  { start, repeat }: EventDetails,
  zone: string,
  { target, startsAnew, dropsEarlier }: { target?: CalendarEntry; startsAnew?: boolean; dropsEarlier?: boolean } = {},
): RuleProblem | undefined {
  if (target?.series) return repeat && repeat !== target.repeat ? 'ruleOfOccurrence' : undefined;
  if (!repeat) return startsAnew ? 'seriesNeedsRule' : undefined;
  const isNew = startsAnew || repeat !== target?.repeat;
  if (isNew && !startsOnRule({ start, repeat }, zone)) return 'startOffRule';
  return startsAnew && dropsEarlier ? 'dropsEarlier' : undefined;
}

/** Tells the approver how far a write to `target` reaches. An update of a series spares its changed occurrences. */
export function reachOf(target: CalendarEntry, sparesSome = false): { series: string } | undefined {
  if (!isSeries(target)) return target.series ? { series: 'Only this occurrence changes' } : undefined;
  if (sparesSome) return { series: 'The series changes, apart from the occurrences that were changed one by one' };
  return { series: 'The whole series changes' };
}
