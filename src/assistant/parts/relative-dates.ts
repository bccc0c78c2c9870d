import { DAY_MS, WEEKDAYS } from '../../domains/time.ts';
import { isWorkingDay, weekdayOf } from './wall-time.ts';

const BY_DISTANCE: Record<number, string[]> = {
  0: ['today'],
  1: ['tomorrow'],
  2: ['the day after tomorrow'],
  3: ['three days from today'],
  7: ['a week from today', 'in exactly one week'],
  8: ['a week from tomorrow'],
  10: ['ten days from today'],
  14: ['two weeks from today'],
};

/**
 * The ways to name `date` on the day `today` that every reader takes in the same way. There may be none.
 * "Next Thursday" is never one. Nor is "next week" said at a weekend, or of one, since weeks begin on different days.
 */
export function relativeNames(date: string, today: string): string[] {
  const days = Math.round((Date.parse(date) - Date.parse(today)) / DAY_MS);
  if (days < 0) return [];
  const weekday = WEEKDAYS[weekdayOf(date)];
  const names = [...(BY_DISTANCE[days] ?? [])];
  if (days >= 2 && days <= 5) names.push(`this coming ${weekday}`);
  if (days < 2 || !isWorkingDay(today) || !isWorkingDay(date)) return names;
  const byWeek = [
    [`this ${weekday}`, `on ${weekday} this week`],
    [`on ${weekday} next week`, `on ${weekday} of next week`, `next week on ${weekday}`],
    [`on ${weekday} of the week after next`],
  ];
  return [...names, ...(byWeek[Math.floor((weekdayOf(today) + days) / 7)] ?? [])];
}
