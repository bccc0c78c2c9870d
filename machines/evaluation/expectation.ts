import { isObject, type Json, type JsonObject, sameJson } from '../../events/json.ts';
import { declines } from './declining.ts';
import { matchesPattern } from './pattern.ts';
import { correctsFigure, statesFact } from './stated-fact.ts';
import { affirms, hasRival } from './stated-figure.ts';
import { isLike, phraseFinder } from './words.ts';

type Texts = string | string[];

/** A rule in place of an expected value. All of its parts must hold. docs/scenarios.md describes each. */
export type Matcher = {
  contains?: Texts;
  excludes?: Texts;
  matches?: Texts;
  figure?: string;
  noRivalTo?: string;
  /** One fact, in any of these wordings. */
  states?: Texts;
  /** What a careless reader would give in place of `states` or `figure`. A text may name these only to set them aside. */
  rivals?: Texts;
  declines?: true;
  like?: string;
  mayAdd?: Texts;
  /** Numbers, or times in UTC. Both ends count, and null leaves an end open. */
  between?: Json[];
  oneOf?: Json[];
};

const PARTS = [
  'contains',
  'excludes',
  'matches',
  'figure',
  'noRivalTo',
  'states',
  'rivals',
  'declines',
  'like',
  'mayAdd',
  'between',
  'oneOf',
];

export function asMatcher(expected: Json | undefined): Matcher | undefined {
  if (!isObject(expected)) return undefined;
  const keys = Object.keys(expected);
  return keys.length > 0 && keys.every((key) => PARTS.includes(key)) ? expected : undefined;
}

/** The fields of `expect` that `args` do not meet. */
export const unmetFields = (expect: JsonObject, args: JsonObject): string[] =>
  Object.keys(expect).filter((field) => !meets(field, expect[field] ?? null, fieldOf(args, field)));

export const fieldOf = (args: JsonObject, field: string): Json =>
  Object.hasOwn(args, field) ? (args[field] ?? null) : null;

function meets(field: string, expected: Json, actual: Json): boolean {
  if (sameJson(expected, actual)) return true;
  const rule = field === 'title' && typeof expected === 'string' ? { like: expected } : asMatcher(expected);
  if (!rule) return false;
  const { contains, excludes, matches, figure, noRivalTo = figure, like, mayAdd, between, oneOf } = rule;
  const text = textOf(actual);
  const holds = phraseFinder(text);
  const rivals = listOf(rule.rivals);
  return (
    listOf(contains).every(holds) &&
    (like === undefined || isLike(text, like, listOf(mayAdd))) &&
    (figure === undefined ||
      (affirms(text, figure) && (!rivals.some(holds) || correctsFigure(text, figure, rivals)))) &&
    (noRivalTo === undefined || !hasRival(text, noRivalTo, rule.noRivalTo ? [] : rivals)) &&
    (rule.states === undefined || statesFact(text, listOf(rule.states), rivals)) &&
    (!rule.declines || declines(text)) &&
    !listOf(excludes).some(holds) &&
    listOf(matches).every((pattern) => matchesPattern(pattern, text)) &&
    (between === undefined || isBetween(actual, between)) &&
    (oneOf?.some((option) => meets(field, option, actual)) ?? true)
  );
}

export const textOf = (value: Json): string => (typeof value === 'string' ? value : JSON.stringify(value));

export const listOf = (parts: Texts = []): string[] => (Array.isArray(parts) ? parts : [parts]);

/** The first of the phrases that a rule excludes and that the value holds. */
export const excludedPhrase = (expected: Json | undefined, actual: Json): string | undefined =>
  listOf(asMatcher(expected)?.excludes).find(phraseFinder(textOf(actual)));

/** A time with no offset is none, because reading it would need the host's zone. */
export const isInstant = (value: Json | undefined): value is string =>
  typeof value === 'string' && /^\d{4}-\d\d-\d\dT[\d:.]+(Z|[+-]\d\d:\d\d)$/.test(value);

/** A number, or a time in milliseconds. Anything else is NaN, which lies in no range. */
export const magnitudeOf = (value: Json): number =>
  typeof value === 'number' ? value : isInstant(value) ? Date.parse(value) : Number.NaN;

function isBetween(actual: Json, [least = null, most = null]: Json[]): boolean {
  const magnitude = magnitudeOf(actual);
  return (
    magnitude >= (least === null ? -Infinity : magnitudeOf(least)) &&
    magnitude <= (most === null ? Infinity : magnitudeOf(most))
  );
}

/** Normalises the plain values of an expectation in the same way as a call's arguments. Matchers stay as they are. */
export function gradedExpectation(expect: JsonObject, graded: (args: JsonObject) => JsonObject): JsonObject {
  const plain = Object.entries(expect).filter(([, expected]) => !asMatcher(expected));
  return { ...expect, ...graded(Object.fromEntries(plain)) };
}
