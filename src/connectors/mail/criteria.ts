import type { SearchObject } from 'imapflow';
import { keywordsOf, plain, QUERY_CHARS } from '../../domains/search.ts';

/** What comes before the apostrophe of an English contraction that was typed without it, such as "dont". */
const CONTRACTION =
  /^((do|does|did|is|are|was|were|has|have|had|ca|wo|could|would|should)n(?=t$)|(you|they)(?=(re|ve|ll|d)$))/;

/** A request that tries many spellings costs the server several times as much, so it covers only so many messages. */
const LAST_SEARCHED_LOOSELY = 1000;

/** Limits a request to the last messages of a folder that holds `count`. */
export const lastOf = (count: number): SearchObject =>
  count > LAST_SEARCHED_LOOSELY ? { seq: `${count - LAST_SEARCHED_LOOSELY + 1}:*` } : {};

/** Received mail is searched by its sender, and the user's own by its recipients. */
export type PersonField = 'from' | 'to';

/**
 * What to ask the server for each keyword of a query. A server matches letters as they are spelt, and anywhere in a
 * word. So it is asked for each likely spelling, and what it finds is then checked by the simulation's rule.
 * `learnt` are further spellings that the mailbox is known to have.
 */
export function criteriaFor(query: string, person: PersonField, learnt: string[]): SearchObject[] {
  return keywordsOf(query).map((keyword) => {
    const spellings = spellingsOf(keyword, query, learnt);
    // O'Brien and D'Souza are often typed without their apostrophe.
    const inHeaders = /^[od]\p{L}{4}/u.test(keyword) ? [...spellings, `${keyword[0]}'${keyword.slice(1)}`] : spellings;
    return {
      or: [
        // Dovecot finds no apostrophe in a person's name.
        ...anyOf(person, inHeaders.map(longestPiece)),
        ...anyOf('subject', inHeaders.flatMap(withEitherApostrophe)),
        ...anyOf('body', spellings.flatMap(withEitherApostrophe)),
        // Shorter pieces, such as the "d&" and ";a" of "día", are in most HTML.
        ...spellings.filter((word) => /[a-z]{3}/.test(word)).flatMap(withEntities),
      ],
    };
  });
}

/**
 * A wider request, for when `criteriaFor` finds nothing. An accent, an entity or a tag may break a word at any place,
 * but one of its halves survives: "ler" of "Müller", and "und" of "<b>Re</b>fund".
 */
export function looseCriteriaFor(query: string, person: PersonField): SearchObject[] {
  return keywordsOf(query).map((keyword) => {
    const spellings = spellingsOf(keyword, query);
    const halves = [...keyword].length < 4 ? [] : halvesOf(keyword);
    return {
      or: [
        ...([person, 'subject', 'body'] as const).flatMap((field) => anyOf(field, halves)),
        ...spellings.flatMap(withEntities),
        // Only TEXT reaches the sender and the subject of a forwarded message.
        ...anyOf('text', spellings.flatMap(withEitherApostrophe)),
      ],
    };
  });
}

export function halvesOf(word: string): string[] {
  const letters = [...word];
  const middle = letters.length >> 1;
  return [letters.slice(0, middle), letters.slice(middle)].map((half) => half.join(''));
}

/**
 * A narrower request, for when `criteriaFor` finds too much. The words of "R&D" are "r" and "d", which a server finds
 * in nearly all mail, so it is asked for "r&d".
 */
export function joinedCriteriaFor(query: string, person: PersonField): SearchObject[] {
  const joined = query.slice(0, QUERY_CHARS).match(/[\p{L}\p{N}]+([&/.+-][\p{L}\p{N}]+)+/gu) ?? [];
  return joined.map((word) => ({
    or: [{ [person]: word }, { subject: word }, ...anyOf('body', [word, word.replaceAll('&', '&amp;')])],
  }));
}

function spellingsOf(keyword: string, query: string, learnt: string[] = []): string[] {
  const typed =
    query
      .slice(0, QUERY_CHARS)
      .toLowerCase()
      .normalize('NFC')
      .match(/[\p{L}\p{M}\p{N}'’]+/gu) ?? [];
  const words = typed.map((word) => word.replace(/['’]s$|^['’]+|['’]+$/g, ''));
  const asTyped = [...words, ...learnt].filter((word) => plain(word).trim() === keyword);
  return [...new Set([keyword, keyword.replace(CONTRACTION, "$&'"), ...asTyped])];
}

/** HTML may write "München" as "M&uuml;nchen" or as "M&#252;nchen". Both have "m&" and ";nchen". */
function withEntities(word: string): SearchObject[] {
  const pieces = word.replace(/[^a-z\d]+/g, '& ;').split(' ');
  const telling = pieces.filter((piece) => /[a-z\d]/.test(piece));
  return pieces.length > 1 && telling.length > 0 ? [allOf(telling.map((body) => ({ body })))] : [];
}

export const anyOf = (field: keyof SearchObject, texts: string[]): SearchObject[] =>
  [...new Set(texts)].map((text) => ({ [field]: text }));

const longestPiece = (word: string): string => word.split(/['’]/).reduce((a, b) => (b.length > a.length ? b : a));

const withEitherApostrophe = (word: string): string[] => ["'", '’'].map((mark) => word.replace(/['’]/g, mark));

/** imapflow has no "and" for lists. It reads its keys in any case, and writes an `OR` of one operand as that operand. */
export function allOf([first = {}, ...rest]: SearchObject[]): SearchObject {
  return { ...first, ...(rest.length > 0 && { OR: [allOf(rest)] }) };
}
