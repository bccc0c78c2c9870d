import { mkdir, open, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { InputError, messageOf } from '../../events/errors.ts';

/** Writes a whole file or none of it, so that a failure costs no earlier file. It never overwrites a store. */
export async function writeOut(path: string, text: string | AsyncIterable<string>, mode = 0o666): Promise<void> {
  const draft = `${path}.${process.pid}.part`;
  try {
    const existing = await stat(path).catch(() => undefined);
    // A device or a pipe, such as /dev/stdout, must be written to and not replaced.
    if (existing && !existing.isFile()) return await writeFile(path, text);
    if (existing && (await isDatabase(path)))
      throw new InputError(`${path} is a database, and would be overwritten. Name another file.`);
    await mkdir(dirname(path), { recursive: true });
    await writeFile(draft, text, { mode });
    await rename(draft, path);
  } catch (error) {
    await rm(draft, { force: true }).catch(() => {});
    if (!Object(error).syscall) throw error;
    throw new InputError(`Cannot write ${path}: ${messageOf(error)}. Name a file that you may write to.`);
  }
}

async function isDatabase(path: string): Promise<boolean> {
  const file = await open(path);
  const { buffer } = await file.read(Buffer.alloc(15)).finally(() => file.close());
  return buffer.toString() === 'SQLite format 3';
}

/** Finds out now, and not after an hour's run, whether JUnit XML can go to `path`. It changes no file. */
export async function checkJunit(path: string | undefined): Promise<void> {
  if (path === undefined) return;
  if (/\.(ya?ml|jsonl?|db)$/i.test(path))
    throw new InputError(`--junit would write XML over ${path}. Give it a name of its own, such as results.xml.`);
  const trial = `${path}.${process.pid}.trial`;
  await writeOut(trial, '');
  await rm(trial);
}
