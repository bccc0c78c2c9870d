import { z } from 'zod';
import { InputError, messageOf } from '../../../events/errors.ts';
import { canonical, isObject, sameJson } from '../../../events/json.ts';
import { ROOTS_FIELD } from '../../../events/roots.ts';
import { addresses } from '../../guard/addresses.ts';
import { instant } from '../../guard/instant.ts';
import type { Target } from '../../guard/tool.ts';
import type { ServerToolSettings } from '../config-schema.ts';
import { type FieldPath, jsonSchema } from './json-schema.ts';
import { type RootFields, splitRoots } from './roots.ts';

const INSTANT = instant();
const ADDRESSES = addresses();
const PLACEHOLDER = /\{([^{}]+)\}/g;

/**
 * A server's JSON Schema as a tool's input. It adds no default, and rewrites only the named instants and addresses.
 * A write's scope also gets `rootsNow`, since they decide what a path means, and so what a person grants.
 */
export function inputOf(
  given: Record<string, unknown>,
  settings: ServerToolSettings,
  place: string,
  rootsNow?: () => RootFields | undefined,
): z.ZodType {
  const schema = jsonSchema(given);
  const placeholders = [...(settings.resource ?? '').matchAll(PLACEHOLDER)].map(([, field = '']) => field);
  const named = [settings.instants, settings.addresses, settings.freeform, settings.range ?? [], placeholders];
  const absent = named.flat().find((field) => !schema.has(field));
  if (absent) throw new InputError(`${place}: the tool has no field "${absent}". Correct it there.`);

  // Keys are sorted, so that a new order does not count as a new schema. `id` is dropped, since zod gives it a meaning.
  const { id, ...shown } = JSON.parse(canonical({ properties: {}, ...given }));
  return z
    .unknown()
    .transform((input, context) => {
      const refuse = (message: string, path: FieldPath = []) => context.addIssue({ code: 'custom', message, path });
      const read = <T>(type: z.ZodType<T>, value: unknown, path: FieldPath) => {
        const { data, error } = type.safeParse(value);
        for (const { message } of error?.issues ?? []) refuse(message, path);
        return data;
      };
      const roots = rootsNow?.();
      const scope = rootsNow ? splitRoots(input) : { args: input };
      // A scope that a person has edited still holds the roots that they were shown.
      if (roots && scope.roots !== undefined && !sameJson(scope.roots, roots[ROOTS_FIELD]))
        refuse("are not the client's roots now. Leave this field out", [ROOTS_FIELD]);
      let { args } = scope;
      for (const field of settings.instants)
        args = rewrite(args, field.split('.'), (value, path) =>
          Array.isArray(value) ? value.map((item) => read(INSTANT, item, path)) : read(INSTANT, value, path),
        );
      for (const field of settings.addresses)
        args = rewrite(args, field.split('.'), (value, path) => {
          const list = value === '' ? [] : read(ADDRESSES, value, path);
          return typeof value === 'string' ? list?.join(', ') : list;
        });
      if (context.issues.length > 0) return z.NEVER;
      try {
        const problem = schema.problem(args);
        const unknownField = problem ? undefined : schema.firstUnknownField(args, settings.freeform);
        if (problem) refuse(problem.trim());
        if (unknownField) refuse('is not a field of this tool', unknownField);
      } catch (error) {
        refuse(`the server's schema cannot be used, so no arguments can be checked: ${messageOf(error)}`);
      }
      // Empty arguments stay empty, for the guard to refuse where the tool has fields.
      const isEmpty = Object.keys(Object(args)).length === 0 && Object.keys(shown.properties).length > 0;
      return roots && !isEmpty ? { ...Object(args), ...roots } : args;
    })
    .meta(shown);
}

/** A copy with one field changed, where it is present. For a list on that path, every item is changed. */
function rewrite(
  value: unknown,
  keys: string[],
  change: (value: unknown, path: FieldPath) => unknown,
  path: FieldPath = [],
): unknown {
  const [key, ...rest] = keys;
  if (key === undefined) return value === null ? null : change(value, path);
  if (Array.isArray(value)) return value.map((item, at) => rewrite(item, keys, change, [...path, at]));
  if (!isObject(value) || !Object.hasOwn(value, key)) return value;
  return { ...value, [key]: rewrite(value[key], rest, change, [...path, key]) };
}

/** What a call reads or writes. If the settings name no resource, that is the whole server. */
export function targetOf(args: unknown, server: string, { resource = server, range }: ServerToolSettings): Target {
  const at = (field: string) => field.split('.').reduce((found, key) => Object(found)[key], args);
  const [start, end] = (range ?? []).map(at);
  return {
    resource: resource.replace(PLACEHOLDER, (_, field) => String(at(field) ?? '')),
    range: typeof start === 'string' && typeof end === 'string' ? [start, end] : undefined,
  };
}
