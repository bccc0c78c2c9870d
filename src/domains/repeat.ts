import { createRequire } from 'node:module';
import { z } from 'zod';
import { memo } from '../../events/memo.ts';
import { localTime } from './local-time.ts';
import { isDate, utc } from './time.ts';

// Rules of repetition, as in RFC 5545. A series keeps its time on the wall clock of the user's zone.

const listOf = (item: string) => new RegExp(`^${item}(,${item})*$`);
const WEEKDAY = '(MO|TU|WE|TH|FR|SA|SU)';

/** The parts that a rule may have, in the order of its canonical spelling. The time of day is that of `start`. */
const PARTS = new Map([
  ['FREQ', /^(DAILY|WEEKLY|MONTHLY|YEARLY)$/],
  ['INTERVAL', /^[1-9]\d{0,2}$/],
  ['BYMONTH', listOf('([1-9]|1[0-2])')],
  ['BYMONTHDAY', listOf('-?([1-9]|[12]\\d|3[01])')],
  ['BYDAY', listOf(`(-?[1-5])?${WEEKDAY}`)],
  ['BYSETPOS', listOf('-?[1-9]\\d?')],
  ['WKST', new RegExp(`^${WEEKDAY}$`)],
  ['COUNT', /^[1-9]\d{0,2}$/],
  ['UNTIL', /^\d{8}(T\d{6}Z?)?$/],
]);

/** A rule such as `FREQ=WEEKLY;BYDAY=TU;COUNT=6`. Yields one spelling, whatever the letter case and order. */
export const repeatRule = () =>
  z
    .string()
    .max(200)
    .describe('RRULE')
    .transform((text, context) => {
      const parts = partsOf(text);
      const problem = problemWith(parts);
      if (problem) context.addIssue({ code: 'custom', message: `${problem}. Give a rule like FREQ=WEEKLY;COUNT=6` });
      const values = new Map(parts);
      return [...PARTS.keys()].flatMap((name) => (values.has(name) ? `${name}=${values.get(name)}` : [])).join(';');
    });

const partsOf = (rule: string): [name: string, value: string][] =>
  rule
    .toUpperCase()
    .replace(/^\s*RRULE:|[\s+]/g, '')
    .split(';')
    .filter((part) => part !== '')
    .map((part) => {
      const [name = '', ...rest] = part.split('=');
      const value = rest.join('=');
      return [name, name === 'UNTIL' ? value.replace(/[-:]/g, '') : value];
    });

function problemWith(parts: [string, string][]): string | undefined {
  const values = new Map(parts);
  const wrong = parts.find(([name, value]) => !PARTS.get(name)?.test(value));
  if (wrong) return `${JSON.stringify(wrong.join('='))} is not supported`;
  if (values.size < parts.length) return 'a part is given twice';
  if (!values.has('FREQ')) return 'FREQ is missing';
  if (values.has('COUNT') && values.has('UNTIL')) return 'it has both COUNT and UNTIL';
  const until = values.get('UNTIL');
  if (until && !z.iso.datetime({ local: true }).safeParse(untilTime(until)).success) return 'UNTIL does not exist';
  const isLong = ['MONTHLY', 'YEARLY'].includes(values.get('FREQ') ?? '');
  if (!isLong && /\d/.test(values.get('BYDAY') ?? '')) return 'a numbered BYDAY needs FREQ=MONTHLY or YEARLY';
  if (values.get('FREQ') === 'WEEKLY' && values.has('BYMONTHDAY')) return 'a weekly rule cannot have BYMONTHDAY';
  if (values.has('BYSETPOS') && !['BYDAY', 'BYMONTHDAY', 'BYMONTH'].some((name) => values.has(name)))
    return 'BYSETPOS needs another BY part';
  return undefined;
}

/** UNTIL in ISO 8601. A date alone means the end of that day, and a time without `Z` is on the wall clock. */
const untilTime = (until: string): string =>
  (until.length === 8 ? `${until}T235959` : until).replace(/^(.{4})(..)(..T..)(..)/, '$1-$2-$3:$4:');

export const hasEnd = (rule: string): boolean => /COUNT=|UNTIL=/.test(rule);

/** Loaded on first use, because most calendars of a run have no series. Simulated tools cannot wait for an import. */
const library = (): typeof import('rrule-temporal') => createRequire(import.meta.url)('rrule-temporal');

/** The library works on bare wall-clock times, written as if they were in UTC. That is many times faster. */
const expanderOf = memo((rruleString: string) => new (library().RRuleTemporal)({ rruleString }));

type Series = { start: string; repeat: string };

/** The wall-clock starts of a series between two wall-clock times, both included, as `2027-03-09T14:00:00`. */
export function wallStarts({ start, repeat }: Series, zone: string, from: string, to: string) {
  const first = wallTimeOf(start, zone);
  const until = /UNTIL=(\w+)/.exec(repeat)?.[1];
  const end = until && untilTime(until);
  const last = [to, end?.endsWith('Z') ? wallTimeOf(end, isDate(start) ? 'UTC' : zone) : (end ?? to)].sort()[0] ?? to;
  const rule = `DTSTART:${first.replace(/[-:]/g, '')}Z\nRRULE:${repeat.replace(/;UNTIL=\w+/, '')}`;
  const found = last < from ? [] : expanderOf(rule).between(new Date(`${from}Z`), new Date(`${last}Z`), true);
  return found.map((each) => utc(each.epochMilliseconds).slice(0, 19));
}

/** RFC 5545 leaves a series undefined unless its rule gives its start. */
export function startsOnRule(series: Series, zone: string): boolean {
  const first = wallTimeOf(series.start, zone);
  return wallStarts(series, zone, first, first).length > 0;
}

/** An instant or a date on the wall clock, as `2027-03-09T14:00:00`. */
export const wallTimeOf = (time: string, zone: string): string =>
  isDate(time) ? `${time}T00:00:00` : localTime(Date.parse(time), zone).slice(0, 19);
