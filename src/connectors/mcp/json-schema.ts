import { AjvJsonSchemaValidator } from '@modelcontextprotocol/client/validators/ajv';
import { isObject } from '../../../events/json.ts';

type Schema = Record<string, unknown>;
/** A part of the schema, with its JSON Pointer as a URI fragment. */
type Part = { at: string; schema: Schema };
export type Path = (string | number)[];

const ID = 'https://interlock.invalid/tool';
const SHAPING = ['type', 'properties', 'patternProperties', 'items', 'prefixItems'];
const KEYING = ['patternProperties', 'additionalProperties', 'unevaluatedProperties'];
const objectOf = (value: unknown): Schema => (isObject(value) ? value : {});

/** The part under these keys, if there is one. `true` is the schema that allows anything. */
function under({ at, schema }: Part, ...keys: Path): Part[] {
  let found: unknown = schema;
  for (const key of keys) {
    if (!Object.hasOwn(Object(found), key)) return [];
    found = Object(found)[key];
    at += `/${encodeURIComponent(String(key).replaceAll('~', '~0').replaceAll('/', '~1'))}`;
  }
  return isObject(found) || found === true ? [{ at, schema: objectOf(found) }] : [];
}

const each = (part: Part, keyword: string): Part[] =>
  Object.keys(part.schema[keyword] ?? {}).flatMap((key) => under(part, keyword, key));

/** Judges values by a server's JSON Schema. It never changes one. */
export function jsonSchema(given: Schema) {
  const $schema = typeof given.$schema === 'string' ? given.$schema.replace(/draft-0[45]/, 'draft-07') : undefined;
  const { id, $async, ...rest } = JSON.parse(JSON.stringify(given), withoutForeignPattern);
  const root: Part = { at: '', schema: { ...rest, $schema, $id: ID } };
  // An engine of its own, since engines remember schemas by their id.
  const engine = new AjvJsonSchemaValidator();
  const validators = new Map<string, ReturnType<typeof engine.getValidator>>();

  function problem(value: unknown, at = ''): string | undefined {
    const validate = validators.get(at) ?? engine.getValidator(at ? { $schema, $ref: `${ID}#${at}` } : root.schema);
    validators.set(at, validate);
    return validate(value).errorMessage?.replace(/(^|, )data\/?/g, '$1');
  }

  /** These parts and all that they bring in. Of alternatives, only those that `fits` accepts. */
  function applying(parts: Part[], fits: (part: Part) => boolean, value?: unknown): Part[] {
    const found = new Map(parts.map((part) => [part.at, part]));
    for (const part of found.values()) {
      const { $ref } = part.schema;
      const pointer = typeof $ref === 'string' && /^#(\/|$)/.test($ref) ? $ref.split('/').slice(1) : undefined;
      const keys = pointer?.map((key) => decodeURIComponent(key).replaceAll('~1', '/').replaceAll('~0', '~'));
      const more = [
        ...(keys ? under(root, ...keys) : []),
        ...each(part, 'allOf'),
        ...[...each(part, 'anyOf'), ...each(part, 'oneOf')].filter(fits),
        ...under(part, 'if').flatMap((test) => (fits(test) ? [test, ...under(part, 'then')] : under(part, 'else'))),
        ...['dependentSchemas', 'dependencies'].flatMap((keyword) =>
          keyword in part.schema ? Object.keys(objectOf(value)).flatMap((key) => under(part, keyword, key)) : [],
        ),
      ];
      for (const next of more) found.set(next.at, next);
    }
    return [...found.values()];
  }

  /** The first field that the schema neither names nor allows in so many words. Ask only once `problem` found none. */
  function stranger(value: unknown, freeform: readonly string[], parts = [root], path: Path = []): Path | undefined {
    if (typeof value !== 'object' || value === null) return undefined;
    if (freeform.includes(path.filter((key) => typeof key === 'string').join('.'))) return undefined;
    const all = applying(parts, ({ at }) => problem(value, at) === undefined, value);
    // A schema that says nothing of a value's shape allows any value.
    if (!all.some(({ schema }) => SHAPING.some((keyword) => keyword in schema))) return undefined;
    // A field that is just "an object", with no word on its keys, is a map.
    const silent = ({ schema }: Part) =>
      Object.keys(objectOf(schema.properties)).length === 0 && !KEYING.some((keyword) => keyword in schema);
    if (path.length > 0 && !Array.isArray(value) && all.every(silent)) return undefined;
    for (const [key, item] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
      const inner = all.flatMap((part) => (typeof key === 'number' ? itemOf(part, key) : fieldOf(part, key)));
      if (inner.length === 0 && typeof key === 'string') return [...path, key];
      const found = stranger(item, freeform, inner, [...path, key]);
      if (found) return found;
    }
    return undefined;
  }

  /** Whether there is such a field, as `event.start`. Lists on the way are passed through. */
  function has(field: string): boolean {
    const spread = (parts: Part[]) => applying(parts, () => true);
    const step = (parts: Part[], key: string) =>
      spread([...parts, ...spread(parts).flatMap((part) => itemOf(part, 0))]).flatMap((part) => fieldOf(part, key));
    return field.split('.').reduce(step, [root]).length > 0;
  }

  return { problem, stranger, has };
}

/** A pattern in another dialect, such as Python's, is left for the server to judge. It would otherwise shut the whole tool. */
function withoutForeignPattern(key: string, value: unknown): unknown {
  try {
    if (key === 'pattern' && typeof value === 'string') RegExp(value, 'u');
    return value;
  } catch {
    return undefined;
  }
}

function fieldOf(part: Part, key: string): Part[] {
  const patterns = Object.keys(objectOf(part.schema.patternProperties)).filter((text) => RegExp(text, 'u').test(key));
  const named = [
    ...under(part, 'properties', key),
    ...patterns.flatMap((text) => under(part, 'patternProperties', text)),
  ];
  return named.length > 0 ? named : [...under(part, 'additionalProperties'), ...under(part, 'unevaluatedProperties')];
}

function itemOf(part: Part, index: number): Part[] {
  const placed = [...under(part, 'prefixItems', index), ...under(part, 'items', index)];
  return placed.length > 0 ? placed : [...under(part, 'items'), ...under(part, 'additionalItems')];
}
