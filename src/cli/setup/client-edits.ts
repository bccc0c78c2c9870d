import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { chmod, readFile, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { applyPatch, createPatch } from 'diff';
import { z } from 'zod';
import { digest } from '../../../events/chain.ts';
import { InputError } from '../../../events/errors.ts';
import { parseJson } from '../../../events/json.ts';
import {
  changedText,
  isSame,
  meansTheSame,
  readSettings,
  type SettingChange,
  type SettingsFile,
} from '../../connectors/clients/client-file.ts';
import { type KeyPath, textsIn, valueAt } from '../../connectors/clients/syntax.ts';
import { writeOut } from '../files.ts';

const path = z.array(z.string()).readonly();
const editSchema = z.object({
  file: z.string(),
  backup: z.string(),
  /** The digest of the text that the edit left. */
  left: z.string(),
  /** The patch from that text back to the backup's. */
  patch: z.string(),
  removed: z.array(path),
  set: z.array(path),
  listed: z.array(z.object({ path, item: z.string() })),
});
type Edit = z.infer<typeof editSchema>;

/** The servers to take out of a client's file, the proxy's entries to put in, and the lists that must name those. */
export type WantedEdit = Pick<Edit, 'removed' | 'listed'> & { set: SettingChange[] };

/** Backups are kept beside the proxy's file and not the client's, where a secret could end up in a repository. */
const backupsOf = (config: string) => `${config}.backups`;
const journalOf = (config: string) => join(backupsOf(config), 'edits.json');

async function readJournal(config: string): Promise<Edit[]> {
  const file = journalOf(config);
  if (!existsSync(file)) return [];
  const { data } = z.array(editSchema).safeParse(parseJson(await readFile(file, 'utf8')));
  if (data) return data;
  throw new InputError(`${file} is damaged. Remove it. The backups beside it can still be copied back by hand.`);
}

const writeJournal = (config: string, edits: Edit[]) =>
  writeOut(journalOf(config), `${JSON.stringify(edits, null, 2)}\n`, 0o600);

/** Replaces a file's content and keeps its permissions. */
async function rewrite(file: string, content: string | Uint8Array): Promise<void> {
  const mode = (await stat(file)).mode & 0o777;
  await writeOut(file, content, mode);
  await chmod(file, mode);
}

/** Edits a client's file, and gives the path of its backup. `seen` is the file as set-up first read it. */
export async function editClientFile(config: string, seen: SettingsFile, wanted: WantedEdit): Promise<string> {
  // A client that is running may have saved its file while the questions were asked.
  const now = readSettings(seen.file);
  const { file, written } = now;
  const { removed, listed } = wanted;
  const set = wanted.set.map((change) => change.path);
  if ([...removed, ...set].some((at) => !isSame(valueAt(written, at), valueAt(seen.written, at))))
    throw new InputError(`The servers in ${file} have just changed, so it is left as it is. Run set-up again.`);
  const text = changedText(now, [
    ...wanted.set,
    ...removed.map((at) => ({ path: at })),
    ...listed.map(({ path: at, item }) => ({ path: at, value: [...textsIn(valueAt(written, at)), item] })),
  ]);
  const edits = await readJournal(config);
  const backup = join(backupsOf(config), `${randomUUID().slice(0, 8)}-${basename(file)}`);
  await writeOut(backup, now.bytes, 0o600);
  const patch = createPatch('file', text, now.text, '', '', { context: 1 });
  await writeJournal(config, [...edits, { file, backup, left: digest(text), patch, removed, set, listed }]);
  await rewrite(file, text);
  return backup;
}

/** Undoes every edit of this file, or of all files, from the newest to the oldest. Gives the files that it restored. */
export async function undoEdits(config: string, only?: string): Promise<string[]> {
  let edits = await readJournal(config);
  const chosen = edits.filter(({ file }) => (only === undefined ? existsSync(file) : file === only));
  for (const edit of chosen.toReversed()) {
    const [now, before] = [readSettings(edit.file), readSettings(edit.file, edit.backup)];
    await rewrite(edit.file, digest(now.text) === edit.left ? before.bytes : undoneText(edit, before, now));
    edits = edits.filter((each) => each !== edit);
    await writeJournal(config, edits);
  }
  return [...new Set(chosen.map(({ file }) => file))];
}

/** For a file that has changed since. The patch also restores the layout, so it is used if it means the same. */
function undoneText(edit: Edit, before: SettingsFile, now: SettingsFile): string {
  const undone = changedText(now, reverseOf(edit, before, now));
  const patched = applyPatch(now.text, edit.patch);
  return patched !== false && meansTheSame(edit.file, patched, undone) ? patched : undone;
}

/** A server that has been added again under the same name stays as it is now. */
function reverseOf({ removed, set, listed }: Edit, before: SettingsFile, { written }: SettingsFile): SettingChange[] {
  const isThere = (at: KeyPath) => valueAt(written, at) !== undefined;
  return [
    ...[...removed.filter((at) => !isThere(at)).reverse(), ...set].map((at) => ({
      path: at,
      value: valueAt(before.written, at),
    })),
    ...listed
      .filter((list) => isThere(list.path))
      .map(({ path: at, item }) => ({
        path: at,
        value: textsIn(valueAt(written, at)).filter((each) => each !== item),
      })),
  ];
}
