import { z } from 'zod';
import { isObject, type Json, type JsonObject } from '../../../events/json.ts';
import { asMatcher } from '../../../machines/evaluation/expectation.ts';
import type { WorldTool } from '../../harness/world.ts';
import { rule } from './format.ts';
import type { Reader } from './reader.ts';
import { fieldsOf, isTime, optionsOf, shapeOf } from './shape.ts';
import { unknown } from './unknown-name.ts';
import type { Path } from './written.ts';

export type ExpectedTool = Pick<WorldTool<JsonObject>, 'input' | 'graded'>;

/** A final reply is graded like a call with this one argument. */
export const ANSWER: ExpectedTool = { input: z.object({ text: z.string() }) };

/** Spells each expected value as the first of `tools` that has the field would, since that is what is compared. */
export function readExpectation(
  reader: Reader,
  tools: readonly ExpectedTool[],
  written: JsonObject,
  state: JsonObject | undefined,
  path: Path,
): JsonObject {
  const fields = tools.flatMap((tool) => [...fieldsOf(tool.input)].map(([name, schema]) => ({ tool, name, schema })));
  if (fields.length === 0 && tools.some(({ input }) => shapeOf(input).additionalProperties)) return written;
  const expect: JsonObject = {};
  for (const [key, value] of Object.entries(written)) {
    const field = fields.find(({ name }) => name === key);
    if (!field) {
      reader.note([...path, key], unknown('argument', key, [...new Set(fields.map(({ name }) => name))]));
      continue;
    }
    // Grading spells a plain value itself, but does not look inside `oneOf`.
    const graded = (option: Json) => (state && field.tool.graded?.({ [key]: option }, state)[key]) ?? option;
    const read = readValue(reader, field.schema, value, [...path, key], graded);
    if (read !== undefined) expect[key] = read;
  }
  return expect;
}

function readValue(
  reader: Reader,
  schema: z.ZodType,
  value: Json,
  path: Path,
  graded: (option: Json) => Json,
): Json | undefined {
  if (value === null && !schema.safeParse(null).success)
    return reader.note(path, 'is empty. Give the expected value, or leave the key out to allow any');
  const takesObjects = optionsOf(shapeOf(schema)).some(({ type = 'object' }) => type === 'object');
  if (!isObject(value) || (takesObjects && !asMatcher(value))) {
    const read = reader.read(schema, value, path);
    return read === undefined ? undefined : JSON.parse(JSON.stringify(read));
  }

  const { oneOf, ...words } = reader.fields(rule, value, path);
  if (Object.values(value).every((part) => part === null))
    return reader.note(path, 'says nothing. Give a value, or contains, excludes or oneOf');
  if (isTime(schema) && (words.contains ?? words.excludes) !== undefined)
    return reader.note(path, 'is a time, and has no words to look for. Give the time, or oneOf');
  const options = oneOf?.map((option, index) => {
    const read = readValue(reader, schema, option, [...path, 'oneOf', index], graded) ?? null;
    return read === null || asMatcher(read) ? read : graded(read);
  });
  return options ? { ...words, oneOf: options } : words;
}
