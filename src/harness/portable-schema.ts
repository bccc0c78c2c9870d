import { canonical, isObject, type Json, type JsonObject } from '../../events/json.ts';

/** The only keywords that every model server takes. Others break llama.cpp's grammar or are dropped by Ollama. */
type Portable = {
  type?: string | string[];
  description?: string;
  enum?: Json[];
  properties?: Record<string, Portable>;
  required?: string[];
  items?: Portable;
};

/**
 * A tool's JSON Schema in portable keywords. It may allow more than the tool does, since arguments are checked on our
 * side, but never less: a model cannot be blamed for missing a choice that it was not shown.
 */
export function portableParameters(schema: JsonObject): JsonObject {
  const portable = { type: 'object', properties: {}, ...JSON.parse(JSON.stringify(convert(schema, schema, []))) };
  return { ...portable, type: 'object' };
}

/** `within` lists the references that are being followed, so that a recursive schema does not loop for ever. */
function convert(schema: Json | undefined, root: JsonObject, within: string[]): Portable {
  if (!isObject(schema)) return {};
  const inner = (each: Json | undefined) => convert(each, root, within);
  const { $ref, anyOf = schema.oneOf, allOf, prefixItems, items, properties } = schema;
  const parts: Portable[] = [];
  if (typeof $ref === 'string' && !within.includes($ref))
    parts.push(convert(resolve($ref, root), root, [...within, $ref]));
  if (Array.isArray(anyOf)) parts.push(anyOfThem(anyOf.map(inner)));
  if (Array.isArray(allOf)) parts.push(...allOf.map(inner));

  const itemChoices = [...(Array.isArray(prefixItems) ? prefixItems : []), ...(items ? [items] : [])];
  // A record with a fixed set of keys is an object with those fields.
  const keys = inner(schema.propertyNames).enum;
  const fields: Json | undefined =
    properties ?? (keys && Object.fromEntries(keys.map((key) => [key, schema.additionalProperties ?? {}])));
  // zod has written these keywords, so each has its usual type.
  const own = {
    type: schema.type,
    description: schema.description,
    enum: schema.const === undefined ? schema.enum : [schema.const],
    properties: isObject(fields) ? mapValues(fields, inner) : undefined,
    required: schema.required,
    items: itemChoices.length > 0 ? anyOfThem(itemChoices.map(inner)) : undefined,
  } as Portable;
  return parts.reduce(bothOfThem, own);
}

function resolve(reference: string, root: JsonObject): Json | undefined {
  const keys = reference.split('/').slice(1);
  return keys.reduce<Json | undefined>((found, key) => (isObject(found) ? found[key] : undefined), root);
}

/** One schema that allows whatever any of the branches allows. */
function anyOfThem(branches: Portable[]): Portable {
  const [first] = branches;
  if (first && branches.length === 1) return first;
  const types = branches.every(({ type }) => type) ? distinct(branches.flatMap(({ type }) => type ?? [])) : [];
  const values = branches.map((branch) => (branch.type === 'null' ? [null] : branch.enum));
  const objects = branches.filter(({ type, properties }) => properties || type === 'object');
  const names = distinct(objects.flatMap(({ properties = {} }) => Object.keys(properties)));
  const fieldOf = (name: string) => anyOfThem(objects.flatMap((object) => ownField(object, name) ?? []));
  const required = names.filter((name) => objects.every((object) => object.required?.includes(name)));
  const items = branches.flatMap((branch) => branch.items ?? []);

  // Whatever the portable keywords cannot express goes into the description.
  const isClosed = values.every((each) => each !== undefined);
  const named = isClosed ? [] : branches.flatMap((branch) => branch.enum ?? []);
  const notes = [
    ...distinct(branches.flatMap(({ description }) => description ?? [])),
    ...(named.length > 0 ? [`Also allowed: ${named.map((value) => JSON.stringify(value)).join(', ')}.`] : []),
    ...(objects.length > 1 ? [`Give one of: ${objects.map(outlineOf).join(' or ')}.`] : []),
  ];
  return {
    type: types.length > 1 ? types : types[0],
    description: notes.join(' ') || undefined,
    enum: isClosed ? distinct(values.flat()) : undefined,
    properties: objects.length > 0 ? Object.fromEntries(names.map((name) => [name, fieldOf(name)])) : undefined,
    required: required.length > 0 ? required : undefined,
    items: items.length > 0 ? anyOfThem(items) : undefined,
  };
}

/** One schema for a value that must fit two. Where they disagree, the first is shown. */
const bothOfThem = (a: Portable, b: Portable): Portable => ({
  type: a.type ?? b.type,
  description: distinct([a.description, b.description].flatMap((text) => text ?? [])).join(' ') || undefined,
  enum: a.enum ?? b.enum,
  properties: (a.properties ?? b.properties) && { ...b.properties, ...a.properties },
  required: (a.required ?? b.required) && distinct([...(a.required ?? []), ...(b.required ?? [])]),
  items: a.items ?? b.items,
});

/** The fields of one branch of a union, as `{kind: "room", number, note?}`. */
function outlineOf({ properties, required = [] }: Portable): string {
  if (!properties) return 'any fields';
  const fields = Object.entries(properties).map(([name, field]) => {
    const value = field.enum?.length === 1 ? `: ${JSON.stringify(field.enum[0])}` : '';
    return `${name}${required.includes(name) ? '' : '?'}${value}`;
  });
  return `{${fields.join(', ')}}`;
}

const ownField = ({ properties = {} }: Portable, name: string) =>
  Object.hasOwn(properties, name) ? properties[name] : undefined;

const distinct = <T extends Json>(values: T[]): T[] => [
  ...new Map(values.map((value) => [canonical(value), value])).values(),
];

const mapValues = (object: JsonObject, change: (value: Json) => Portable) =>
  Object.fromEntries(Object.entries(object).map(([name, value]) => [name, change(value)]));
