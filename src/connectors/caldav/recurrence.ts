import type ICAL from 'ical.js';
import { repeatRule } from '../../domains/repeat.ts';
import { DAY_MS } from '../../domains/time.ts';
import { type Rule, ruleFrom, rulesOf, timesByPattern, type WallSpan } from './rules.ts';
import { type CalendarTime, midnightOf, onDayOf, type Start, timesOf, utcStamp } from './times.ts';
import { instantOf, timeIn } from './zones.ts';

// When a series takes place. `first` is its DTSTART, and `zone` is the user's.

/** The starts that a series has in a span of its wall clock, before any override, and perhaps some outside the span. */
export function slotsOf(series: ICAL.Component, first: CalendarTime, span: WallSpan, zone: string): Start[] {
  const byRules = (rules: Rule[]) => rules.flatMap((rule) => startsByRule(rule, first, span, zone));
  const exceptions = [...timesOf(series, 'exdate'), ...byRules(rulesOf(series, 'exrule'))];
  const excludedDays = new Set(exceptions.filter(({ isDate }) => isDate).map(({ wallMs }) => wallMs));
  const excluded = new Set(exceptions.map((each) => instantOf(asSlot(each, first, zone), zone)));
  const extra = timesOf(series, 'rdate').map((each) => asSlot(each, first, zone));
  return [...extra, first, ...byRules(rulesOf(series).map((rule) => countingFirst(rule, first)))].filter(
    (start) => !excludedDays.has(midnightOf(start.wallMs)) && !excluded.has(instantOf(start, zone)),
  );
}

function startsByRule({ pattern, until }: Rule, first: CalendarTime, [from, to]: WallSpan, zone: string) {
  const last = until ? Math.min(to, until.wallMs + 2 * DAY_MS) : to;
  return timesByPattern(pattern, first, [from, last]).filter((start) => !until || !isPast(until, start, zone));
}

/** The first start counts towards COUNT even if the rule does not give it. */
function countingFirst(rule: Rule, first: CalendarTime): Rule {
  const count = Number(/COUNT=(\d+)/.exec(rule.pattern)?.[1]);
  if (!count || timesByPattern(rule.pattern, first, [first.wallMs, first.wallMs]).length > 0) return rule;
  return count === 1
    ? { ...rule, until: first }
    : { ...rule, pattern: rule.pattern.replace(/COUNT=\d+/, `COUNT=${count - 1}`) };
}

function isPast(until: CalendarTime, start: CalendarTime, zone: string): boolean {
  if (until.isDate) return midnightOf(start.wallMs) > until.wallMs;
  if (!until.tzid) return start.wallMs > until.wallMs;
  if (!start.isDate) return instantOf(start, zone) > until.wallMs;
  // An all-day series should end on a date. A time stands for the first or the last second of its last day.
  const isLastSecond = until.wallMs % 60_000 !== 0;
  return (
    start.wallMs > (isLastSecond ? dayMeantBy(until.wallMs + 1000, zone) - DAY_MS : dayMeantBy(until.wallMs, zone))
  );
}

/** The day that begins at this instant, in the user's zone or else in that of whoever wrote it. */
function dayMeantBy(ms: number, zone: string): number {
  const { wallMs } = timeIn(zone, ms);
  return wallMs === midnightOf(wallMs) ? wallMs : midnightOf(ms + DAY_MS / 2 - 1);
}

/**
 * A RECURRENCE-ID, EXDATE or RDATE in the form of the series' own starts. Calendar apps often write a time where a date
 * is due, or the other way round, or leave the zone out.
 */
export function asSlot(time: Start, first: CalendarTime, zone: string): Start {
  if (time.end || time.lengthMs) return time;
  if (first.isDate) return onDayOf(time.tzid === 'UTC' ? dayMeantBy(time.wallMs, zone) : time.wallMs, first);
  if (time.isDate) return onDayOf(time.wallMs, first);
  return time.tzid && (first.tzid || time.tzid === 'UTC') ? time : { ...first, wallMs: time.wallMs };
}

const callableRule = repeatRule();

/** Whether a call could give this rule as `repeat`. Such a rule gives at most one start a day. */
export const isCallable = (repeat: string): boolean => callableRule.safeParse(repeat).success;

/** A rule as the tools spell it. UNTIL becomes the last day, which stays right when the time of day changes. */
export function repeatOf({ pattern, until }: Rule, first: CalendarTime, zone: string): string {
  if (!until) return callableRule.safeParse(pattern).data ?? pattern;
  const days = [1, 0, -1, -2].map((days) => onDayOf(until.wallMs + days * DAY_MS, first));
  const lastDay = days.find((start) => !isPast(until, start, zone)) ?? until;
  const byDay = callableRule.safeParse(`${pattern};UNTIL=${utcStamp(lastDay.wallMs).slice(0, 8)}`).data;
  return byDay ?? `${pattern};UNTIL=${utcStamp(until.wallMs).slice(0, until.isDate ? 8 : until.tzid ? 16 : 15)}`;
}

/** The RRULE for a `repeat`. RFC 5545 wants UNTIL in UTC unless the series is all-day. */
export function storedRule(repeat: string, first: CalendarTime, zone: string): string {
  const { pattern, until } = ruleFrom(repeat);
  if (!until?.isDate || first.isDate) return repeat;
  return `${pattern};UNTIL=${utcStamp(instantOf({ ...first, wallMs: until.wallMs + DAY_MS - 1000 }, zone))}`;
}

/** The same text for two spellings of a rule. Servers reorder its parts and values, and drop its defaults. */
export const ruleKey = (repeat = ''): string =>
  repeat
    .split(';')
    .filter((part) => part !== 'INTERVAL=1' && part !== 'WKST=MO')
    .map((part) => part.split(/[=,]/).sort().join())
    .sort()
    .join(';');
