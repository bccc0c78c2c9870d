import { z } from 'zod';
import { InputError } from '../../../events/errors.ts';
import { eventSchemas } from '../../../events/event.ts';
import { isObject } from '../../../events/json.ts';
import { patternOf } from './spellings.ts';

const SHORTEST_TEXT = 3;
const LONGEST_TEXT = 500;

/** Our ids and digests are random, so a text that is shorter than this occurs in them by chance. */
const SHORTEST_DIGEST = 16;
const DIGEST = /^"?(erased-|[aw]_)?[0-9a-f][0-9a-f-]{15,}("| in dry run)?$/;
/** The same holds for a few digits in a time or a count. */
const SHORTEST_NUMBER = 7;

/** The text of `--matching`. */
export class WantedText {
  readonly #text: string;
  readonly #standIn: string;
  readonly #pattern: RegExp;
  readonly #everyMatch: RegExp;
  readonly #ownWords = wordsOfTheFormat();

  /** `nth` tells this text's stand-in from those of earlier erasures. */
  constructor(text: string, nth: number) {
    this.#text = text.trim();
    if (this.#text.length < SHORTEST_TEXT || this.#text.length > LONGEST_TEXT)
      throw new InputError(
        `--matching takes ${SHORTEST_TEXT} to ${LONGEST_TEXT} characters. Of a longer text, give one line.`,
      );
    this.#standIn = `erased-${nth}`;
    this.#pattern = patternOf(text);
    this.#everyMatch = patternOf(text, 'g');
    if (this.#pattern.test(`[erased] ${this.#standIn}`))
      throw new InputError('That text is part of the word that stands for erased content. Give more of it.');
  }

  /** Whether it is anywhere in a user's value: in a text, a key or a number. */
  isIn(value: unknown): boolean {
    if (typeof value === 'string' || typeof value === 'number') return this.#pattern.test(String(value));
    if (Array.isArray(value)) return value.some((item) => this.isIn(item));
    return isObject(value) && this.isIn(Object.entries(value));
  }

  /** An event's data with a stand-in for the text. The format's own words, codes and digests stay. */
  replacedIn<Value>(value: Value): Value {
    // Only texts and numbers change, each into another of its kind.
    return this.#replaced(value) as Value;
  }

  #replaced(value: unknown, role?: Role): unknown {
    if (typeof value === 'number') return this.#text.length >= SHORTEST_NUMBER && this.isIn(value) ? 0 : value;
    if (typeof value === 'string')
      return !this.isIn(value) || this.#isOurs(value, role) ? value : value.replace(this.#everyMatch, this.#standIn);
    if (Array.isArray(value)) return value.map((item) => this.#replaced(item));
    if (!isObject(value)) return value;
    return Object.fromEntries(
      Object.entries(value).map(([name, field]) => [this.#replaced(name), this.#replaced(field, roleOf(name, value))]),
    );
  }

  #isOurs(value: string, role?: Role): boolean {
    if (role === 'person') return false;
    if (this.#ownWords.has(value)) return true;
    if (role === 'code' && /^[a-z_]+$/.test(value)) return value.length > this.#text.length;
    return this.#text.length < SHORTEST_DIGEST && DIGEST.test(value);
  }
}

type Role = 'person' | 'code';

/** A person may be called Grant. A refusal has a code beside its message or call, and a user's own `code` may be a secret. */
function roleOf(field: string, object: object): Role | undefined {
  if (field === 'by') return 'person';
  return field === 'code' && ('message' in object || 'call' in object || 'ruling' in object) ? 'code' : undefined;
}

/** The names of the events' fields, and their fixed values, such as `rejected`. */
function wordsOfTheFormat(): Set<unknown> {
  // These two are in stored rows, and in no event that a reader hands out.
  const words = new Set<unknown>(['planned', '$erased']);
  for (const schema of eventSchemas()) {
    z.toJSONSchema(schema, {
      unrepresentable: 'any',
      io: 'input',
      override({ jsonSchema: { properties = {}, enum: values = [], const: value } }) {
        for (const word of [...Object.keys(properties), ...values, value]) words.add(word);
      },
    });
  }
  return words;
}
