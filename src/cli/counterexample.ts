import { join } from 'node:path';
import { writeOut } from './files.ts';

/** Saves the export of a sequence that a search has found, and gives the file's path. */
export async function saveCounterexample(
  name: string,
  seed: number,
  log: string,
  folder = join('.interlock', 'fuzz'),
): Promise<string> {
  const file = join(folder, `${name.replace(/\W/g, '-')}-${seed}.jsonl`);
  await writeOut(file, log);
  return file;
}
