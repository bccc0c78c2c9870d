import type ICAL from 'ical.js';
import { wallStarts } from '../../domains/repeat.ts';
import { type CalendarTime, timeFrom, wallText } from './times.ts';

/** A rule of repetition. Its UNTIL is held apart, because it is often in another zone than the rule's times. */
export type Rule = { pattern: string; until?: CalendarTime };

export type WallSpan = readonly [fromMs: number, toMs: number];

export function ruleFrom(text: string): Rule {
  const parts = text.toUpperCase().split(';');
  const until = parts.find((part) => part.startsWith('UNTIL='));
  return {
    pattern: parts.filter((part) => part !== until).join(';'),
    until: until ? timeFrom(until.slice(6)) : undefined,
  };
}

export const rulesOf = (component: ICAL.Component, name = 'rrule'): Rule[] =>
  component.getAllProperties(name).map((property) => ruleFrom(property.toICALString().replace(/^.*:/s, '')));

/** The times that a pattern gives in a span, both ends included. It runs on the wall clock, and knows no zone. */
export function timesByPattern(pattern: string, first: CalendarTime, [from, to]: WallSpan): CalendarTime[] {
  const series = { start: `${wallText(first.wallMs)}Z`, repeat: pattern };
  try {
    const walls = wallStarts(series, 'UTC', wallText(from), wallText(to));
    return walls.map((wall) => ({ ...first, wallMs: Date.parse(`${wall}Z`) }));
  } catch (cause) {
    const isTooMany = cause instanceof Error && /maximum|exceeded/i.test(cause.message);
    throw new Error(isTooMany ? 'it repeats too often to be counted' : `its rule ${pattern} is malformed`, { cause });
  }
}
