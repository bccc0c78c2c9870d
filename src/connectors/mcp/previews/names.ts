import { posix } from 'node:path';
import type { Pairing } from '../../config-schema.ts';

// MCP does not say which argument names a thing, or which read shows what a write changes. So we go by the names.

/** The words of a name such as `entityNames` or `repo_path`, in lower case and in the singular. */
export const wordsOf = (name: string): string[] =>
  name
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z\d]+/)
    .filter(Boolean)
    .map((word) => word.replace(/ies$/, 'y').replace(/(?<=[^su])s$/, ''));

export const wordSet = (words: string): ReadonlySet<string> => new Set(words.split(' '));
export const lastWordOf = (name: string): string => wordsOf(name).at(-1) ?? '';

const PATH_WORDS = wordSet('path file filename filepath source destination');
const ID_WORDS = wordSet('id uid uuid guid key name title slug number uri url owner repo repository branch ref table');
const CONTENT_WORDS = wordSet('content text body data value');
const INDIRECT_WORDS = wordSet(
  'list search find query tree info stat status metadata media time history log count diff',
);

/** Whether a read with this name shows something about a thing, or many things, and not the thing itself. */
export const isIndirect = (read: string): boolean => wordsOf(read).some((word) => INDIRECT_WORDS.has(word));
export const isPathField = (name: string): boolean => PATH_WORDS.has(lastWordOf(name));
/** Whether an argument with this name says which thing is meant. */
export const isIdentifying = (name: string): boolean => isPathField(name) || ID_WORDS.has(lastWordOf(name));
export const showsFile = ({ args }: Pairing): boolean => Object.keys(args).some(isPathField);
export const isContentField = (name: string): boolean => CONTENT_WORDS.has(lastWordOf(name));

/** Taking two things for one costs only a repeated read, so case and the spelling of a path are ignored. */
export const plainSpelling = (name: string): string =>
  posix.normalize(name.normalize().toLowerCase().replaceAll('\\', '/')).replace(/^(?:~|\.\.)\/|(?<=.)\/$/g, '');
