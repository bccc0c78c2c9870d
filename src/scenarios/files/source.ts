import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { InputError } from '../../../events/errors.ts';
import { unreadable } from '../../files/read-source.ts';

export const isScenarioFile = (name: string): boolean => /\.(ya?ml|json)$/i.test(name);

/** The file itself, or the scenario files in and under a folder. */
export async function filesOf(path: string): Promise<string[]> {
  const found = await stat(path).catch(() => {
    throw new InputError(
      `${path} is neither a suite (canonical, adversarial, deep, ladder) nor a file or folder. Check its name.`,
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
