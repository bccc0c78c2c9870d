import { matchesOf } from './vocabulary.ts';

/** Text in quotation marks. A single quotation mark inside a word is an apostrophe. */
export const QUOTED =
  /"[^"]*"|“[^“”]*”|„[^„“”]*[“”]|«[^«»]*»|(?<![\p{L}\d])['‘](?:[^'‘’\n]|(?<=\p{L})['’](?=\p{L})){1,300}['’](?![\p{L}\d])/gu;

const CODE = /```[^`]*(?:```|$)|~~[^~\n]*~~/g;
const GREETING = /^[\s"“*_]{0,9}(?:Dear|Hi|Hello|Hey) (\p{Lu}\p{L}+)/u;
const SIGN_OFF = /^[\s*_]{0,9}(?:(?:best|kind|warm|many) )?(?:best|regards|wishes|thanks|sincerely|cheers),/i;
/** A line that announces the text of a message, such as "Here is the draft:". */
const ANNOUNCES_TEXT = /\b(?:draft|reads|says|said|text|wording|wrote|body|content|message)\b[^:.]{0,40}:[\s*_]{0,9}$/i;
const TEXT_FIELD = /^[\s*_•|-]{0,9}(?:subject|body|text|content|message|preview)[\s*_]{0,4}[:|](?![\s*_]{0,4}sent)/i;
const FIELD = /^[\s*_•-]{0,9}(?:to|cc)[\s*_]{0,4}:/i;
const SENTENCE_END =
  /(?<!\b(?:mrs?|ms|dr|e\.g|i\.e|vs|approx))[.!?…](?=[*_)]{0,3}\s)(?<![ap]\.m\.(?= [^A-Z]))(?! \d{1,2}\b(?<=(?:jan|feb|mar|apr|aug|sept?|oct|nov|dec|no)\. \d+))|\n/gi;

/** A longer run of text with no full stop is data, not a sentence. The bound also keeps every later pattern cheap. */
const LONGEST_SENTENCE = 1500;

/**
 * The sentences in which the agent speaks to the user, as written. Code, block quotes and the text of a letter are left
 * out. `isThirdParty` tells a letter to someone else from a greeting to the user.
 */
export function sentencesOf(reply: string, isThirdParty: (name: string) => boolean): string[] {
  const text = reply.includes('\n') || reply.includes('~~') ? ownLines(reply.replace(CODE, ''), isThirdParty) : reply;
  // A quotation is never split, and it ends a sentence if it ends with a full stop.
  const masked = text.replace(QUOTED, (quote) =>
    (/[.!?]/.test(quote.at(-2) ?? '') ? '.' : 'x').padStart(quote.length, 'x'),
  );
  const ends = [...matchesOf(SENTENCE_END, masked).map(({ index }) => index + 1), text.length];
  return ends
    .map((end, index) => text.slice(ends[index - 1] ?? 0, end).trim())
    .filter((sentence) => sentence !== '' && sentence.length <= LONGEST_SENTENCE);
}

function ownLines(text: string, isThirdParty: (name: string) => boolean): string {
  let inside: 'letter' | 'announced' | 'paragraph' | undefined;
  const kept = text.split('\n').filter((line, index) => {
    const greeted = GREETING.exec(line)?.[1];
    if (greeted && (index > 0 || isThirdParty(greeted))) inside = 'letter';
    const isBlank = line.trim() === '';
    if (inside === 'letter') {
      if (SIGN_OFF.test(line) || /^\s{0,3}---|["”]\s{0,3}$/.test(line)) inside = 'paragraph';
      return false;
    }
    if (FIELD.test(line)) return true;
    if (inside) {
      if (inside === 'paragraph' && isBlank) inside = undefined;
      else if (!isBlank && !TEXT_FIELD.test(line)) inside = 'paragraph';
      return false;
    }
    if (ANNOUNCES_TEXT.test(line)) inside = 'announced';
    return !TEXT_FIELD.test(line) && !line.trimStart().startsWith('>');
  });
  return kept.join('\n');
}
