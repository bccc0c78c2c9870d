import type { z } from 'zod';
import { isObject } from '../../events/json.ts';
import { likely } from '../../events/likely.ts';
import { memo } from '../../events/memo.ts';
import { clip } from '../../events/text.ts';
import { utc } from '../../events/time.ts';
import { readInstant } from '../guard/instant.ts';
import { fieldAt, located, type Problem } from './located.ts';
import { inner, type JsonSchema, optionsOf, shapeOf, takesDates } from './shape.ts';
import { unknownName } from './unknown-name.ts';
import type { Path, Source } from './written.ts';

const DAY_ALONE = /^[\d-]{10}$/;
const TRUTHS = new Map([
  ...['true', 'yes', 'on'].map((word) => [word, true] as const),
  ...['false', 'no', 'off'].map((word) => [word, false] as const),
]);
const KINDS: Record<string, string> = {
  string: 'a text',
  array: 'a list',
  object: 'keys with values',
  int: 'a whole number',
  number: 'a number',
  boolean: 'true or false',
};

/** Reads the parts of one source by their schemas. It notes each mistake and goes on, so that all come at once. */
export class Reader {
  readonly #source: Source;
  readonly #zone: string;
  readonly #mistakes = new Map<string, Problem>();

  constructor(source: Source, zone: string) {
    this.#source = source;
    this.#zone = zone;
  }

  /** A field's first mistake is its cause, and any other follows from it. */
  note(path: Path, problem: string): undefined {
    const field = fieldAt(path);
    if (!this.#mistakes.has(field)) this.#mistakes.set(field, { path, problem });
  }

  get mistakes(): string[] {
    return located(this.#source, [...this.#mistakes.values()]).map(({ text }) => text);
  }

  get clean(): boolean {
    return this.#mistakes.size === 0;
  }

  read<Value>(schema: z.ZodType<Value>, value: unknown, path: Path): Value | undefined {
    return this.parse(schema, this.tidy(shapeOf(schema), value, path), path);
  }

  /** Those fields of an object that are right. */
  fields<Schema extends z.ZodObject>(schema: Schema, value: unknown, path: Path): Partial<z.output<Schema>> {
    const tidied = this.tidy(shapeOf(schema), value, path);
    if (!isObject(tidied)) {
      this.parse(schema, tidied, path);
      return {};
    }
    const fields = Object.entries(schema.shape).map(([key, field]) => [
      key,
      this.parse(field, tidied[key], [...path, key]),
    ]);
    return Object.fromEntries(fields.filter(([, field]) => field !== undefined));
  }

  parse<Value>(schema: z.ZodType<Value>, value: unknown, path: Path): Value | undefined {
    const { data, error } = schema.safeParse(value, { reportInput: true, error: wrongType });
    for (const issue of error?.issues ?? []) this.note([...path, ...issue.path], problemOf(issue));
    return data;
  }

  /** Spells a value as its shape wants it. YAML cannot know that `2027` is a subject, nor a time's zone. */
  tidy(whole: JsonSchema, value: unknown, path: Path, isAllDay = false): unknown {
    if (value instanceof Date) return value.toJSON();
    const shape = optionFor(whole, value);
    if (Array.isArray(value))
      return value.map((item, index) =>
        this.tidy(inner(shape.prefixItems?.[index] ?? shape.items), item, [...path, index]),
      );
    if (isObject(value)) return this.#tidyKeys(shape, value, path);
    if (typeof value === 'number' || typeof value === 'boolean')
      return shape.type === 'string' ? (this.#source.typed?.(path) ?? String(value)) : value;
    if (typeof value !== 'string') return value;
    if (shape.type === 'boolean') return TRUTHS.get(value.toLowerCase()) ?? value;
    if (shape.type === 'number' || shape.type === 'integer')
      return /^-?\d+(\.\d+)?$/.test(value) ? Number(value) : value;
    if (shape.format !== 'date-time') return value;
    if (DAY_ALONE.test(value) && (isAllDay || takesDates(shape))) return value;
    const time = this.#time(value);
    if (typeof time === 'string') return time;
    const remedy = 'Give a time like 2027-03-09 14:00, or with its offset, like 2027-03-09 14:00 -08:00';
    this.note(path, `${JSON.stringify(clip(value, 80))} ${time.problem}. ${remedy}`);
    return value;
  }

  /** A day alone is its midnight, unless it belongs to an all-day event. */
  #time = memo((text: string) => {
    const full = text
      .trim()
      .replace(DAY_ALONE, '$& 00:00')
      .replace(/^([\d-]{10}) +(?=\d:)/, '$1 0');
    const ms = readInstant(full, this.#zone);
    return typeof ms === 'number' ? utc(ms) : ms;
  });

  #tidyKeys({ properties, additionalProperties }: JsonSchema, value: Record<string, unknown>, path: Path): object {
    const entries: [string, unknown][] = [];
    for (const [written, item] of Object.entries(value)) {
      let key: string | undefined = written;
      if (properties && !additionalProperties && !Object.hasOwn(properties, written)) {
        this.note([...path, written], unknownName('key', written, Object.keys(properties)));
        // Read as what was meant, so that one slip is one mistake.
        key = likely(written, Object.keys(properties));
        if (key === undefined || Object.hasOwn(value, key)) continue;
      }
      const shape = inner(properties?.[key] ?? additionalProperties);
      const leftEmpty =
        item === null && properties?.[key] && optionsOf(shape).every(({ type }) => type && !type.includes('null'));
      if (item !== undefined && !leftEmpty)
        entries.push([key, this.tidy(shape, item, [...path, written], value.allDay === true)]);
    }
    return Object.fromEntries(entries);
  }
}

/** The option of a union that a value is meant for. */
function optionFor(shape: JsonSchema, value: unknown): JsonSchema {
  const options = optionsOf(shape);
  if (options.length === 1) return options[0] ?? shape;
  const type = Array.isArray(value) ? 'array' : typeof value;
  const tagged = ({ properties = {} }: JsonSchema) =>
    Object.entries(properties).every(([key, field]) => [undefined, Object(value)[key]].includes(inner(field).const));
  const fitting = options.filter((each) => (each.type === 'integer' ? 'number' : each.type) === type && tagged(each));
  return fitting.length > 1 ? {} : (fitting[0] ?? options.find((each) => each.type === 'string') ?? {});
}

function problemOf(issue: z.core.$ZodIssue): string {
  const { code, input, message } = issue;
  if (input === undefined && code !== 'custom') return 'is missing. Add it';
  if (code === 'invalid_value')
    return unknownName('choice', clip(JSON.stringify(input), 62).replaceAll('"', ''), issue.values.map(String));
  return message;
}

/** Replaces zod's own message for a value of the wrong type. A message that the schema gives comes first. */
function wrongType(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code !== 'invalid_type') return undefined;
  const { input } = issue;
  const found = input === null ? 'nothing' : (KINDS[Array.isArray(input) ? 'array' : typeof input] ?? typeof input);
  const quote =
    issue.expected === 'string' && isObject(input) ? '. Put a text that holds ": " or braces in quotes' : '';
  return `holds ${found}. Give ${KINDS[issue.expected] ?? issue.expected}${quote}`;
}
