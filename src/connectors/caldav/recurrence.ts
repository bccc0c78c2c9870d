import ICAL from 'ical.js';
import { DAY_MS } from '../../domains/time.ts';
import { instantOf, type Moment, wallMs } from './moments.ts';

const MOST_STEPS = 50_000;

/** The starts that a rule gives between two wall-clock times. It runs on the wall clock, so it follows clock changes. */
export function* repeats(given: ICAL.Recur, first: Moment, [from, to]: [number, number], zone: string) {
  const { until } = given;
  const untilMs = until && instantOf({ time: until, tzid: first.tzid }, zone);
  const horizon = Math.min(to, until ? wallMs(until) + 2 * DAY_MS : to);
  const past = (start: Moment) =>
    until?.isDate ? wallMs(start.time) >= wallMs(until) + DAY_MS : untilMs !== null && instantOf(start, zone) > untilMs;

  // ical.js gets UNTIL wrong in a zone that the file does not define, and counts days that do not exist.
  const rule = Object.assign(given.clone(), { until: null, count: null });
  const origin = first.time.clone().adjust(daysToSkip(given, Math.min(from, horizon) - wallMs(first.time)), 0, 0, 0);
  const iterator = rule.iterator(Object.assign(origin, { zone: ICAL.Timezone.localTimezone }));
  const sameDay = rule.freq === 'YEARLY' && Object.keys(rule.parts).every((part) => part === 'BYMONTH');

  // It also searches for ever for a day that never comes. This is the one method that it calls at each step.
  const fits = iterator.check_contracting_rules.bind(iterator);
  let steps = 0;
  iterator.check_contracting_rules = () => {
    if (++steps > MOST_STEPS) throw new Error(`it repeats more than ${MOST_STEPS} times before that`);
    return wallMs(iterator.last) > horizon || fits();
  };

  let left = given.count ?? Number.POSITIVE_INFINITY;
  for (let next = iterator.next(); next && left > 0 && wallMs(next) <= horizon; next = iterator.next()) {
    if (sameDay && next.day !== first.time.day) continue;
    left--;
    if (wallMs(next) < from) continue;
    const start: Moment = { time: Object.assign(next.clone(), { zone: first.time.zone }), tzid: first.tzid };
    if (past(start)) return;
    yield start;
  }
}

/** A plain daily or weekly rule is the same in every period, so an old one can begin a period short of what is wanted. */
function daysToSkip({ freq, interval, count, parts }: ICAL.Recur, aheadMs: number): number {
  const plain = !count && Object.keys(parts).every((part) => part === 'BYDAY');
  if (!plain || (freq !== 'DAILY' && freq !== 'WEEKLY')) return 0;
  const period = 7 * interval;
  return Math.max(0, Math.floor(aheadMs / DAY_MS / period) - 1) * period;
}
