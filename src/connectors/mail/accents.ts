import type { SearchObject } from 'imapflow';
import { plain } from '../../domains/search.ts';
import { allOf, anyOf, halvesOf, lastOf, type PersonField } from './criteria.ts';
import { isRefusal, UIDS_PER_COMMAND } from './fetch.ts';
import type { Folder } from './folders.ts';
import type { Session } from './imap.ts';
import { messagesAt } from './messages.ts';
import { textsOf } from './text.ts';

// A server does not find "Müller" for "muller", and each spelling that it is asked for costs it another pass over all
// the text. So headings and recent mail are first looked at, to learn which spellings this mailbox has.

const MOST = { keywords: 4, spellingsOfOne: 3, headingsPerFolder: 2000, readPerFolder: 10 };

/** The small letters of Unicode's Latin-1 Supplement and Latin Extended-A, and Romanian's two. */
const LATIN_LETTERS = [
  ...Array.from({ length: 0x17f - 0xe0 }, (_, at) => String.fromCodePoint(0xe0 + at)),
  'ș',
  'ț',
].filter((letter) => /\p{Ll}/u.test(letter));
const accentedForms = (letter: string) => LATIN_LETTERS.filter((each) => plain(each) === ` ${letter}`);

/** The keywords as these folders spell them with accents, such as "müller". */
export async function accentedSpellings(session: Session, folders: Folder[], all: string[], person: PersonField) {
  const keywords = all.filter((keyword) => /^[a-z]{3,30}$/.test(keyword)).slice(0, MOST.keywords);
  const words: string[] = [];
  for (const folder of keywords.length > 0 ? folders : []) {
    // The search itself names a folder that cannot be opened.
    const uids = await likelyIn(session, folder, keywords, person).catch((error) => {
      if (isRefusal(error)) return [];
      throw error;
    });
    if (uids.length === 0) continue;
    for (const [{ listed }, { body }] of await textsOf(session, await messagesAt(session, { folder, uids }))) {
      const text = `${listed.name} ${listed.subject} ${body}`.toLowerCase().normalize('NFC');
      words.push(...new Set(text.match(/\p{L}+/gu)));
    }
  }
  return keywords.flatMap((keyword) => {
    const starts = new Set(words.map((word) => word.slice(0, keyword.length)));
    return [...starts]
      .filter((start) => start !== keyword && plain(start) === ` ${keyword}`)
      .slice(0, MOST.spellingsOfOne);
  });
}

/** A few messages that seem to have a keyword with an accent. A server that takes only ASCII refuses, and gives none. */
async function likelyIn(session: Session, folder: Folder, keywords: string[], person: PersonField): Promise<number[]> {
  const { client, exists } = await session.open(folder);
  if (exists === 0) return [];
  const ask = async (criteria: SearchObject) => (await client.search(criteria, { uid: true })) || [];
  const headings = [person, 'subject'] as const;

  const near = await ask({
    or: keywords.flatMap((keyword) => headings.map((field) => allOf(halfOnly(field, keyword)))),
  });
  const accented = { or: keywords.flatMap((keyword) => headings.flatMap((field) => anyOf(field, startsOf(keyword)))) };
  const inHeadings: number[] = [];
  for (const left = near.slice(-MOST.headingsPerFolder); left.length > 0 && inHeadings.length < MOST.readPerFolder; )
    inHeadings.unshift(...(await ask({ uid: left.splice(-UIDS_PER_COMMAND).join(), ...accented })));

  const inTexts = await ask({
    ...lastOf(exists),
    or: keywords.map((keyword) => allOf([...halfOnly('body', keyword), { or: anyOf('body', startsOf(keyword)) }])),
  });
  return [...new Set([inHeadings, inTexts].flatMap((uids) => uids.slice(-MOST.readPerFolder)))];
}

/** A cheap first test: an accent leaves half of the word as it is. */
const halfOnly = (field: keyof SearchObject, keyword: string): SearchObject[] => [
  { or: anyOf(field, halvesOf(keyword)) },
  { not: { [field]: keyword } },
];

/** How the word begins for each accent that it might have first, up to the next vowel: "müll", "mullér" and so on. */
const startsOf = (keyword: string): string[] =>
  [...keyword].flatMap((letter, at) => {
    const [consonants] = keyword.slice(at + 1).split(/[aeiouy]/);
    return accentedForms(letter).map((form) => keyword.slice(0, at) + form + consonants);
  });
