import { z } from 'zod';
import { memoOf } from '../../events/memo.ts';
import { INSTANT } from '../fuzz/schema-sample.ts';

export type JsonSchema = z.core.JSONSchema.JSONSchema;

/** What a schema takes, as JSON Schema, with each instant marked by the format `date-time`. */
export const shapeOf = memoOf(
  (schema: z.ZodType): JsonSchema =>
    z.toJSONSchema(schema, {
      io: 'input',
      unrepresentable: 'any',
      override({ jsonSchema }) {
        if (jsonSchema.description?.startsWith(INSTANT)) jsonSchema.format = 'date-time';
      },
    }),
);

/** Whether a time may also be a bare date. The description of such a field goes on to say so. */
export const takesDates = ({ description }: JsonSchema): boolean => description !== INSTANT;

/** A part of a JSON Schema, such as its `items`, as a schema of its own. */
export const inner = (shape: unknown): JsonSchema =>
  // JSON Schema also allows true, false and lists where a schema goes. They say nothing that is used here.
  typeof shape === 'object' && shape !== null && !Array.isArray(shape) ? (shape as JsonSchema) : {};

/** The options of a union, or else the schema itself. */
export const optionsOf = (shape: JsonSchema): JsonSchema[] =>
  (shape.anyOf ?? shape.oneOf)?.flatMap(optionsOf) ?? [shape];

export const isTime = (schema: z.ZodType): boolean =>
  optionsOf(shapeOf(schema)).some(({ format }) => format === 'date-time');

/** The schema of each argument. If the input is a union, this holds the arguments of all its options. */
export function fieldsOf(input: z.ZodType): Map<string, z.ZodType> {
  const parts = (schema: z.core.$ZodType): [string, z.core.$ZodType][] => {
    if (schema instanceof z.core.$ZodObject) return Object.entries(schema._zod.def.shape);
    if (schema instanceof z.core.$ZodPipe) return [schema._zod.def.in, schema._zod.def.out].flatMap(parts);
    if (schema instanceof z.core.$ZodUnion) return schema._zod.def.options.flatMap(parts);
    if (schema instanceof z.core.$ZodIntersection) return [schema._zod.def.left, schema._zod.def.right].flatMap(parts);
    return [];
  };
  const fields = new Map<string, z.ZodType>();
  for (const [name, field] of parts(input)) {
    const other = fields.get(name);
    if (field instanceof z.ZodType) fields.set(name, other ? z.union([other, field]) : field);
  }
  return fields;
}
