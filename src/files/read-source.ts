import { readFile, stat } from 'node:fs/promises';
import { InputError, messageOf } from '../../events/errors.ts';
import { useFileAs } from '../../events/file-roles.ts';
import { decodeTextFile } from '../../events/text-file.ts';
import type { Source } from './written.ts';

const MAX_BYTES = 16_000_000;

/** Reads a YAML or JSON file that a person wrote, and keeps the line of each field. */
export async function readSource(name: string): Promise<Source> {
  const [text, { parseSource }] = await Promise.all([textOf(name), import('./yaml.ts')]);
  return parseSource(name, text);
}

export const unreadable = (path: string) => (error: unknown) => {
  throw new InputError(`Cannot read ${path}: ${messageOf(error)}. Name one that you may read.`);
};

async function textOf(name: string): Promise<string> {
  useFileAs('input', name);
  if ((await stat(name).catch(unreadable(name))).size > MAX_BYTES)
    throw new InputError(`${name} is larger than ${MAX_BYTES / 1e6} MB. Leave out rows that are not needed.`);
  return decodeTextFile(name, await readFile(name).catch(unreadable(name))).replace(/\r\n?/g, '\n');
}
