import { z } from 'zod';

type Schema = z.core.$ZodType;

/** The fields of a zod definition that hold other schemas, alone or in a list. */
const INNER = [
  'element',
  'innerType',
  'options',
  'items',
  'rest',
  'left',
  'right',
  'valueType',
  'in',
  'out',
  'catchall',
];

/**
 * Ignores inherited values. If the arguments leave out a field called `constructor`, zod would otherwise read the one
 * that every object inherits.
 */
function withoutInherited(key: string, field: Schema): Schema {
  if (!(key in Object.prototype)) return field;
  return z.preprocess((value) => (typeof value === 'function' ? undefined : value), field);
}

/** A copy of `schema` whose objects refuse unknown keys at every depth, where zod would drop them. */
export function deepStrict<S extends Schema>(schema: S, copies = new Map<Schema, Schema>()): S {
  // A copy has the type of its original.
  if (copies.has(schema)) return copies.get(schema) as S;
  // A recursive schema finds this placeholder when it reaches itself, which ends the recursion.
  copies.set(
    schema,
    z.lazy(() => copy),
  );
  const inner = (each: Schema) => deepStrict(each, copies);
  const def: Record<string, unknown> = z.core.util.mergeDefs(schema._zod.def);
  const replace = (field: string, value: unknown) => Object.defineProperty(def, field, { value, enumerable: true });

  for (const field of INNER) {
    const value = def[field] as Schema | Schema[] | null | undefined;
    if (value) replace(field, Array.isArray(value) ? value.map(inner) : inner(value));
  }
  if (schema instanceof z.core.$ZodObject) {
    const fields = Object.entries(schema._zod.def.shape);
    replace('shape', Object.fromEntries(fields.map(([key, field]) => [key, withoutInherited(key, inner(field))])));
    replace('catchall', def.catchall ?? z.never());
  }
  const copy: Schema =
    schema instanceof z.core.$ZodLazy
      ? z.lazy(() => inner(schema._zod.innerType)).check(...((def.checks ?? []) as []))
      : z.core.clone(schema, def as unknown as S['_zod']['def']);
  copies.set(schema, copy);
  return copy as S;
}
