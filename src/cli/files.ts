import { mkdir, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { InputError, messageOf } from '../../events/errors.ts';
import { useFileAs } from '../../events/file-roles.ts';
import { isSqliteFile, SIDE_FILE } from '../../events/stores/sqlite-file.ts';

/**
 * Writes a whole file or none of it, so that a failure leaves an earlier file intact. It never overwrites a store, or a
 * file that the command reads.
 */
export const writeOut = (
  path: string,
  text: string | Uint8Array | AsyncIterable<string>,
  mode = 0o666,
): Promise<void> =>
  withDraft(path, async (paths) => {
    await writeFile(paths?.draft ?? path, text, { mode });
    if (paths) await rename(paths.draft, paths.file);
  });

/** Finds out now, and not after an hour's run, whether JUnit XML can go to `path`. It changes no file. */
export async function checkJunit(path: string | undefined): Promise<void> {
  if (path === undefined) return;
  if (/\.(ya?ml|jsonl?|db)$/i.test(path))
    throw new InputError(`--junit would write XML over ${path}. Give it a name of its own, such as results.xml.`);
  await withDraft(path, async (paths) => paths && writeFile(paths.draft, ''));
}

/** `file` is the real path, with links resolved. `draft` is a temporary file beside it. */
type OutputPaths = { file: string; draft: string };

async function withDraft(path: string, write: (paths?: OutputPaths) => Promise<void>): Promise<void> {
  let paths: OutputPaths | undefined;
  try {
    paths = await outputPathsOf(path);
    await write(paths);
  } catch (error) {
    if (!Object(error).syscall) throw error;
    throw new InputError(`Cannot write ${path}: ${messageOf(error)}. Name a file that you may write to.`);
  } finally {
    if (paths) await rm(paths.draft, { force: true }).catch(() => {});
  }
}

/** Returns undefined for a device or a pipe, which must be written to directly and not replaced. */
async function outputPathsOf(path: string): Promise<OutputPaths | undefined> {
  const existing = await stat(path).catch(() => undefined);
  if (existing?.isDirectory()) throw new InputError(`Cannot write ${path}: it is a folder. Name a file in it.`);
  if (existing && !existing.isFile()) return undefined;
  useFileAs('output', path);
  const file = existing ? await realpath(path) : path;
  const owner = file.replace(SIDE_FILE, '');
  if (owner !== file && isSqliteFile(owner))
    throw new InputError(`${path} is part of the database ${owner}. Name another file.`);
  if (isSqliteFile(path)) throw new InputError(`${path} is a database, and would be overwritten. Name another file.`);
  await mkdir(dirname(file), { recursive: true });
  return { file, draft: `${file}.${process.pid}.part` };
}
