import type { JsonObject } from '../../../events/json.ts';
import { msOf, utc } from '../../../events/time.ts';
import { isInstant } from '../../../machines/evaluation/expectation.ts';
import { afterUpdate } from '../../domains/calendar-edit.ts';
import { isSeries } from '../../domains/calendar-series.ts';
import { hasEnd, wallStarts, wallTimeOf } from '../../domains/repeat.ts';
import type { AssistantState, CalendarEvent } from '../state.ts';
import { eventWith } from './occurrences.ts';

/** Spells a calendar write so that two writes with the same effect are equal. */
export function graded(given: JsonObject, state: AssistantState, zone?: string): JsonObject {
  const args = zone && state.setting === 'office' ? gradedInOffice(given, state, zone) : given;
  const { attendees } = args;
  // The owner attends their own events, named or not.
  return Array.isArray(attendees) ? { ...args, attendees: attendees.filter((each) => each !== state.owner) } : args;
}

function gradedInOffice(args: JsonObject, { calendar }: AssistantState, zone: string): JsonObject {
  const found = typeof args.id === 'string' ? eventWith(calendar, args.id, zone) : undefined;
  const plain = { ...withoutEchoes(args, found), ...(found && reachOf(args, found)), ...asWholeDays(args, zone) };
  return withDaysOfRule(plain, zone);
}

/** A whole series may be named by its own id, or by that of any occurrence. */
function reachOf({ wholeSeries }: JsonObject, found: CalendarEvent): JsonObject {
  if (isSeries(found)) return { wholeSeries: true };
  if (!wholeSeries) return {};
  return found.series ? { id: found.series } : { wholeSeries: null };
}

/** An event from midnight to midnight, or to the minute before, counts as an all-day one. */
function asWholeDays({ start, end }: JsonObject, zone: string): JsonObject {
  if (!isInstant(start) || !isInstant(end)) return {};
  const [first, last] = [wallTimeOf(start, zone), wallTimeOf(utc(msOf(end) - 1000), zone)];
  const isWhole = first.endsWith('T00:00:00') && last.slice(11) >= '23:58:59';
  return isWhole ? { start: first.slice(0, 10), end: last.slice(0, 10) } : {};
}

/** An optional field that changes nothing counts as left out. */
function withoutEchoes(args: JsonObject, found: CalendarEvent | undefined): JsonObject {
  const isEcho = (field: 'location' | 'notes' | 'repeat', value = args[field]) =>
    typeof value === 'string' &&
    (found ? afterUpdate(found, { ...found, [field]: value })[field] === found[field] : value === '');
  return {
    ...args,
    ...(isEcho('location') && { location: null }),
    ...(isEcho('notes') && { notes: null }),
    ...(isEcho('repeat') && { repeat: null }),
  };
}

/** Two rules are taken for the same if they give the same days for this many years. */
const YEARS_COMPARED = 3;

/** A rule is graded by the days that it gives, so `COUNT=6` equals the `UNTIL` that ends after six. */
function withDaysOfRule(args: JsonObject, zone: string): JsonObject {
  const { start, repeat } = args;
  if (typeof start !== 'string' || typeof repeat !== 'string') return args;
  const first = wallTimeOf(start, zone);
  const horizon = `${Number(first.slice(0, 4)) + YEARS_COMPARED}-12-31T23:59:59`;
  const days = wallStarts({ start, repeat }, zone, first, horizon).map((wall) => wall.slice(0, 10));
  return { ...args, repeat: `${hasEnd(repeat) ? `${days.length} times` : 'without end'}: ${days.join(', ')}` };
}
