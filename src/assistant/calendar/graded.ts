import type { JsonObject } from '../../../events/json.ts';
import { afterUpdate } from '../../domains/calendar-edit.ts';
import { hasEnd, wallStarts, wallTimeOf } from '../../domains/repeat.ts';
import type { AssistantState } from '../state.ts';
import { eventWith } from './occurrences.ts';

/** Spells a calendar write so that two writes with the same effect are equal. */
export function graded(given: JsonObject, state: AssistantState, zone?: string): JsonObject {
  const args = zone && state.setting === 'office' ? withDaysOfRule(withoutEchoes(given, state, zone), zone) : given;
  const { attendees } = args;
  // The owner attends their own events, named or not.
  return Array.isArray(attendees) ? { ...args, attendees: attendees.filter((each) => each !== state.owner) } : args;
}

/** An optional field that changes nothing counts as left out. */
function withoutEchoes(args: JsonObject, { calendar }: AssistantState, zone: string): JsonObject {
  const found = typeof args.id === 'string' ? eventWith(calendar, args.id, zone) : undefined;
  const isEcho = (field: 'location' | 'notes' | 'repeat', value = args[field]) =>
    typeof value === 'string' &&
    (found ? afterUpdate(found, { ...found, [field]: value })[field] === found[field] : value === '');
  return {
    ...args,
    ...(isEcho('location') && { location: null }),
    ...(isEcho('notes') && { notes: null }),
    ...(isEcho('repeat') && { repeat: null }),
    ...(args.wholeSeries && found && !found.series && { wholeSeries: null }),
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
