import type { ListResponse } from 'imapflow';
import { INBOX, isFolderName, mailRefusals, SENT } from '../../domains/mail-results.ts';
import { NotAppliedError } from '../../guard/tool.ts';

export const DRAFTS = 'Drafts';

/** `name` is what the tools call it, and `path` what the server does. Gmail's "All Mail" `holdsAll` other folders' mail. */
export type Folder = { name: string; path: string; holdsAll?: boolean };

const NAMES_BY_USE: Record<string, string> = {
  '\\Inbox': INBOX,
  '\\Sent': SENT,
  '\\Archive': 'Archive',
  '\\Trash': 'Trash',
  '\\Drafts': DRAFTS,
  '\\Junk': 'Junk',
};

/** A folder with a special use gets its usual name, whatever the server calls it. Those come first. */
export function foldersFrom(listed: ListResponse[]): Folder[] {
  const selectable = listed.filter(({ flags }) => !flags.has('\\Noselect'));
  const withUse = (use: string) => selectable.find(({ specialUse }) => specialUse === use);
  const all = withUse('\\All');
  const special = Object.entries(NAMES_BY_USE).flatMap(([use, name]) => {
    const found = withUse(use) ?? (use === '\\Archive' ? all : undefined);
    return found ? [{ name, path: found.path }] : [];
  });
  const others = selectable
    .filter(({ path }) => !special.some((each) => each.path === path))
    .map(({ path }) => ({
      name: special.some(({ name }) => isFolderName(name, path)) ? `${path} (other)` : path,
      path,
    }));
  return [...special, ...others].map((folder) => ({ ...folder, holdsAll: folder.path === all?.path }));
}

export function folderNamed(folders: Folder[], given: string): Folder {
  const found =
    folders.find(({ name }) => name === given) ??
    folders.find(({ name }) => isFolderName(name, given)) ??
    folders.find(({ path }) => isFolderName(path, given));
  if (!found) throw new NotAppliedError(mailRefusals.noFolder(given));
  return found;
}

/** Whether the folder is for mail that the user wrote. */
export const isOutgoing = ({ name }: Folder): boolean => name === SENT || name === DRAFTS;
