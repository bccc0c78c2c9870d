import { mkdir, open, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { InputError, messageOf } from '../../events/errors.ts';

/** Writes a whole file or none of it, so that a failure costs no earlier file. It never overwrites a store. */
export const writeOut = (path: string, text: string | AsyncIterable<string>, mode = 0o666): Promise<void> =>
  withDraft(path, async (place) => {
    await writeFile(place?.draft ?? path, text, { mode });
    if (place) await rename(place.draft, place.file);
  });

/** Finds out now, and not after an hour's run, whether JUnit XML can go to `path`. It changes no file. */
export async function checkJunit(path: string | undefined): Promise<void> {
  if (path === undefined) return;
  if (/\.(ya?ml|jsonl?|db)$/i.test(path))
    throw new InputError(`--junit would write XML over ${path}. Give it a name of its own, such as results.xml.`);
  await withDraft(path, async (place) => place && writeFile(place.draft, ''));
}

/** The file that a path stands for, behind any link, and a name beside it for a draft. */
type Place = { file: string; draft: string };

async function withDraft(path: string, write: (place?: Place) => Promise<void>): Promise<void> {
  let place: Place | undefined;
  try {
    place = await placeOf(path);
    await write(place);
  } catch (error) {
    if (!Object(error).syscall) throw error;
    throw new InputError(`Cannot write ${path}: ${messageOf(error)}. Name a file that you may write to.`);
  } finally {
    if (place) await rm(place.draft, { force: true }).catch(() => {});
  }
}

/** A device or a pipe has none: it must be written to and not replaced. */
async function placeOf(path: string): Promise<Place | undefined> {
  const existing = await stat(path).catch(() => undefined);
  if (existing?.isDirectory()) throw new InputError(`Cannot write ${path}: it is a folder. Name a file in it.`);
  if (existing && !existing.isFile()) return undefined;
  if (existing && (await isDatabase(path)))
    throw new InputError(`${path} is a database, and would be overwritten. Name another file.`);
  const file = existing ? await realpath(path) : path;
  await mkdir(dirname(file), { recursive: true });
  return { file, draft: `${file}.${process.pid}.part` };
}

async function isDatabase(path: string): Promise<boolean> {
  const file = await open(path);
  const { buffer } = await file.read(Buffer.alloc(15)).finally(() => file.close());
  return buffer.toString() === 'SQLite format 3';
}
