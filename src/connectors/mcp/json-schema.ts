import { AjvJsonSchemaValidator } from '@modelcontextprotocol/client/validators/ajv';
import { isObject } from '../../../events/json.ts';
import { inKnownDialect, type SchemaObject } from './dialects.ts';

/** A part of the schema, with its JSON Pointer as a URI fragment. */
type Subschema = { at: string; schema: SchemaObject };
export type FieldPath = (string | number)[];

const ID = 'https://interlock.invalid/tool';
const SHAPE_KEYWORDS = ['type', 'properties', 'patternProperties', 'items', 'prefixItems'];
const KEY_KEYWORDS = ['patternProperties', 'additionalProperties', 'unevaluatedProperties'];
const objectOf = (value: unknown): SchemaObject => (isObject(value) ? value : {});

/** The part under these keys, if there is one. `true` is the schema that allows anything. */
function partAt({ at, schema }: Subschema, ...keys: FieldPath): Subschema[] {
  let found: unknown = schema;
  for (const key of keys) {
    if (!Object.hasOwn(Object(found), key)) return [];
    found = Object(found)[key];
    at += `/${encodeURIComponent(String(key).replaceAll('~', '~0').replaceAll('/', '~1'))}`;
  }
  return isObject(found) || found === true ? [{ at, schema: objectOf(found) }] : [];
}

const partsIn = (part: Subschema, keyword: string): Subschema[] =>
  Object.keys(part.schema[keyword] ?? {}).flatMap((key) => partAt(part, keyword, key));

/** Validates values against a server's JSON Schema. It never changes one. */
export function jsonSchema(given: SchemaObject) {
  const root: Subschema = { at: '', schema: { ...inKnownDialect(given), $id: ID } };
  const $schema = typeof root.schema.$schema === 'string' ? root.schema.$schema : undefined;
  // Each schema gets its own Ajv engine, since an engine caches schemas by their id.
  const engine = new AjvJsonSchemaValidator();
  const validators = new Map<string, ReturnType<typeof engine.getValidator>>();

  function problem(value: unknown, at = ''): string | undefined {
    const validate = validators.get(at) ?? engine.getValidator(at ? { $schema, $ref: `${ID}#${at}` } : root.schema);
    validators.set(at, validate);
    return validate(value).errorMessage?.replace(/(^|, )data\/?/g, '$1');
  }

  /** These parts, and all that they include through `$ref`, `allOf` and the like. Alternatives must pass `fits`. */
  function applicableParts(parts: Subschema[], fits: (part: Subschema) => boolean, value?: unknown): Subschema[] {
    const found = new Map(parts.map((part) => [part.at, part]));
    for (const part of found.values()) {
      const { $ref } = part.schema;
      const pointer = typeof $ref === 'string' && /^#(\/|$)/.test($ref) ? $ref.split('/').slice(1) : undefined;
      const keys = pointer?.map((key) => decodeURIComponent(key).replaceAll('~1', '/').replaceAll('~0', '~'));
      const more = [
        ...(keys ? partAt(root, ...keys) : []),
        ...partsIn(part, 'allOf'),
        ...[...partsIn(part, 'anyOf'), ...partsIn(part, 'oneOf')].filter(fits),
        ...partAt(part, 'if').flatMap((test) => (fits(test) ? [test, ...partAt(part, 'then')] : partAt(part, 'else'))),
        ...['dependentSchemas', 'dependencies'].flatMap((keyword) =>
          keyword in part.schema ? Object.keys(objectOf(value)).flatMap((key) => partAt(part, keyword, key)) : [],
        ),
      ];
      for (const next of more) found.set(next.at, next);
    }
    return [...found.values()];
  }

  /** The first field that the schema neither names nor explicitly allows. Call it only if `problem` found nothing. */
  function firstUnknownField(
    value: unknown,
    freeform: readonly string[],
    parts = [root],
    path: FieldPath = [],
  ): FieldPath | undefined {
    if (typeof value !== 'object' || value === null) return undefined;
    if (freeform.includes(path.filter((key) => typeof key === 'string').join('.'))) return undefined;
    const all = applicableParts(parts, ({ at }) => problem(value, at) === undefined, value);
    // A schema that says nothing of a value's shape allows any value.
    if (!all.some(({ schema }) => SHAPE_KEYWORDS.some((keyword) => keyword in schema))) return undefined;
    // A field that is just "an object", with nothing said about its keys, is a map that may have any key.
    const namesNoKeys = ({ schema }: Subschema) =>
      Object.keys(objectOf(schema.properties)).length === 0 && !KEY_KEYWORDS.some((keyword) => keyword in schema);
    if (path.length > 0 && !Array.isArray(value) && all.every(namesNoKeys)) return undefined;
    for (const [key, item] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
      const inner = all.flatMap((part) => (typeof key === 'number' ? itemOf(part, key) : fieldOf(part, key)));
      if (inner.length === 0 && typeof key === 'string') return [...path, key];
      const found = firstUnknownField(item, freeform, inner, [...path, key]);
      if (found) return found;
    }
    return undefined;
  }

  /** Whether there is such a field, as `event.start`. For a list on that path, it looks at the items. */
  function has(field: string): boolean {
    const spread = (parts: Subschema[]) => applicableParts(parts, () => true);
    const step = (parts: Subschema[], key: string) =>
      spread([...parts, ...spread(parts).flatMap((part) => itemOf(part, 0))]).flatMap((part) => fieldOf(part, key));
    return field.split('.').reduce(step, [root]).length > 0;
  }

  return { problem, firstUnknownField, has };
}

const sharedEngine = new AjvJsonSchemaValidator();

/** Whether a client's validator can use this schema as it is. */
export function compiles(schema: SchemaObject): boolean {
  try {
    sharedEngine.getValidator({ ...schema, $id: undefined });
    return true;
  } catch {
    return false;
  }
}

function fieldOf(part: Subschema, key: string): Subschema[] {
  const patterns = Object.keys(objectOf(part.schema.patternProperties)).filter((text) => RegExp(text, 'u').test(key));
  const named = [
    ...partAt(part, 'properties', key),
    ...patterns.flatMap((text) => partAt(part, 'patternProperties', text)),
  ];
  return named.length > 0 ? named : [...partAt(part, 'additionalProperties'), ...partAt(part, 'unevaluatedProperties')];
}

function itemOf(part: Subschema, index: number): Subschema[] {
  const placed = [...partAt(part, 'prefixItems', index), ...partAt(part, 'items', index)];
  return placed.length > 0 ? placed : [...partAt(part, 'items'), ...partAt(part, 'additionalItems')];
}
