import { isObject, type Json } from '../../events/json.ts';
import { memoOf } from '../../events/memo.ts';
import { inner, type JsonSchema, optionsOf } from '../files/shape.ts';
import type { CheckedTool } from './checked-tool.ts';
import { type ConditionField, ITEM } from './syntax.ts';

// Finding one's way in a tool's JSON Schema, and in values that fit it.

/** A field, with every shape that it may have. An empty shape allows anything. */
export type SchemaField = { field: ConditionField; shapes: JsonSchema[] };

const MAX_DEPTH = 6;
const MAX_PLACES = 300;

/** The plain shapes that a schema allows, with references, unions and lists of types worked out. */
function shapesOf(schema: JsonSchema, root: JsonSchema, depth = 0): JsonSchema[] {
  if (depth > MAX_DEPTH) return [{}];
  return optionsOf(schema).flatMap((option) => {
    const further = (part: unknown) => shapesOf(inner(part), root, depth + 1);
    if (option.$ref) return further(valuesAt(root, option.$ref.split('/').slice(1))[0]);
    if (option.allOf && !option.type) return option.allOf.flatMap(further);
    return [option.type].flat().map((type) => ({ ...option, type }));
  });
}

/** The fields directly inside these shapes, by name. */
export function partsOf(shapes: readonly JsonSchema[], root: JsonSchema): Map<string, JsonSchema[]> {
  const parts = new Map<string, JsonSchema[]>();
  for (const { type, items, prefixItems = [], properties = {} } of shapes) {
    const listed = type === 'array' ? (prefixItems.length > 0 ? prefixItems : [items]) : [];
    for (const [key, part] of [...Object.entries(properties), ...listed.map((item) => [ITEM, item] as const)])
      parts.set(key, [...(parts.get(key) ?? []), ...shapesOf(inner(part), root)]);
  }
  return parts;
}

/** `args` and every field in it, outermost first. */
export const placesOf = memoOf(({ schema: root }: CheckedTool): SchemaField[] => {
  const places: SchemaField[] = [{ field: ['args'], shapes: shapesOf(root, root) }];
  for (const { field, shapes } of places) {
    if (field.length > MAX_DEPTH || places.length > MAX_PLACES) break;
    for (const [key, part] of partsOf(shapes, root)) places.push({ field: [...field, key], shapes: part });
  }
  return places;
});

/** What a tool's schema says of a field of `args`. If it has none, `missing` is the part that it lacks. */
export function whatIsAt(
  { schema: root }: CheckedTool,
  field: ConditionField,
): SchemaField | { missing: ConditionField; beside: string[] } {
  let shapes = shapesOf(root, root);
  for (const [at, key] of field.entries()) {
    if (at === 0) continue;
    const parts = partsOf(shapes, root);
    const known = parts.get(key);
    // A loop over an object goes through its keys, and an index may be any of them.
    if (!known && (key === ITEM || shapes.some(allowsAnyField))) return { field, shapes: [{}] };
    if (!known) return { missing: field.slice(0, at + 1), beside: [...parts.keys()].filter((each) => each !== ITEM) };
    shapes = known;
  }
  return { field, shapes };
}

const allowsAnyField = ({ type, properties, additionalProperties }: JsonSchema): boolean =>
  (type === undefined || type === 'object') && (!properties || !!additionalProperties);

/** What a value holds at a field. That is several things if a list is on the way. */
export function valuesAt(value: unknown, [key, ...rest]: ConditionField): unknown[] {
  if (key === undefined) return [value];
  if (key === ITEM) return Array.isArray(value) ? value.flatMap((item) => valuesAt(item, rest)) : [];
  return isObject(value) && Object.hasOwn(value, key) ? valuesAt(value[key], rest) : [];
}

/** A copy with one field changed, or left out if `change` gives undefined. `itemOf` picks from a list on the way. */
export function changedAt(
  value: Json | undefined,
  [key, ...rest]: ConditionField,
  change: (old: Json | undefined) => Json | undefined,
  itemOf: (length: number) => number,
): Json | undefined {
  if (key === undefined) return change(value);
  if (key === ITEM) {
    const list = Array.isArray(value) ? value : [];
    const at = itemOf(list.length);
    const item = changedAt(list[at], rest, change, itemOf);
    return item === undefined ? list.toSpliced(at, 1) : list.toSpliced(at, 1, item);
  }
  const fields = new Map(Object.entries(isObject(value) ? value : {}));
  const changed = changedAt(fields.get(key), rest, change, itemOf);
  if (changed === undefined) fields.delete(key);
  else fields.set(key, changed);
  return Object.fromEntries(fields);
}

/** A copy with one field set. In a list on the way, that is a field of the first item. */
export function withValueAt(value: Json, field: ConditionField, fresh: Json): Json {
  const firstItem = () => 0;
  return changedAt(value, field, () => fresh, firstItem) ?? null;
}

/** A copy in which `change` has been given every text, number, truth value and null. */
export function mapLeaves(value: Json, change: (leaf: Json) => Json): Json {
  if (Array.isArray(value)) return value.map((item) => mapLeaves(item, change));
  if (typeof value !== 'object' || value === null) return change(value);
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapLeaves(item, change)]));
}

/** Every text, number, truth value and null in a value, with its field. */
export function leavesOf(value: Json, field: ConditionField = []): { field: ConditionField; leaf: Json }[] {
  if (Array.isArray(value)) return value.flatMap((item) => leavesOf(item, [...field, ITEM]));
  if (typeof value !== 'object' || value === null) return [{ field, leaf: value }];
  return Object.entries(value).flatMap(([key, item]) => leavesOf(item, [...field, key]));
}
