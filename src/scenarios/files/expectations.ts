import { z } from 'zod';
import { isObject, type Json, type JsonObject } from '../../../events/json.ts';
import { asMatcher, magnitudeOf } from '../../../machines/evaluation/expectation.ts';
import type { Reader } from '../../files/reader.ts';
import { fieldsOf, isTime, optionsOf, shapeOf } from '../../files/shape.ts';
import { unknownName } from '../../files/unknown-name.ts';
import type { Path } from '../../files/written.ts';
import { instant } from '../../guard/instant.ts';
import type { WorldTool } from '../../harness/world.ts';
import { rule } from './format.ts';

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
      reader.note([...path, key], unknownName('argument', key, [...new Set(fields.map(({ name }) => name))]));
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
  // A value that the tool takes for no value, such as `cc: []`, says that the argument must be left out.
  const parsed = schema.safeParse(value);
  if (parsed.success && parsed.data === undefined) return null;
  const takesObjects = optionsOf(shapeOf(schema)).some(({ type = 'object' }) => type === 'object');
  // An argument may be an object whose own keys are spelt like the parts of a rule.
  const ownKeys = optionsOf(shapeOf(schema)).flatMap(({ properties = {} }) => Object.keys(properties));
  if (
    !isObject(value) ||
    (takesObjects && (!asMatcher(value) || Object.keys(value).every((key) => ownKeys.includes(key))))
  ) {
    const read = reader.read(schema, value, path);
    return read === undefined ? undefined : JSON.parse(JSON.stringify(read));
  }

  const { oneOf, between, ...words } = reader.fields(rule, value, path);
  if (Object.values(value).every((part) => part === null))
    return reader.note(path, 'says nothing. Give a value, or a rule such as contains, between or oneOf');
  if (words.mayAdd !== undefined && value.like === undefined)
    return reader.note([...path, 'mayAdd'], 'needs "like" beside it, with the title');
  if (words.rivals !== undefined && value.states === undefined && value.figure === undefined)
    return reader.note([...path, 'rivals'], 'needs "states" or "figure" beside it, with the right fact');
  if (isTime(schema) && Object.keys(words).length > 0)
    return reader.note(path, 'is a time, and has no words to look for. Give the time, between or oneOf');
  const options = oneOf?.map((option, index) => {
    const read = readValue(reader, schema, option, [...path, 'oneOf', index], graded) ?? null;
    return read === null || asMatcher(read) ? read : graded(read);
  });
  const ends = between && readRange(reader, schema, between, [...path, 'between']);
  return { ...words, ...(ends && { between: ends }), ...(options && { oneOf: options }) };
}

/** An end need not be a value that the tool accepts, so it is read as any number or any time. */
function readRange(reader: Reader, schema: z.ZodType, written: Json[], path: Path): Json[] | undefined {
  const isNumber = optionsOf(shapeOf(schema)).some(({ type }) => type === 'number' || type === 'integer');
  if (!isNumber && !isTime(schema)) return reader.note(path, 'suits only a number or a time. Use oneOf or matches');
  if (written.every((end) => end === null)) return reader.note(path, 'says nothing. Give at least one end');
  const end: z.ZodType<Json> = isNumber ? z.number() : instant();
  const [least = null, most = null] = written.map((each, index) =>
    each === null ? null : reader.read(end, each, [...path, index]),
  );
  if (magnitudeOf(least) > magnitudeOf(most))
    return reader.note(path, 'ends before it begins. Give the lower end first');
  return [least, most];
}
