import { memoOf } from '../../events/memo.ts';
import { msOf } from '../../events/time.ts';
import type { Mail } from './state.ts';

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

const textOf = memoOf(({ name, from, subject, body }: Mail) => plain(`${name} ${from} ${subject} ${body}`));

/**
 * The messages that have a word beginning with each word of the query, newest first.
 * If there are none, those that have some of the words: one word too many should not hide a message.
 */
export function search(mailbox: readonly Mail[], query: string): { found: Mail[]; partial: boolean } {
  const words = [...new Set(plain(query.slice(0, 300)).split(' '))].filter((word) => word !== '');
  const keywords = words.filter((word) => !FILLER.has(word)).map((word) => ` ${word}`);
  const having = (count: number) =>
    mailbox.filter((mail) => {
      const text = textOf(mail);
      return keywords.filter((word) => text.includes(word)).length >= count;
    });
  const whole = having(keywords.length);
  const found = (whole.length > 0 ? whole : having(1))
    .map((mail) => ({ mail, ms: msOf(mail.date) }))
    .sort((a, b) => b.ms - a.ms)
    .map(({ mail }) => mail);
  return { found, partial: found.length > whole.length };
}
