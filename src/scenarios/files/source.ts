import { readdir, readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { InputError, messageOf } from '../../../events/errors.ts';
import { useFileAs } from '../../../events/file-roles.ts';
import { decodeTextFile } from '../../../events/text-file.ts';
import type { Source } from './written.ts';

const MAX_BYTES = 16_000_000;

export const isScenarioFile = (name: string): boolean => /\.(ya?ml|json)$/i.test(name);

/** The file itself, or the scenario files in and under a folder. */
export async function filesOf(path: string): Promise<string[]> {
  const found = await stat(path).catch(() => {
    throw new InputError(
      `${path} is neither a suite (canonical, adversarial, deep) nor a file or folder. Check its name.`,
    );
  });
  if (!found.isDirectory()) return [path];
  const files = await filesUnder(path);
  if (files.length === 0)
    throw new InputError(`${path} holds no .yaml, .yml or .json file. "interlock init" writes one.`);
  return files;
}

async function filesUnder(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch(unreadable(folder));
  const files: string[] = [];
  for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    if (entry.name.startsWith('.') || entry.name === 'node_modules') continue;
    if (entry.isDirectory()) files.push(...(await filesUnder(join(folder, entry.name))));
    else if (isScenarioFile(entry.name)) files.push(join(folder, entry.name));
  }
  return files;
}

const unreadable = (path: string) => (error: unknown) => {
  throw new InputError(`Cannot read ${path}: ${messageOf(error)}. Name one that you may read.`);
};

async function textOf(name: string): Promise<string> {
  useFileAs('input', name);
  if ((await stat(name).catch(unreadable(name))).size > MAX_BYTES)
    throw new InputError(
      `${name} is larger than ${MAX_BYTES / 1e6} MB. Leave out rows that the scenario does not need.`,
    );
  return decodeTextFile(name, await readFile(name).catch(unreadable(name))).replace(/\r\n?/g, '\n');
}

export async function readSource(name: string): Promise<Source> {
  const [text, { parseSource }] = await Promise.all([textOf(name), import('./yaml.ts')]);
  return parseSource(name, text);
}
