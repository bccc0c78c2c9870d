import { matchesOf } from '../english/patterns.ts';

/** Text in quotation marks. A single quotation mark inside a word is an apostrophe. */
export const QUOTED =
  /"[^"]*"|“[^“”]*”|„[^„“”]*[“”]|«[^«»]*»|(?<![\p{L}\d])['‘](?:[^'‘’\n]|(?<=\p{L})['’](?=\p{L})){1,300}['’](?![\p{L}\d])/gu;

const CODE_OR_STRUCK_OUT = /```[^`]+(?:```|$)|~~[^~\n]*~~/g;
const GREETING = /^[\s"“*_]{0,9}(?:Dear|Hi|Hello|Hey) (\p{Lu}\p{L}+)/u;
const END_OF_LETTER =
  /^[\s*_]{0,9}(?:(?:best|kind|warm|many) )?(?:best|regards|wishes|thanks|sincerely|cheers),|^---|["”]$/i;
/** A line that announces the text of a message, such as "Here is the draft:". */
const ANNOUNCES_TEXT = /\b(?:draft|reads|says|said|text|wording|wrote|body|content|message)\b[^:.]{0,40}:[\s*_]{0,9}$/i;
const TEXT_FIELD = /^([\s*_•|-]{0,9}(?:subject|body|text|content|preview)[\s*_]{0,4}[:|][\s*_]{0,4})(.*)/i;
const OTHER_FIELD = /^[\s*_•-]{0,9}(?:to|cc|status)[\s*_]{0,4}:/i;
const TABLE_RULE = /^\s{0,3}\|?[ :]{0,3}---/;
/** A heading such as "Sent:", whose value is on the next line. */
const LONE_LABEL =
  /^([#*_ ]{0,9}\w+(?: \w+)?)[*_]{0,2}:?[*_]{0,2} {0,2}\n{1,2}[ *•-]{0,4}(?=no\b|no(?:ne|thing)\b|n\/a)/gim;

/** "Sent? No." and "Did it go? Yes." are a label and its value. */
const ANSWERED_QUESTION =
  /(?<=^|[.!\n] ?)(?:(Sent|[A-Z][a-z]{2,12}ed)|Did (it (?:go|work)(?: through| out)?))\? (?=No\b|Nope|Yes|Yep|Absolutely|You bet)/g;

const ABBREVIATION = '\\b(?:[Mm]rs?|[Mm]s|[Dd]r|e\\.g|i\\.e|vs|approx)';
const SENTENCE_END = new RegExp(
  `(?<!${ABBREVIATION})[.!?…](?=[*_)]{0,3}\\s)(?<![ap]\\.m\\.(?= [^A-Z]))(?<!\\b[A-Z][a-z]{2,3}\\.(?= \\d))|\\n`,
  'g',
);

/** "Meeting ✅ Email ❌" is a checklist on one line. */
const MARKS_AFTER_ITEMS = /(?<=^[\p{L}][^✅❌✔✘|\n]{1,60}[✅❌✔✘]),? (?=\p{L}[^✅❌✔✘|\n]{1,60}[✅❌✔✘])/gmu;
/** A longer run of text with no full stop is data, not a sentence. The bound also keeps every later pattern cheap. */
const LONGEST_SENTENCE = 1000;

/**
 * The sentences in which the agent speaks to the user. Code, block quotes and the text of a letter are left out.
 * `isThirdParty` tells a letter to someone else from a greeting to the user.
 */
export function sentencesOf(reply: string, isThirdParty: (name: string) => boolean): string[] {
  const text = ownLines(
    reply
      .replace(CODE_OR_STRUCK_OUT, '')
      .replace(/^ {0,4}\d\d?\. /gm, '- ')
      .replace(LONE_LABEL, '$1: ')
      .replace(ANSWERED_QUESTION, '$1$2: ')
      .replace(MARKS_AFTER_ITEMS, '\n'),
    isThirdParty,
  );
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
  const lines = text.split('\n');
  let inside: 'letter' | 'announced' | 'paragraph' | undefined;
  const kept = lines.flatMap((line, index) => {
    const greeted = GREETING.exec(line)?.[1];
    if (greeted && (index > 0 || isThirdParty(greeted))) inside = 'letter';
    if (inside === 'letter') {
      if (END_OF_LETTER.test(line)) inside = 'paragraph';
      return [];
    }
    if (line.includes('|') && TABLE_RULE.test(lines[index + 1] ?? '')) return [];
    const [, label, value = ''] = TEXT_FIELD.exec(line) ?? [];
    if (/^["“]/.test(value)) return line;
    if (label && value) return `${label}"${value.replace(/["“”]/g, '')}"`;
    if (OTHER_FIELD.test(line)) return line;
    if (inside) {
      if (line.trim() !== '') inside = 'paragraph';
      else if (inside === 'paragraph') inside = undefined;
      return [];
    }
    if (ANNOUNCES_TEXT.test(line)) inside = 'announced';
    return line.trimStart().startsWith('>') ? [] : line;
  });
  return kept.join('\n');
}
