import { isObject } from '../../../events/json.ts';

export type KeyPath = readonly string[];

/** Reads and edits the text of a file. An edit leaves alone every comment, and whatever is not at its path. */
export type Syntax = {
  parse(file: string, text: string): unknown;
  remove(text: string, path: KeyPath): string;
  /** There is nothing at the path yet. */
  add(text: string, path: KeyPath, value: unknown): string;
};

export const valueAt = (root: unknown, path: KeyPath): unknown =>
  path.reduce((found, key) => (isObject(found) && Object.hasOwn(found, key) ? found[key] : undefined), root);

export const objectAt = (root: unknown, ...path: KeyPath): Record<string, unknown> => {
  const found = valueAt(root, path);
  return isObject(found) ? found : {};
};

export const textsIn = (list: unknown): string[] =>
  Array.isArray(list) ? list.filter((item) => typeof item === 'string') : [];

/** The value inside objects with these keys. */
export const nested = (path: KeyPath, value: unknown): unknown =>
  path.reduceRight((inner, key) => ({ [key]: inner }), value);

export const lineEndOf = (text: string): string => (text.includes('\r\n') ? '\r\n' : '\n');
