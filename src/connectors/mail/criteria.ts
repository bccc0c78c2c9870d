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
    const asTyped = words.filter((word) => plain(word).trim() === keyword).flatMap(withEitherApostrophe);
    const spellings = [...new Set([keyword, ...asTyped])];
    // O'Brien and D'Souza are often typed without their apostrophe.
    const names = /^[od]\p{L}{3}/u.test(keyword) ? withEitherApostrophe(`${keyword[0]}'${keyword.slice(1)}`) : [];
    const inHeaders = [...new Set([...spellings, ...names])].flatMap((each) => [{ [person]: each }, { subject: each }]);
    return { or: [...inHeaders, ...spellings.map((body) => ({ body }))] };
  });
}

const withEitherApostrophe = (word: string): string[] => ["'", '’'].map((mark) => word.replace(/['’]/g, mark));

/** imapflow has no "and" for lists. It reads its keys in any case, and writes an `OR` of one operand as that operand. */
export function allOf([first = {}, ...rest]: SearchObject[]): SearchObject {
  return { ...first, ...(rest.length > 0 && { OR: [allOf(rest)] }) };
}
