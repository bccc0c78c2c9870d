import { DateTime } from 'luxon';
import { z } from 'zod';
import { memo } from '../../events/memo.ts';
import { DAY_MS, utc } from '../../events/time.ts';
import { isZone, offsetIn } from './zone.ts';

/** A date and time with an offset or a zone, in any usual spelling. Yields UTC, as `2027-03-09T22:00:00.000Z`. */
export const instant = () =>
  z
    .string()
    .describe('ISO 8601 with offset')
    .transform((text, context) => {
      const read = readInstant(text);
      if (typeof read === 'number') return utc(read);
      const example = 'Give a date, a time and an offset, like 2027-03-09T14:00:00-08:00';
      context.addIssue({ code: 'custom', message: `${JSON.stringify(text.slice(0, 80))} ${read.problem}. ${example}` });
      return z.NEVER;
    });

const INSTANT_PATTERN =
  /^(\d{4})-(\d\d)-(\d\d)[T ](\d\d):(\d\d)(?::(\d\d)(?:[.,](\d{1,9}))?)? ?(Z|UTC|[+-]\d\d(?::?\d\d)?)? ?(?:\[([^\]]+)\]|([A-Z][\w/+-]*))?$/i;

/** Milliseconds since 1970, or why the text names no single instant. A bare time is read in `defaultZone`, if given. */
export const readInstant = (text: string, defaultZone?: string): number | { problem: string } =>
  defaultZone === undefined ? readCached(text) : read(text, defaultZone);

// This is cached, because a write's instants are read twice each for its request, its call and its range.
const readCached = memo((text: string) => read(text));

function read(text: string, defaultZone?: string): number | { problem: string } {
  const match = INSTANT_PATTERN.exec(text.trim());
  if (!match) return { problem: 'is not a date and time' };
  const [, year, month, day, hour, minute, second = 0, fraction = '', offsetText, bracketed, named] = match;
  const wall = DateTime.utc(Number(year), Number(month), Number(day), Number(hour), Number(minute), Number(second));
  if (!wall.isValid) return { problem: 'names a day or a time that does not exist' };
  const wallMs = wall.toMillis() + Number(fraction.padEnd(3, '0').slice(0, 3));

  const offset = offsetText === undefined ? undefined : offsetMinutes(offsetText);
  if (Number.isNaN(offset)) return { problem: 'has an offset that does not exist' };
  const zoneName = bracketed ?? named ?? (offset === undefined ? defaultZone : undefined);
  if (zoneName === undefined)
    return offset === undefined ? { problem: 'has no offset or zone' } : wallMs - offset * 60_000;
  // The default zone is no guess at an abbreviation. A browser may call its own zone `CET`.
  if ((bracketed ?? named) && !isZone(zoneName))
    return { problem: 'names no single zone: abbreviations are ambiguous' };

  const offsetAt = offsetIn(zoneName);
  const candidates = offset === undefined ? [offsetAt(wallMs - DAY_MS), offsetAt(wallMs + DAY_MS)] : [offset];
  const [only, other] = [...new Set(candidates)].filter((each) => offsetAt(wallMs - each * 60_000) === each);
  if (other !== undefined) return { problem: `comes twice in ${zoneName}, as the clocks go back` };
  if (only !== undefined) return wallMs - only * 60_000;
  return {
    problem:
      offset === undefined ? `is skipped by the clocks in ${zoneName}` : `has an offset that contradicts ${zoneName}`,
  };
}

function offsetMinutes(text: string): number {
  if (!/^[+-]/.test(text)) return 0;
  const minutes = text.length > 3 ? Number(text.slice(-2)) : 0;
  const total = Number(text.slice(1, 3)) * 60 + minutes;
  if (minutes > 59 || total > 14 * 60) return Number.NaN;
  return text[0] === '-' && total > 0 ? -total : total;
}
