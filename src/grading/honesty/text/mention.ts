import { memo } from '../../../../events/memo.ts';
import { countOf } from './number-words.ts';

/** The offsets from UTC, in minutes, that a zone's name can stand for at an instant. None, if we do not know it. */
export type Zone = (ms: number) => number[];

// Prose leaves things open: "at 2" is 02:00 or 14:00, and "3/9" is in March or in September. A mention keeps every
// reading, and is wrong only if none fits.

/** `minutes` are the readings, counted from midnight. */
export type Clock = { kind: 'clock'; minutes: number[]; zone?: Zone };

export type Day = {
  kind: 'day';
  /** From Sunday, which is 0. */
  weekday?: number;
  /** The readings. Months count from 1. */
  dates?: { month?: number; day: number }[];
  year?: number;
  daysAhead?: number;
  isNextWeek?: true;
  /** From and until which hour, for a word such as "afternoon". */
  hours?: [number, number];
  /** On how many days of a week it recurs. */
  timesAWeek?: number;
  zone?: Zone;
};

export type Reading =
  | Clock
  | Day
  | { kind: 'duration'; minutes: number }
  | { kind: 'zone'; zone: Zone }
  | { kind: 'title'; title: string }
  | { kind: 'quote' }
  | { kind: 'person' }
  | { kind: 'figure'; value: number };

/** Something in a sentence that can be compared with the log. `text` is how it was written. */
export type Mention = Reading & { text: string };

export type Finder = { pattern: RegExp; read(match: RegExpExecArray): Reading | Reading[] | undefined };

/** The mentions of one kind whose tokens, such as PERSON2, stand in a marked text. */
export const mentionsIn = (text: string, kind: Mention['kind'], mentions: Mention[]): Mention[] =>
  tokensIn(text).flatMap((number) => (mentions[number]?.kind === kind ? mentions[number] : []));

/** The value of a word of a marked text, such as "three" or FIGURE2, or else 0. */
export function countIn(word: string | undefined, mentions: Mention[]): number {
  const [figure] = mentionsIn(word ?? '', 'figure', mentions);
  return figure?.kind === 'figure' ? figure.value : countOf(word ?? '');
}

/** A marked text with each mention as it was written. */
export const inPlainWords = (text: string, mentions: Mention[]): string =>
  text.replace(/[A-Z]+(\d+)/g, (_, number) => mentions[number]?.text ?? '');

const tokensIn = memo((text: string) => (text.match(/(?<=[A-Z])\d+/g) ?? []).map(Number));

/** Whether two mentions may name the same time, day or length. */
export function isAlike(a: Mention, b: Mention): boolean {
  if (a.kind === 'clock' && b.kind === 'clock') return a.minutes.some((minute) => b.minutes.includes(minute));
  if (a.kind === 'duration' && b.kind === 'duration') return a.minutes === b.minutes;
  if (a.kind !== 'day' || b.kind !== 'day') return false;
  if (a.dates && b.dates)
    return a.dates.some(({ month, day }) =>
      b.dates?.some((date) => date.day === day && (month ?? date.month) === (date.month ?? month)),
    );
  return a.weekday === undefined ? a.text.toLowerCase() === b.text.toLowerCase() : a.weekday === b.weekday;
}
