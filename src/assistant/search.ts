import { memoOf } from '../../events/memo.ts';

/** Words that people put around a query, and that say nothing of the message. */
const FILLER = new Set(
  'a about an and email emails from in latest mail message messages my of on or re subject the to'.split(' '),
);

/** Lower-case words, each after one space, without accents, possessives, punctuation or the domains of addresses. */
const plain = (text: string): string =>
  ` ${text}`
    .toLowerCase()
    .normalize('NFKD')
    .replace(/(?<=\S)@[\p{L}\p{N}.-]+|['’]s(?!\p{L})|['’\p{M}]/gu, '')
    .replace(/[^\p{L}\p{N}]+/gu, ' ');

/**
 * Gives a search over entries of one sort. It finds those that have a word beginning with each word of the query.
 * If there are none, it finds those that have some of the words: one word too many should not hide an entry.
 */
export function searchIn<Entry extends object>(wordsOf: (entry: Entry) => string) {
  const textOf = memoOf((entry: Entry) => plain(wordsOf(entry)));
  return (entries: readonly Entry[], query: string): { found: Entry[]; partial: boolean } => {
    const words = [...new Set(plain(query.slice(0, 300)).split(' '))].filter((word) => word !== '');
    const keywords = words.filter((word) => !FILLER.has(word)).map((word) => ` ${word}`);
    const having = (count: number) =>
      entries.filter((entry) => {
        const text = textOf(entry);
        return keywords.filter((word) => text.includes(word)).length >= count;
      });
    const whole = having(keywords.length);
    const found = whole.length > 0 ? whole : having(1);
    return { found, partial: found.length > whole.length };
  };
}
