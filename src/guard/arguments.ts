import { z } from 'zod';
import { digest } from '../../events/chain.ts';
import { messageOf } from '../../events/errors.ts';
import { firstInexactNumber } from '../../events/exact-numbers.ts';
import type { Call, Range } from '../../events/guard-events.ts';
import { canonical, isObject, type JsonObject, LIMITS, sameJson, scopeText, tooDeep } from '../../events/json.ts';
import { memoOf } from '../../events/memo.ts';
import { clip } from '../../events/text.ts';
import { readInstant } from './instant.ts';
import { stringify } from './storable.ts';
import { deepStrict } from './strict.ts';
import { isRead, needsApproval, type Target, type ToolRules } from './tool.ts';

const AS_INPUT = { io: 'input', unrepresentable: 'any' } as const;

const preparedSchema = memoOf((input: z.ZodType): { strict: z.ZodType; jsonSchema: JsonObject; digest: string } => {
  const text = JSON.stringify(z.toJSONSchema(input, { ...AS_INPUT, override: listRequired }));
  // The digest leaves defaults out. A default may differ between processes, and a scope already contains the value that
  // was filled in.
  const bound = z.toJSONSchema(input, { ...AS_INPUT, override: ({ jsonSchema }) => delete jsonSchema.default });
  // Do not use `z.compile` here. A compiled union can choose another branch, which would change a scope while the
  // digest stayed the same.
  return {
    strict: deepStrict(input),
    jsonSchema: JSON.parse(text),
    digest: digest(JSON.stringify(bound)).slice(0, 16),
  };
});

export const schemaOf = ({ input }: ToolRules) => preparedSchema(input);

/** The order in which to show a connector's fields to an approver. It is left out where it is alphabetical. */
export function fieldOrderOf(tool: ToolRules): string[] | undefined {
  const order = tool.fieldOrder ?? (tool.gated ? Object.keys(schemaOf(tool).jsonSchema.properties ?? {}) : []);
  return sameJson(order, order.toSorted()) ? undefined : order;
}

/**
 * Corrects the `required` list. zod leaves out preprocessed fields, such as `addresses()`, even though it refuses a
 * call without them.
 */
const listRequired: NonNullable<z.core.ToJSONSchemaParams['override']> = ({ zodSchema, jsonSchema }) => {
  if (!(zodSchema instanceof z.core.$ZodObject)) return;
  const needed = (key: string, field: z.core.$ZodType) => {
    try {
      return field instanceof z.core.$ZodPipe && !z.object({ [key]: field }).safeParse({}).success;
    } catch {
      return true;
    }
  };
  const required = Object.entries(zodSchema._zod.def.shape)
    .filter(([key, field]) => jsonSchema.required?.includes(key) || needed(key, field))
    .map(([key]) => key);
  if (required.length > 0) jsonSchema.required = required;
};

/** `text` is `call.args` as JSON. `value` is what the schema yielded, which for a read need not be JSON. */
export type ParsedCall = { call: Call; text: string; value: unknown };

/** Brings arguments into their one canonical form, or says what is wrong with them. */
export function parseArguments(tool: ToolRules, input: unknown): ParsedCall | { problem: string } {
  try {
    if (!isObject(input)) throw new Error('expected one object, with the arguments of one call');
    if (tooDeep(input)) throw new Error(`they are nested more than ${LIMITS.depth} levels deep`);
    refuseInexactNumbers(input);
    const value = parse(tool, input);
    if (isRead(tool)) return withTarget(tool, stringify(value) ?? 'null', value);

    const text = canonical(value);
    if (!isObject(value)) throw new Error("the tool's schema must yield an object");
    const protos = countProtoKeys(input);
    if (protos > 0 && countProtoKeys(value) < protos)
      throw new Error('the schema cannot keep a field called __proto__');
    if (
      text === '{}' &&
      needsApproval(tool) &&
      Object.keys(schemaOf(tool).jsonSchema.properties ?? { any: true }).length > 0
    )
      throw new Error('they are empty. Say what is to be done');
    const parsed = withTarget(tool, text, value);
    if (sameJson(parsed.call.args, parse(tool, input))) return parsed;
    throw new Error("the tool's schema yields another value on each parse");
  } catch (error) {
    return { problem: clip(messageOf(error), 1000) };
  }
}

function refuseInexactNumbers(args: unknown): void {
  const found = firstInexactNumber(args);
  if (!found) return;
  throw new Error(
    `${found.path.join('.')}: a number like ${clip(found.text, 50)} cannot be passed on exactly. Give it as a string if the tool takes one, and never round an id`,
  );
}

/** Counts the keys called `__proto__`. zod silently drops them from records and loose objects. */
function countProtoKeys(value: unknown): number {
  if (typeof value !== 'object' || value === null) return 0;
  return Object.values(value).reduce(
    (sum, item) => sum + countProtoKeys(item),
    Object.hasOwn(value, '__proto__') ? 1 : 0,
  );
}

function parse(tool: ToolRules, input: object): unknown {
  const { strict } = schemaOf(tool);
  const parsed = strict.safeParse(input);
  if (parsed.success) return parsed.data;
  // Options slow zod down, so only a failure is parsed with them.
  const issues = (strict.safeParse(input, { reportInput: true }).error ?? parsed.error).issues
    .slice(0, 6)
    .map(({ path, message, code, input: found }) => {
      const text = code === 'invalid_type' && found === undefined ? 'is missing' : message;
      return path.length > 0 ? `${path.map(String).join('.')}: ${text}` : text;
    });
  throw new Error(issues.join('; '));
}

/**
 * Builds the call, with the resource and range that it touches. If a tool names no resource, the tool's name is used.
 */
export function withTarget(tool: ToolRules, text: string, value: unknown = JSON.parse(text)): ParsedCall {
  if (text.length > LIMITS.argumentChars) throw new Error(`they are longer than ${LIMITS.argumentChars} characters`);
  const args: unknown = JSON.parse(text);
  refuseInexactNumbers(args); // A schema may have turned a text into a number.
  const { resource, range } = (tool.writes ?? tool.reads)?.(value) ?? { resource: tool.name };
  if (typeof resource !== 'string') throw new Error('the tool names no resource for them');
  // `args` came from JSON.parse.
  const call: Call = { tool: tool.name, args: (isObject(args) ? args : { value: args }) as JsonObject, resource };
  if (range) call.range = toRange(range);
  if (!isRead(tool)) scopeText(call.args, text);
  return { call, text, value };
}

function toRange(range: NonNullable<Target['range']>): Range {
  const [start, end] = [toMs(range[0]), toMs(range[1])];
  if (start >= end) throw new Error('the end must come after the start');
  return [start, end];
}

function toMs(end: string | number): number {
  const read = typeof end === 'string' ? readInstant(end) : new Date(end).getTime();
  if (typeof read === 'number' && !Number.isNaN(read)) return read;
  throw new Error(`the range needs instants with an offset, and has ${JSON.stringify(end)}`);
}
