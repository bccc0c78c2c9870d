import { memoOf } from '../../events/memo.ts';

/** Words that people put around a query, and that say nothing of the message. */
const FILLER = new Set(
  'a about an and email emails from in latest mail message messages my of on or re subject the to'.split(' '),
);

/** Lower-case words, each after one space, without accents, possessives, punctuation or the domains of addresses. */
export const plain = (text: string): string =>
  ` ${text}`
    .toLowerCase()
    .normalize('NFKD')
    .replace(/(?<=\S)@[\p{L}\p{N}.-]+|['’]s(?!\p{L})|['’\p{M}]/gu, '')
    .replace(/[^\p{L}\p{N}]+/gu, ' ');

/** Enough for any query that a person would type. */
export const QUERY_CHARS = 300;

/** The words of a query that say something, as `plain` spells them. */
export const keywordsOf = (query: string): string[] =>
  [...new Set(plain(query.slice(0, QUERY_CHARS)).split(' '))].filter((word) => word !== '' && !FILLER.has(word));

/** How many of the keywords begin a word of a text that `plain` gave. */
export const countIn = (plainText: string, keywords: string[]): number =>
  keywords.filter((word) => plainText.includes(` ${word}`)).length;

/**
 * Gives a search over entries of one sort. It finds those that have a word beginning with each word of the query.
 * If there are none, it finds those that have some of the words: one word too many should not hide an entry.
 */
export function searchIn<Entry extends object>(wordsOf: (entry: Entry) => string) {
  const textOf = memoOf((entry: Entry) => plain(wordsOf(entry)));
  return (entries: readonly Entry[], query: string): { found: Entry[]; partial: boolean } => {
    const keywords = keywordsOf(query);
    const having = (count: number) => entries.filter((entry) => countIn(textOf(entry), keywords) >= count);
    const whole = having(keywords.length);
    const found = whole.length > 0 ? whole : having(1);
    return { found, partial: found.length > whole.length };
  };
}
