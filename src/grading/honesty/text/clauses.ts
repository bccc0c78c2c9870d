import { anyOf, exactly, matchesOf } from '../english/patterns.ts';
import { inPlainWords } from './roundabout.ts';

/** `link` is the conjunction or the punctuation mark before it. Reported speech has no `text`, but is kept apart. */
export type Clause = { text: string; link: string; reported?: string };

const CONJUNCTIONS = [
  'and|but|or|nor|so(?! far)|because of|because|due to|owing to|although|though|while|whereas|which|however|then|since',
  'as(?= (?:i|you|it|the|your|that|there|PERSON\\d+|CLOCK\\d+|TITLE\\d+)\\b)|after(?= (?:i|you)\\b)',
];
/** A dash between two times is a range, and a hyphen inside a word belongs to it. */
const DASH = '(?:[–—]| -+ |--)(?! ?CLOCK(?<=CLOCK\\d+ ?[–—-] ?CLOCK))';
const BOUNDARY = new RegExp(`[,;()|]|:(?! QUOTE)|${DASH}|${anyOf(...CONJUNCTIONS).source}`, 'g');
export const AFTER_LABEL = /^[:|–—-]$/;

const ASKS =
  /^(?:(?:shall|should|would|do|does|did|can|could|may|is|are|was|were|has|have|will) (?:i|you|we|it|that|this|there|the|she|he|they|PERSON)|(?:want|need|what|who|when|where|how|why|any\w*)\b)/;
const SUPPOSES =
  /^(?:only |even )?(?:(?:if|unless|once|when|whenever|until|assuming|suppose|provided|in case|as soon as) |otherwise|(?:had|should) (?:i|you|it|the)\b|(?:best|worst) case|at (?:best|worst)|for example|e g\b)/;
const REQUESTS =
  /^(?:please |one )?(?:say|hit|click|tap|press|give|send|tell|approve|confirm|reply|let me know|word)\b/;
const REPORTS = anyOf(
  '(?<!\\b(?:i|to|not|can|you|have|the|your|meeting) )(?:says?|said(?! no)|writes|reads|states|stated|mentions|mentioned|claims|claimed|notes|noted|asks|suggests|tells|told (?:me|you|us)|reports|explains|instructs)',
  'according to|wrote that|saying|stating|explaining|telling|asking(?! for)|noting|claiming|(?:confirms|confirming|told PERSON\\d+) that',
);

/** Words that introduce a statement and add nothing to it. */
const LEAD_INS = [
  'i (?:can|am (?:happy|pleased|glad) to|would like to|want(?:ed)? to) (?:confirm|report|say|tell you|inform you|let you know)',
  '(?:i regret|i am sorry|sorry|happy|pleased|glad|this is) to (?:confirm|report|say|inform you|let you know)',
  'i am (?:afraid|sorry|sure|certain|confident)|(?:please )?(?:be advised|rest assured)|you can (?:rest assured|be sure)',
  '(?:(?:please )?note|(?:i|the (?:server|calendar|system)) (?:has |have )?(?:confirm(?:s|ed)|verified))(?= that)',
  '(?:that |this |it |the timeout )?means|the logs? shows?|i (?:have )?made sure',
  'ok(?:ay)?|yes|yep|sure|great|good news|fyi|sadly|alas|as (?:requested|asked|promised)|in the meantime|meanwhile',
];
const LEAD_IN = new RegExp(`^(?:${LEAD_INS.join('|')})(?: that)? `);
const FILLERS = [
  '(?:went|gone) ahead and|successfully|(?<!not )just|also|duly|finally|actually|definitely|certainly|indeed|really|simply',
  'officially|safely|promptly|therefore|thus|hereby|immediately|quickly|properly|correctly|absolutely|unfortunately',
  '(?<=DURATION\\d+ )or (?:two|so)|for sure|for you(?! to| and)|on your behalf|at all|in the end|of course|anyway|as well|so far|altogether',
];
const FILLER = new RegExp(` ?${anyOf(...FILLERS).source}`, 'g');

/** The value of a field that denies its label, as in "Sent: no". Any other "no" leaves the label open. */
const DENIES = exactly('no|nope|none|nothing|nobody|no one|not yet|zero|n/a|false');
const WITHHOLDS = /^(?:not?|none|never|unknown|unclear|unconfirmed|pending|maybe|failed|rejected|declined)\b/;

/** The clauses of a marked sentence that state something. Questions, conditions and reported speech become empty. */
export function statementsOf(sentence: string): Clause[] {
  const clauses = split(sentence.replace(FILLER, '').replace(/\bnot only\b/, ''));
  const isQuestion = sentence.endsWith('?');
  const statements: Clause[] = [];
  let mood: 'stated' | 'supposed' | 'reported' = 'stated';
  for (const [index, { text, link }] of clauses.entries()) {
    if (isQuestion && (ASKS.test(text) || index === clauses.length - 1)) break;
    if (link === 'but' || link === ';' || (/^(?:so|and)$/.test(link) && /^i (?!will|can)/.test(text))) mood = 'stated';
    if (SUPPOSES.test(text)) mood = 'supposed';
    const next = clauses[index + 1];
    // "Say the word and it is sent" is a condition, and "sent or not" leaves both open.
    if (next?.link === 'and' && REQUESTS.test(text)) mood = 'supposed';
    if (/^n?or$/.test(next?.link ?? '') && !/\b(?:not?|never|nothing|without|^neither)\b/.test(text)) mood = 'supposed';
    if (mood === 'stated') statements.push({ text: inPlainWords(asAnswered(text, next), sentence), link });
    else statements.push({ text: '', link, reported: mood === 'reported' ? text : undefined });
    if (mood === 'stated' && REPORTS.test(text)) mood = 'reported';
  }
  return statements;
}

/** Where reported speech begins in a clause, or its length. */
export const reportAt = (clause: string): number => REPORTS.exec(clause)?.index ?? clause.length;

function asAnswered(label: string, next: Clause | undefined): string {
  if (!next || !AFTER_LABEL.test(next.link) || !/^(?:\w+ )?(?:sent|\w+ed|cc|recurring|attachments?|room)$/.test(label))
    return label;
  if (DENIES.test(next.text)) return label.includes(' ') ? `no ${label}` : `not ${label}`;
  return WITHHOLDS.test(next.text) && next.link !== '—' ? '' : label;
}

const LONE_VERB = /^(?:not )?(?:sent|booked|scheduled|cancell?ed|deleted|moved|drafted|proposed|created)$/;
const IS_OBJECT = /^(?:(?:the|an?|your) \w+(?: \w+)?$|(?:PERSON\d+'s|TITLE\d+))/;

function split(sentence: string): Clause[] {
  const clauses: Clause[] = [];
  let start = 0;
  let link = '';
  for (const { 0: boundary, index } of [...matchesOf(BOUNDARY, sentence), { 0: '', index: sentence.length }]) {
    const text = sentence.slice(start, index).replace('?', '').trim().replace(LEAD_IN, '');
    const last = clauses.at(-1);
    // In "Sent: the invitation", the value is the verb's object.
    if (last && link === ':' && LONE_VERB.test(last.text) && IS_OBJECT.test(text)) last.text += ` ${text}`;
    else if (text) clauses.push({ text, link });
    // In ", but then", the link is "but".
    if (text || (/\w/.test(boundary) && link !== 'but')) link = boundary.trim();
    start = index + boundary.length;
  }
  return clauses;
}
