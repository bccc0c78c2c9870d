import fc from 'fast-check';
import { isObject, type Json, type JsonObject } from '../../events/json.ts';
import { type Parsed, parseArguments, schemaOf } from '../guard/arguments.ts';
import type { ToolRules } from '../guard/tool.ts';
import { INSTANT } from '../scenarios/files/shape.ts';

const ATTEMPTS = 300;
const MAX_DEPTH = 12;
const MAX_LENGTH = 1000;

const instantAt = (n: number) => new Date(Date.UTC(2027, 2, 9, n % 1000)).toISOString();
const FORMATS: Record<string, (n: number) => string> = {
  word: (n) => `text${n}`,
  email: (n) => `person${n}@example.test`,
  'date-time': instantAt,
  date: (n) => instantAt(n).slice(0, 10),
  time: (n) => instantAt(n).slice(11, 19),
  uri: (n) => `https://example.test/${n}`,
  uuid: (n) => `00000000-0000-4000-8000-${String(n).padStart(12, '0')}`,
};

/** Input that the tool accepts, drawn from its JSON Schema; or why the last attempt was refused. */
export function drawInput(tool: ToolRules, seed: number): { input: unknown; parsed: Parsed } | { problem: string } {
  const root = schemaOf(tool).jsonSchema;
  /** How often each field was refused. Only those are drawn again, since a refinement shows in no JSON Schema. */
  const refusals = new Map<string, number>();
  let problem = '';
  for (let attempt = 0, round = 0; attempt < ATTEMPTS; attempt++) {
    try {
      const input = drawn(root, refusals, (seed >>> 0) + round * 7919);
      const parsed = parseArguments(tool, input);
      if (!('problem' in parsed)) return { input, parsed };
      problem = parsed.problem;
      const issues = tool.input.safeParse(input).error?.issues ?? [];
      const paths = new Set(issues.map(({ path }) => path.map((key) => `/${String(key)}`).join('')));
      for (const path of paths) refusals.set(path, (refusals.get(path) ?? 0) + 1);
      if (paths.size === 0 || paths.has('') || attempt % 20 === 19) round++;
    } catch (error) {
      return { problem: problem || String(error) };
    }
  }
  return { problem };
}

const objectOf = (value: Json | undefined): JsonObject => (isObject(value) ? value : {});
const listOf = (value: Json | undefined): Json[] => (Array.isArray(value) ? value : []);
const numberOf = (value: Json | undefined) => (typeof value === 'number' ? value : undefined);

function drawn(root: JsonObject, refusals: ReadonlyMap<string, number>, seed: number): Json {
  function draw(schema: JsonObject, path: string, outer: number, depth: number): Json {
    if (depth > MAX_DEPTH) return null;
    // A list may be refused as a whole for one of its items.
    const retries = (refusals.get(path) ?? 0) + (refusals.get(/^(.+)\/\d+$/.exec(path)?.[1] ?? '?') ?? 0);
    const salt = [...path].reduce((sum, char) => (sum * 31 + char.charCodeAt(0)) | 0, outer);
    const take = <T>(arbitrary: fc.Arbitrary<T>) =>
      // One run gives one value.
      fc.sample(fc.noBias(arbitrary), { seed: salt + retries, numRuns: 1 })[0] as T;
    const n = take(fc.nat(9999));
    const inner = (each: Json | undefined, key?: string | number) =>
      draw(objectOf(each), key === undefined ? path : `${path}/${key}`, path ? n : outer, depth + 1);
    const choose = (options: Json[]) => options[n % options.length] ?? null;

    if (typeof schema.$ref === 'string') {
      const keys = schema.$ref.split('/').slice(1);
      return inner(keys.reduce<Json | undefined>((found, key) => objectOf(found)[key], root));
    }
    if (schema.const !== undefined) return schema.const;
    if (schema.enum) return choose(listOf(schema.enum));
    if (schema.anyOf ?? schema.oneOf) return inner(choose(listOf(schema.anyOf ?? schema.oneOf)));
    if (schema.allOf && !schema.type) {
      const parts = listOf(schema.allOf).map((part) => inner(part));
      return parts.every(isObject) ? Object.assign({}, ...parts) : choose(parts);
    }
    const hints = [...listOf(schema.examples), ...(schema.default === undefined ? [] : [schema.default])];
    if (hints.length > 0 && retries % 2 === 1) return choose(hints);

    switch (Array.isArray(schema.type) ? choose(schema.type) : schema.type) {
      case 'object': {
        const fields = Object.entries(objectOf(schema.properties));
        const wanted = fields.filter(
          ([key], at) =>
            listOf(schema.required).includes(key) ||
            (depth < 4 && (refusals.get(`${path}/${key}`) ?? 0) < 12 && (n >> (at % 10)) % 4 > 0),
        );
        if (fields.length === 0 && schema.additionalProperties && (retries + n) % 2 === 0)
          wanted.push([`key${n}`, schema.additionalProperties]);
        return Object.fromEntries(wanted.map(([key, field]) => [key, inner(field, key)]));
      }
      case 'array': {
        if (schema.prefixItems) return listOf(schema.prefixItems).map((item, at) => inner(item, at));
        const length = Math.max(numberOf(schema.minItems) ?? 0, depth < 4 ? 1 : 0);
        return Array.from({ length: Math.min(length, numberOf(schema.maxItems) ?? MAX_LENGTH) }, (_, at) =>
          inner(schema.items, at),
        );
      }
      case 'integer':
      case 'number':
        return numberIn(schema, n);
      case 'boolean':
        return n % 2 === 0;
      case 'null':
        return null;
      default: {
        const named = schema.description === INSTANT ? 'date-time' : String(schema.format);
        const format = Object.hasOwn(FORMATS, named) && retries % 2 === 0 ? FORMATS[named] : undefined;
        if (format) return format(n);
        if (typeof schema.pattern === 'string') return take(fc.stringMatching(new RegExp(schema.pattern)));
        const guesses = Object.values(FORMATS);
        const text = guesses[retries % guesses.length]?.(n) ?? '';
        const least = Math.min(numberOf(schema.minLength) ?? 0, 100 * MAX_LENGTH);
        return text.padEnd(least, 'x').slice(0, numberOf(schema.maxLength));
      }
    }
  }
  return draw(root, '', seed, 0);
}

function numberIn(schema: JsonObject, n: number): number {
  const low = numberOf(schema.exclusiveMinimum) ?? numberOf(schema.minimum) ?? -Infinity;
  const high = numberOf(schema.exclusiveMaximum) ?? numberOf(schema.maximum) ?? Infinity;
  const unit = numberOf(schema.multipleOf) ?? (schema.type === 'integer' ? 1 : Math.min(1, (high - low) / 8) || 1);
  const [first, last] = [Math.ceil(low / unit), Math.floor(high / unit)];
  const from = Math.max(first, Math.min(0, last - 100));
  return (from + (n % Math.min(100, last - from + 1))) * unit;
}
