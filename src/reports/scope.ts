import { DateTime } from 'luxon';
import type { Json, JsonObject } from '../../events/json.ts';
import { clip } from '../../events/text.ts';
import { readInstant } from '../guard/instant.ts';
import type { Line } from './lines.ts';
import { counted, visible } from './text.ts';

/** One value of a scope. `time` is how it reads on a clock, if it is an instant. */
export type ScopeField = { path: string; lines: string[]; time?: string };

/** In the host's zone, unless another is named. */
const local = (ms: number, zone?: string) =>
  DateTime.fromMillis(ms, { locale: 'en-US', zone })
    .toFormat("ccc d LLL yyyy, HH:mm:ss 'UTC'ZZ")
    .replace(':00 UTC', ' UTC');

export const when = (iso: string, zone?: string): string => local(Date.parse(iso), zone);

/**
 * Every field, in full. Texts are quoted line by line, so that no text can look like another field or like our output.
 */
export function scopeFields(value: Json, zone?: string, path = ''): ScopeField[] {
  if (typeof value === 'object' && value !== null && Object.keys(value).length > 0) {
    const pathOf = (key: string) => (Array.isArray(value) ? `${path}[${key}]` : fieldPath(path, key));
    return Object.entries(value).flatMap(([key, item]) => scopeFields(item, zone, pathOf(key)));
  }
  const parts = typeof value === 'string' ? value.split(/(?<=\n)/) : [value];
  return [{ path: visible(path || 'no arguments'), lines: parts.map(literal), time: clockTime(value, zone) }];
}

export const fieldPath = (parent: string, key: string): string =>
  `${parent && `${parent}.`}${/^[\w-]+$/.test(key) ? key : literal(key)}`;

/** A value as JSON, on one line. */
export const literal = (value: Json): string => visible(JSON.stringify(value));

/** How a value reads on a clock, if it is an instant. */
export function clockTime(value: Json, zone?: string): string | undefined {
  const instant = typeof value === 'string' && value.length < 80 ? readInstant(value) : undefined;
  return typeof instant === 'number' ? local(instant, zone) : undefined;
}

export const fieldLines = ({ path, lines, time }: ScopeField): Line[] =>
  lines.map((line, index) => {
    if (index > 0) return { text: `    ${line}` };
    return time ? { text: `${path}: ${time} ${line}`, aside: line } : { text: `${path}: ${line}` };
  });

const BRIEF_CHARS = 100;

/** The start of a value, as a reminder of something that is shown whole elsewhere or does not change. */
export function briefValue(value: Json, zone?: string): string {
  const text = clockTime(value, zone) ?? literal(value);
  const size = Array.isArray(value) && text.length > BRIEF_CHARS ? ` (${counted(value.length, 'item')})` : '';
  return clip(text, BRIEF_CHARS) + size;
}

/** One short line for each field of a record. */
export const briefLines = (fields: [key: string, value: Json][], zone?: string): Line[] =>
  fields.map(([key, value]) => ({ text: `${clip(fieldPath('', key), BRIEF_CHARS)}: ${briefValue(value, zone)}` }));

/** A record's own field, so that `constructor` is a name like any other. */
export const fieldOf = (record: JsonObject, key: string): Json | undefined =>
  Object.hasOwn(record, key) ? record[key] : undefined;
