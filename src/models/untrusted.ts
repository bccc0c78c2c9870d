import { isObject } from '../../events/json.ts';

// A server's JSON may have any shape. Each of these accepts any value, and returns an empty one if the type is wrong.
export const fieldsOf = (value: unknown): Record<string, unknown> => (isObject(value) ? value : {});
export const itemsOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
export const textOf = (value: unknown): string => (typeof value === 'string' ? value : '');
export const countOf = (value: unknown): number | null =>
  typeof value === 'number' && Number.isInteger(value) && value >= 0 && value < 2 ** 31 ? value : null;

/** An object of a server's whose fields are named as in `Shape`, and may hold anything. */
export type Unchecked<Shape> = { [Field in keyof Shape]?: unknown };

/** Text on one line, with no control codes, cut to about `limit` characters. */
export function oneLine(text: string, limit = 200): string {
  const line = text
    .slice(0, limit)
    .replace(/[\p{Cc}\p{Cf}\s]+/gu, ' ')
    .trim()
    .toWellFormed();
  return text.length > limit ? `${line}…` : line;
}
