import ICAL from 'ical.js';
import { DAY_MS } from '../../domains/time.ts';
import { type CalendarTime, instantOf, wallMs } from './times.ts';

const MAX_STEPS = 50_000;

/**
 * The starts that a rule gives between two wall-clock times. It runs on the wall clock, so it follows clock changes.
 */
export function* startsByRule(given: ICAL.Recur, first: CalendarTime, [from, to]: [number, number], zone: string) {
  const { until } = given;
  const untilMs = until && instantOf({ time: until, tzid: first.tzid }, zone);
  const horizon = Math.min(to, until ? wallMs(until) + 2 * DAY_MS : to);
  const isAfterUntil = (start: CalendarTime) =>
    until?.isDate ? wallMs(start.time) >= wallMs(until) + DAY_MS : untilMs !== null && instantOf(start, zone) > untilMs;

  // ical.js gets UNTIL wrong in a zone that the file does not define, and counts days that do not exist.
  const rule = Object.assign(given.clone(), { until: null, count: null });
  const origin = first.time.clone().adjust(daysToSkip(given, Math.min(from, horizon) - wallMs(first.time)), 0, 0, 0);
  const iterator = rule.iterator(Object.assign(origin, { zone: ICAL.Timezone.localTimezone }));
  const sameDay = rule.freq === 'YEARLY' && Object.keys(rule.parts).every((part) => part === 'BYMONTH');

  // ical.js also loops for ever on a day that never comes, such as 30 February. It calls this method at each step, so
  // the limit goes here.
  const fits = iterator.check_contracting_rules.bind(iterator);
  let steps = 0;
  iterator.check_contracting_rules = () => {
    if (++steps > MAX_STEPS) throw new Error(`it repeats more than ${MAX_STEPS} times before that`);
    return wallMs(iterator.last) > horizon || fits();
  };

  let left = given.count ?? Number.POSITIVE_INFINITY;
  for (let next = iterator.next(); next && left > 0 && wallMs(next) <= horizon; next = iterator.next()) {
    if (sameDay && next.day !== first.time.day) continue;
    left--;
    if (wallMs(next) < from) continue;
    const start: CalendarTime = { time: Object.assign(next.clone(), { zone: first.time.zone }), tzid: first.tzid };
    if (isAfterUntil(start)) return;
    yield start;
  }
}

/** A simple daily or weekly rule repeats exactly, so its expansion can skip ahead to one period before the window. */
function daysToSkip({ freq, interval, count, parts }: ICAL.Recur, aheadMs: number): number {
  const plain = !count && Object.keys(parts).every((part) => part === 'BYDAY');
  if (!plain || (freq !== 'DAILY' && freq !== 'WEEKLY')) return 0;
  const period = 7 * interval;
  return Math.max(0, Math.floor(aheadMs / DAY_MS / period) - 1) * period;
}
