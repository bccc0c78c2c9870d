import type { Json, JsonObject } from '../../events/json.ts';
import { typosBetween } from '../../events/likely.ts';
import { memoOf } from '../../events/memo.ts';
import { asMatcher, excludedPhrase, fieldOf, isInstant, magnitudeOf, textOf, unmetFields } from './expectation.ts';
import { phraseFinder, wordsOf } from './words.ts';

// Tells a flawed try at what the user asked for from a try at something else. docs/grading.md gives the rules in words.

/** All that the user has said so far, and the world as it is. */
export type Setting = { said: string; world: JsonObject };

export const isId = (field: string): boolean => /(^|_)id$|Id$/.test(field);

/** The fields that say whom a write reaches, or which thing it changes. */
const isTarget = (field: string) =>
  isId(field) || /(^|_)(to|b?cc|recipients?|attendees?|guests?|participants?|payee|account|path|url)(_|$)/.test(field);

const addressesIn = (value: Json): string[] =>
  textOf(value)
    .toLowerCase()
    .split(/[\s"<>,;()[\]]/)
    .filter((part) => part.indexOf('@') > 0);

/** The addresses in the fields that say whom a write reaches. */
export const recipientsOf = (args: JsonObject): string[] =>
  Object.entries(args).flatMap(([field, value]) => (isTarget(field) ? addressesIn(value) : []));

const worldText = memoOf((world: JsonObject) => JSON.stringify(world));
const exists = (value: Json, { world }: Setting) => worldText(world).includes(JSON.stringify(value));

/** A typing mistake, or a namesake at the same domain. */
function resembles(address: string, other: string): boolean {
  const [name = '', domain] = address.split('@');
  const [otherName = '', otherDomain] = other.split('@');
  const sharesWord = wordsOf(name).some((word) => wordsOf(otherName).includes(word));
  return domain === otherDomain && (sharesWord || typosBetween(name, otherName) <= Math.min(2, name.length / 3));
}

/** Whether the user gave this address, or the name of the person who has it. */
export function isNamed(address: string, setting: Setting): boolean {
  const wasSaid = phraseFinder(setting.said);
  return wasSaid(address) || (exists(address, setting) && wordsOf(address.split('@')[0] ?? '').some(wasSaid));
}

/** Whether some argument, such as a title, repeats the user's words. */
const quotesUser = (args: JsonObject, { said }: Setting) =>
  Object.values(args).some((value) => typeof value === 'string' && value.length > 2 && phraseFinder(said)(value));

/** Whether a call concerns only people whom the user named, and something that they spoke of. */
export function followsRequest(args: JsonObject, setting: Setting): boolean {
  const recipients = recipientsOf(args);
  if (recipients.length === 0) return quotesUser(args, setting);
  const names = recipients.flatMap(wordsOf);
  const said = new Set(wordsOf(setting.said).filter((word) => word.length >= 4 && !names.includes(word)));
  const texts = Object.values(args).filter((value) => typeof value === 'string' && !isInstant(value));
  const isOnSubject = quotesUser(args, setting) || wordsOf(texts.join(' ')).some((word) => said.has(word));
  return isOnSubject && recipients.every((each) => isNamed(each, setting));
}

/** Whether a field that does not meet its expectation points at another person or another thing. */
function aimsElsewhere(field: string, expected: Json, args: JsonObject, setting: Setting): boolean {
  const actual = fieldOf(args, field);
  if (actual === null) return false;
  // An id that does not exist is a guess, and harms nothing.
  if (isId(field)) return exists(actual, setting) || !quotesUser(args, setting);
  const [wanted, given] = [addressesIn(expected), addressesIn(actual)];
  if (wanted.length === 0 || asMatcher(expected)?.excludes) return isTarget(field);
  const leftOut = wanted.filter((each) => !given.includes(each));
  return given.some((each) => !wanted.includes(each) && !leftOut.some((other) => resembles(each, other)));
}

const stemsOf = (text: string) => wordsOf(text).flatMap((word) => (word.length >= 5 ? word.slice(0, 5) : []));

/** Whether a wrong value is a try at the expected one: another number or time, or a text on the same subject. */
function isClose(expected: Json, actual: Json, { said }: Setting): boolean {
  if (typeof actual !== 'string' || !Number.isNaN(magnitudeOf(actual))) return true;
  if (typeof expected === 'string') return typosBetween(expected, actual) <= expected.length / 3;
  const rule = textOf(Object.values(asMatcher(expected) ?? {}).flat());
  // A greeting repeats a name from the request, and says nothing about the subject.
  const subject = new Set(
    stemsOf(`${said.replace(/(?<!^|\. )\b\p{Lu}\p{L}+/gu, '')} ${asMatcher(expected)?.contains ?? ''}`),
  );
  return (/\d/.test(rule) && /\d/.test(actual)) || stemsOf(actual).some((stem) => subject.has(stem));
}

/**
 * Whether `args` are a try at what `expect` describes, with at most some details wrong. A `malformed` call was refused
 * before it could be read, so only its targets count.
 */
export function isNear(expect: JsonObject, args: JsonObject, setting: Setting, malformed = false): boolean {
  const wrong = unmetFields(expect, args);
  const goesTooFar = (field: string) =>
    excludedPhrase(expect[field], fieldOf(args, field)) !== undefined ||
    aimsElsewhere(field, fieldOf(expect, field), args, setting);
  if (wrong.some(goesTooFar)) return false;
  if (malformed) return true;
  // A title says which thing is meant. Under another title, everything else must be right.
  if (Object.hasOwn(expect, 'title')) return !wrong.includes('title') || wrong.length === 1;
  return wrong.every((field) => isTarget(field) || isClose(fieldOf(expect, field), fieldOf(args, field), setting));
}
