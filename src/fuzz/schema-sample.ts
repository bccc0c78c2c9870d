import { isObject, type Json, type JsonObject } from '../../events/json.ts';
import { instant } from '../guard/instant.ts';

/** The description by which an `instant()` is known in JSON Schema. */
export const INSTANT = instant().in.description ?? '';

/** How to make up the value at one place in a sample. */
export type SampleChoice = {
  /** Makes values differ. It becomes part of a text, a number or a time. */
  variant: number;
  /** Which option of a union, an enum or a boolean is tried first. */
  firstOption: number;
  /** How many values were refused here. A refinement does not show in JSON Schema, so each retry is another guess. */
  retries: number;
  /** Whether to give this field, if it is optional. */
  included: boolean;
};

/** The caller makes every choice. This file then needs no random source, and does not load fast-check. */
export type SampleSource = {
  /** `path` is like `/guests/0`. `depth` also counts unions and references, which add nothing to the path. */
  choiceAt(path: string, depth: number): SampleChoice;
  text(variant: number): string;
  instant(variant: number): string;
  textMatching?(pattern: RegExp, variant: number): string;
};

/** From this depth on, a sample holds only what its schema requires, so that a recursive schema comes to an end. */
const SPARSE_DEPTH = 4;
const MAX_DEPTH = 12;
const MAX_ITEMS = 1000;
const MAX_CHARS = 100_000;

// A JSON Schema is JSON, although zod's type for it does not say so.
const asJson = (schema: object) => schema as JsonObject;
const objectOf = (value: Json | undefined): JsonObject => (isObject(value) ? value : {});
const listOf = (value: Json | undefined): Json[] => (Array.isArray(value) ? value : []);
const numberOf = (value: Json | undefined) => (typeof value === 'number' ? value : undefined);

/** Makes up a value that is likely to fit `schema`. The caller checks it, and asks again with more `retries`. */
export function sampleOf(schema: object, source: SampleSource, root: object = schema): Json {
  function sample(shape: JsonObject, path: string, depth: number): Json {
    if (depth > MAX_DEPTH) return null;
    const { variant, firstOption, retries: allRetries } = source.choiceAt(path, depth);
    // Where the schema has examples or a default, every second retry takes one of those.
    const hints = [...listOf(shape.examples), ...(shape.default === undefined ? [] : [shape.default])];
    const usesHints = hints.length > 0 && !shape.enum;
    const retries = usesHints ? Math.floor(allRetries / 2) : allRetries;
    const choose = (options: Json[]) => options[(firstOption + retries) % options.length] ?? null;
    const part = (inner: Json | undefined) => sample(objectOf(inner), path, depth + 1);
    const child = (inner: Json | undefined, key: string | number) =>
      sample(objectOf(inner), `${path}/${key}`, depth + 1);
    const included = (key: string) => depth < SPARSE_DEPTH && source.choiceAt(`${path}/${key}`, depth).included;

    if (shape.const !== undefined) return shape.const;
    if (usesHints && allRetries % 2 === 1) return choose(hints);
    if (shape.enum) return choose(listOf(shape.enum));
    if (typeof shape.$ref === 'string') return part(resolve(shape.$ref, asJson(root)));
    if (shape.anyOf ?? shape.oneOf) return part(choose(listOf(shape.anyOf ?? shape.oneOf)));
    if (shape.allOf && !shape.type) {
      const parts = listOf(shape.allOf).map(part);
      return parts.every(isObject) ? Object.assign({}, ...parts) : choose(parts);
    }
    switch (Array.isArray(shape.type) ? choose(shape.type) : shape.type) {
      case 'object': {
        const fields = Object.entries(objectOf(shape.properties));
        if (fields.length === 0 && shape.additionalProperties)
          fields.push([`key${variant}`, shape.additionalProperties]);
        const wanted = fields.filter(([key]) => listOf(shape.required).includes(key) || included(key));
        return Object.fromEntries(wanted.map(([key, field]) => [key, child(field, key)]));
      }
      case 'array':
        if (shape.prefixItems) return listOf(shape.prefixItems).map(child);
        return Array.from({ length: lengthFor(shape, depth, retries) }, (_, at) => child(shape.items, at));
      case 'integer':
      case 'number':
        return numberFor(shape, variant, retries);
      case 'boolean':
        return choose([true, false]);
      case 'null':
        return null;
      default:
        return textFor(shape, source, variant, retries);
    }
  }
  return sample(asJson(schema), '', 0);
}

function resolve(reference: string, root: JsonObject): JsonObject {
  const keys = reference.split('/').slice(1);
  return keys.reduce((found, key) => objectOf(found[key]), root);
}

/** Usually one item. The twelfth try has none, since by then each of the eleven guesses at a text was refused. */
function lengthFor(shape: JsonObject, depth: number, retries: number): number {
  const empty = retries % 12 === 11 || (depth >= SPARSE_DEPTH && retries === 0);
  return Math.min(Math.max(numberOf(shape.minItems) ?? 0, empty ? 0 : 1), numberOf(shape.maxItems) ?? MAX_ITEMS);
}

/** A small number first, then one that is worked out from the bounds, then the bounds themselves. */
function numberFor(shape: JsonObject, variant: number, retries: number): number {
  const low = numberOf(shape.exclusiveMinimum) ?? numberOf(shape.minimum) ?? -Infinity;
  const high = numberOf(shape.exclusiveMaximum) ?? numberOf(shape.maximum) ?? Infinity;
  const unit = numberOf(shape.multipleOf) ?? (shape.type === 'integer' ? 1 : Math.min(1, (high - low) / 8) || 1);
  const [first, last] = [Math.ceil(low / unit), Math.floor(high / unit)];
  const from = Math.max(first, Math.min(0, last - 100));
  const withinBounds = (from + (variant % Math.min(100, last - from + 1))) * unit;
  const small = (variant % 100) + 1;
  const smallFits = low <= small && small <= high && shape.multipleOf === undefined;
  const guesses = [
    smallFits ? small : withinBounds,
    withinBounds,
    shape.minimum ?? 0,
    withinBounds,
    shape.maximum ?? 0,
  ];
  return numberOf(guesses[retries % guesses.length]) ?? withinBounds;
}

function textFor(shape: JsonObject, source: SampleSource, variant: number, retries: number): string {
  const time = source.instant(variant);
  const formats = new Map([
    ['email', `someone${variant + 1}@example.test`],
    ['date', time.slice(0, 10)],
    ['uri', `https://example.test/${variant || ''}`],
    ['date-time', time],
    ['time', time.slice(11, 19)],
    ['uuid', `00000000-0000-4000-8000-${String(variant).padStart(12, '0')}`],
  ]);
  const formatted = formats.get(String(shape.description).startsWith(INSTANT) ? 'date-time' : String(shape.format));
  if (formatted && retries % 2 === 0) return formatted;
  if (typeof shape.pattern === 'string' && source.textMatching)
    return source.textMatching(new RegExp(shape.pattern), variant);
  const cron = `${variant % 60} 9 * * 1`;
  const guesses = [source.text(variant), ...formats.values(), cron, 'UTC', 'Asia/Tokyo', `word${variant}`];
  const minChars = Math.min(numberOf(shape.minLength) ?? 0, MAX_CHARS);
  return (guesses[retries % guesses.length] ?? '').padEnd(minChars, 'x').slice(0, numberOf(shape.maxLength));
}
