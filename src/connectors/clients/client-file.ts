import { existsSync, readFileSync } from 'node:fs';
import { InputError, messageOf } from '../../../events/errors.ts';
import { canonical, isObject } from '../../../events/json.ts';
import { decodeTextFile } from '../../../events/text-file.ts';
import { JSONC } from './jsonc-edits.ts';
import { type KeyPath, type Syntax, valueAt } from './syntax.ts';
import { TOML } from './toml-edits.ts';

/** A file of settings, as it is on disk and as it reads. */
export type SettingsFile = { file: string; bytes: Buffer; text: string; written: Record<string, unknown> };

const syntaxOf = (file: string): Syntax => (file.endsWith('.toml') ? TOML : JSONC);

/** `from` is where the bytes are, if that is a backup of the file. */
export function readSettings(file: string, from = file): SettingsFile {
  let bytes: Buffer;
  try {
    bytes = readFileSync(from);
  } catch (error) {
    throw new InputError(`Cannot read ${from}: ${messageOf(error)}. Check its path.`);
  }
  const text = decodeTextFile(from, bytes);
  const written = text.trim() === '' ? {} : syntaxOf(file).parse(from, text);
  if (!isObject(written)) throw new InputError(`${from}, at the top: expected an object. Correct it there.`);
  return { file, bytes, text, written };
}

export const settingsIfAny = (file: string): Record<string, unknown> =>
  existsSync(file) ? readSettings(file).written : {};

/** Sets the value at a path, or without one removes it. */
export type SettingChange = { path: KeyPath; value?: unknown };

/** The file's text after these changes. Every comment stays, and the result is read back before it is trusted. */
export function changedText({ file, text }: Pick<SettingsFile, 'file' | 'text'>, changes: SettingChange[]): string {
  const syntax = syntaxOf(file);
  let result = text;
  for (const { path, value } of changes) {
    const isDone = () => isSame(valueAt(syntax.parse(file, result), path), value);
    if (isDone()) continue;
    try {
      result = syntax.remove(result, path);
      if (value !== undefined) result = syntax.add(result, path, value);
      if (isDone()) continue;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
    }
    throw new InputError(
      `${file}, at ${path.join('.')}: this is written in a way that cannot be edited. Change it by hand.`,
    );
  }
  return result;
}

export const isSame = (a: unknown, b: unknown): boolean =>
  canonical(JSON.parse(JSON.stringify([a]))) === canonical(JSON.parse(JSON.stringify([b])));

/** A change as the user would type it into this file. */
export const snippetOf = (file: string, change: SettingChange): string =>
  changedText({ file, text: syntaxOf(file) === TOML ? '' : '{}' }, [change]).trim();

/** Whether two texts for this file hold the same settings. A text that does not parse holds none. */
export function meansTheSame(file: string, a: string, b: string): boolean {
  try {
    return isSame(syntaxOf(file).parse(file, a), syntaxOf(file).parse(file, b));
  } catch {
    return false;
  }
}
