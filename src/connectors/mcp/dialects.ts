import { isObject } from '../../../events/json.ts';

export type SchemaObject = Record<string, unknown>;

/** Keywords whose value is a schema or a list of schemas, and those whose value is a map of schemas. */
const NESTING = [
  ...['items', 'prefixItems', 'additionalItems', 'unevaluatedItems', 'contains'],
  ...['additionalProperties', 'unevaluatedProperties', 'propertyNames'],
  ...['allOf', 'anyOf', 'oneOf', 'not', 'if', 'then', 'else'],
];
const MAPS = ['properties', 'patternProperties', 'dependentSchemas', 'dependencies', 'definitions', '$defs'];
const NUMERIC = /^(minimum|maximum|exclusiveM(in|ax)imum|multipleOf|(min|max)(Length|Items|Properties))$/;
const TYPES = new Map([
  ...['string', 'number', 'integer', 'boolean', 'object', 'array', 'null'].map((type) => [type, type] as const),
  ...Object.entries({ str: 'string', float: 'number', int: 'integer', bool: 'boolean', dict: 'object', list: 'array' }),
]);

/**
 * A copy of a schema that Ajv can compile. It reads drafts 3 and 4, OpenAPI 3.0, and the slips that servers' own
 * validators let pass. What it cannot read, such as a Python pattern, is left for the server to check.
 */
export function inKnownDialect(root: SchemaObject): SchemaObject {
  const $schema = dialectOf(String(root.$schema));

  function convert(given: unknown): unknown {
    if (Array.isArray(given)) return given.map(convert);
    if (!isObject(given)) return given ?? true;
    const { id, $async, $schema: _, nullable, ...schema } = withoutNulls(given);
    readOldBounds(schema);
    readType(schema);
    readRequired(schema, root);
    readPatterns(schema);
    if (!$schema && Array.isArray(schema.items))
      Object.assign(schema, { prefixItems: schema.items, items: schema.additionalItems, additionalItems: undefined });
    for (const keyword of NESTING) if (schema[keyword] !== undefined) schema[keyword] = convert(schema[keyword]);
    for (const keyword of MAPS) {
      const map = schema[keyword];
      schema[keyword] = isObject(map)
        ? Object.fromEntries(Object.entries(map).map(([key, part]) => [key, convert(part)]))
        : undefined;
    }
    if (nullable === true && schema.type) schema.type = [...new Set([schema.type, 'null'].flat())];
    if (nullable === true && Array.isArray(schema.enum)) schema.enum = [...new Set([...schema.enum, null])];
    // In OpenAPI, `nullable` beside a reference or a choice allows null whatever those say.
    const choices = ['$ref', 'allOf', 'anyOf', 'oneOf'].filter((keyword) => nullable === true && schema[keyword]);
    if (choices.length === 0) return schema;
    const chosen = Object.fromEntries(choices.map((keyword) => [keyword, schema[keyword]]));
    for (const keyword of choices) delete schema[keyword];
    return { ...schema, anyOf: [{ type: 'null' }, chosen] };
  }
  return JSON.parse(JSON.stringify({ ...Object(convert(root)), $schema }));
}

/** Undefined stands for 2020-12, which is MCP's default. */
function dialectOf(declared: string): string | undefined {
  if (/draft-0\d/.test(declared)) return 'http://json-schema.org/draft-07/schema#';
  return declared.includes('2019-09') ? 'https://json-schema.org/draft/2019-09/schema' : undefined;
}

/** Some generators write null for each keyword that is not set. */
const withoutNulls = (schema: SchemaObject): SchemaObject =>
  Object.fromEntries(Object.entries(schema).filter(([key, value]) => value !== null || key === 'const'));

/** Up to draft 4, `exclusiveMinimum` was a switch beside `minimum`. */
function readOldBounds(schema: SchemaObject): void {
  schema.multipleOf ??= schema.divisibleBy;
  for (const [key, value] of Object.entries(schema))
    if (NUMERIC.test(key) && typeof value === 'string' && Number.isFinite(Number(value))) schema[key] = Number(value);
  for (const [exclusive, bound] of Object.entries({ exclusiveMinimum: 'minimum', exclusiveMaximum: 'maximum' }))
    if (typeof schema[exclusive] === 'boolean') schema[exclusive] = schema[exclusive] ? schema[bound] : undefined;
}

/** A type that JSON Schema does not have, such as draft 3's `any`, allows every value. */
function readType(schema: SchemaObject): void {
  const types = [schema.type].flat().map((type) => TYPES.get(String(type).toLowerCase()));
  if (types.length === 0 || types.includes(undefined)) delete schema.type;
  else schema.type = types.length === 1 ? types[0] : types;
}

/** Draft 3 marks a required field in the field itself. A field with a default may be left out: the server fills it in. */
function readRequired(schema: SchemaObject, root: SchemaObject): void {
  const fields = new Map(Object.entries(isObject(schema.properties) ? schema.properties : {}));
  const marked = [...fields.keys()].filter((name) => Object(fields.get(name)).required === true);
  const listed = [schema.required].flat().filter((name) => typeof name === 'string');
  const hasDefault = (field: SchemaObject) => 'default' in field || 'default' in Object(referredTo(field, root));
  const required = [...new Set([...listed, ...marked])].filter((name) => !hasDefault(Object(fields.get(name))));
  schema.required = required.length > 0 ? required : undefined;
}

function referredTo({ $ref }: SchemaObject, root: SchemaObject): unknown {
  if (typeof $ref !== 'string' || !$ref.startsWith('#/')) return undefined;
  const [, ...keys] = $ref.split('/');
  return keys.reduce<unknown>((part, key) => Object(part)[key], root);
}

function readPatterns(schema: SchemaObject): void {
  if (typeof schema.pattern !== 'string' || !isReadable(schema.pattern)) delete schema.pattern;
  if (!isObject(schema.patternProperties)) return;
  // Which keys an unreadable pattern covers is not known, so it allows any key with any value.
  const patterns = Object.entries(schema.patternProperties);
  schema.patternProperties = Object.fromEntries(patterns.map((entry) => (isReadable(entry[0]) ? entry : ['', true])));
}

function isReadable(pattern: string): boolean {
  try {
    RegExp(pattern, 'u');
    return true;
  } catch {
    return false;
  }
}
