import { DAY_MS } from '../../domains/time.ts';
import { lengthMsOf } from './times.ts';

export type SpanMs = readonly [start: number, end: number];

export const ALL_TIME: SpanMs = [Number.NEGATIVE_INFINITY, Number.POSITIVE_INFINITY];
const NEVER: SpanMs = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];

/**
 * A span that surely holds all the events of a file, in any zone. It is taken from the text without parsing it, so it is
 * quick, and it also places a file that cannot be parsed.
 */
export function roughSpanOf(data: string): SpanMs {
  const parts = data.replace(/\r?\n[ \t]/g, '').split(/^(?=BEGIN:(?:VEVENT|VTIMEZONE))/im);
  const text = parts.filter((part) => /^BEGIN:VEVENT/i.test(part)).join('');
  if (!text) return /^BEGIN:(VTODO|VJOURNAL)/im.test(data) ? NEVER : ALL_TIME;
  const lines = (names: string): string[] => text.match(new RegExp(`^(${names})[;:].*`, 'gim')) ?? [];

  const days = lines('DTSTART|DTEND|RDATE|RECURRENCE-ID')
    .flatMap(daysIn)
    .sort((a, b) => a - b);
  const [first, last] = [days[0], days.at(-1)];
  if (first === undefined || last === undefined || days.some(Number.isNaN)) return ALL_TIME;
  const lengths = lines('DURATION|RDATE').flatMap((line) => line.match(/(?<=[:/]\+?)P\w+/g) ?? []);
  // An occurrence can neither last longer, nor be shifted further, than the dates of the file are apart.
  const ruleEnds = lines('RRULE').map((line) => Number(daysIn(line)[0]) + last - first);
  const end = greatest([last, ...ruleEnds]) + greatest([0, ...lengths.map(lengthMsOf)]) + 3 * DAY_MS;
  // It is NaN for a rule with no UNTIL, and for a length that cannot be read.
  return [first - DAY_MS, Number.isNaN(end) ? Number.POSITIVE_INFINITY : end];
}

/** A line with no date gives NaN. */
function daysIn(line: string): number[] {
  const dates = line.slice(line.lastIndexOf(':')).match(/(?<!\d)\d{8}(?!\d)/g) ?? ['none'];
  return dates.map((date) => Date.parse(date.replace(/^(\d{4})(\d\d)/, '$1-$2-')));
}

const greatest = (numbers: number[]) => numbers.reduce((a, b) => Math.max(a, b));
