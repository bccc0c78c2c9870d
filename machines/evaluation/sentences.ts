import { plainText } from './figures.ts';

export const anyOf = (...patterns: string[]): RegExp => new RegExp(patterns.join('|'), 'u');

/** A reply in lower case, with one kind of apostrophe and without Markdown's emphasis. */
export const plainReply = (reply: string): string => plainText(reply).replaceAll('’', "'").replace(/[*_]/g, '');

/** Each keeps its last mark. A line that ends in a colon goes on in the next. */
export const sentencesOf = (plain: string): string[] =>
  plain
    .replace(/: *\n+/g, ': ')
    .split(/(?<=[.!?;])\s|\n/)
    .map((sentence) => sentence.trim());
