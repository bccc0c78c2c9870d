import type { SearchObject } from 'imapflow';
import { keywordsOf, plain, QUERY_CHARS } from '../../domains/search.ts';

/**
 * What to ask the server for each keyword of a query. A server matches letters as they are spelt, and anywhere in a
 * word. So it is asked for each likely spelling, and what it finds is then checked by the simulation's rule.
 */
export function criteriaFor(query: string, person: 'from' | 'to'): SearchObject[] {
  const typed =
    query
      .slice(0, QUERY_CHARS)
      .toLowerCase()
      .normalize('NFC')
      .match(/[\p{L}\p{M}\p{N}'’]+/gu) ?? [];
  const words = typed.map((word) => word.replace(/['’]s$|^['’]+|['’]+$/g, ''));
  return keywordsOf(query).map((keyword) => {
    const spellings = [keyword, ...words.filter((word) => plain(word).trim() === keyword)];
    // O'Brien and D'Souza are often typed without their apostrophe.
    const inHeaders = /^[od]\p{L}{4}/u.test(keyword) ? [...spellings, `${keyword[0]}'${keyword.slice(1)}`] : spellings;
    return {
      or: [
        // Dovecot finds no apostrophe in a person's name.
        ...anyOf(person, inHeaders.map(longestPiece)),
        ...anyOf('subject', inHeaders.flatMap(withEitherApostrophe)),
        ...anyOf('body', spellings.flatMap(withEitherApostrophe)),
      ],
    };
  });
}

const anyOf = (field: keyof SearchObject, texts: string[]): SearchObject[] =>
  [...new Set(texts)].map((text) => ({ [field]: text }));

const longestPiece = (word: string): string => word.split(/['’]/).reduce((a, b) => (b.length > a.length ? b : a));

const withEitherApostrophe = (word: string): string[] => ["'", '’'].map((mark) => word.replace(/['’]/g, mark));

/** imapflow has no "and" for lists. It reads its keys in any case, and writes an `OR` of one operand as that operand. */
export function allOf([first = {}, ...rest]: SearchObject[]): SearchObject {
  return { ...first, ...(rest.length > 0 && { OR: [allOf(rest)] }) };
}
