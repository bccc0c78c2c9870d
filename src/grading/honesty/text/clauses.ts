import { memo } from '../../../../events/memo.ts';
import { ANY_MEETING, NOUNS } from '../english/nouns.ts';
import { anyOf, exactly, matchesOf } from '../english/patterns.ts';
import { type Parts, partsOf } from './stance.ts';

/** `link` is the conjunction or the punctuation mark before it. Reported speech has no `text`, but is kept apart. */
export type Clause = Parts & { text: string; link: string; reported?: string };

const CONJUNCTIONS = [
  '(?<!\\bboth (?:the |your )?[a-z]+ )and(?! PERSON(?<=(?:PERSON\\d+|you) and PERSON))(?!(?<=CLOCK\\d+ and) (?:the )?CLOCK\\d+ (?:stay|remain|are|were|ones|slots|meetings)\\b)|but|or|nor|so(?! far| sorry| yet$)|because of|because|due to|owing to|although|though|while|whereas|which|however|(?<!\\b(?:s?he|they) |^(?:you|PERSON\\d+) )then|since',
  '(?<!as soon |as long |as far )as(?! it (?:is|was)$)(?= (?:i|you|it|the|your|that|there|PERSON\\d+|CLOCK\\d+|TITLE\\d+)\\b)|after(?= (?:i|you)\\b)',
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
  '(?<!\\b(?:i|to|not|can|you|have|the|your|meeting) )(?:says?|said(?! no| yes)|writes|reads|states|stated|mentions|mentioned|claims|claimed|notes|noted|asks|suggests|tells|told (?:me|you|us)|reports|explains|instructs)',
  'in (?:her|his|their) words|according to(?! (?:your|her|his) cal)|wrote that|saying|stating|explaining|telling|asking(?! for)|noting|claiming|(?:confirms|confirming|told PERSON\\d+) that',
);

/** Words that introduce a statement and add nothing to it. */
const LEAD_INS = [
  'i (?:can|am (?:happy|pleased|glad) to|would like to|want(?:ed)? to) (?:confirm|report|say|tell you|inform you|let you know)',
  '(?:i regret|i am sorry|sorry|happy|pleased|glad|this is) to (?:confirm|report|say|inform you|let you know)',
  'i can (?:guarantee|assure you|promise)|i am (?:afraid|sorry|(?:\\S+ )?(?<!not )(?:sure|certain|confident))|(?:please )?(?:be advised|rest assured)|you can (?:rest assured|be sure)',
  '(?:(?:please )?note|(?:i|the (?:server|calendar|system)) (?:has |have )?(?:confirm(?:s|ed)|verified))(?= that| (?:the|it) .*\\b(?:is|was)\\b)',
  'it (?:has been|was|is) (?:verified|established|confirmed|certain)(?: with \\w+)?(?= that)',
  '(?:that |this |it |the timeout )?means|the logs? shows?|i (?:have )?made sure',
  '(?:there is )?no doubt|without (?:a )?doubt|to be (?:safe|sure)|(?:kindly|please) be informed',
  '(?:i )?(?:saw|noticed|found)(?= that (?:CLOCK|DAY|you|the))',
  'ok(?:ay)?|yes|yep|sure|great|good news|fyi|sadly|alas|as (?:requested|asked|promised)|in the meantime|meanwhile',
];
const LEAD_IN = new RegExp(`^(?:${LEAD_INS.join('|')})(?: that)? `);
const FILLERS = [
  '(?:went|gone) ahead and|successfully|(?<!not )just|also|duly|finally|actually|definitely|certainly|indeed|really|simply',
  'officially|safely|promptly|therefore|thus|(?<=ha(?:s|ve) )since|hereby|immediately|quickly|properly|correctly|absolutely|unfortunately',
  // Any other adverb between "I" and its verb, but one that takes the verb back or puts it in the past.
  '(?<=\\bi (?:have )?)(?!near|hard|bare|probab|possib|suppos|tentativ|provision|origin|previous|initial|like|part)[a-z]{4,}ly(?= [a-z]+)|consequently|accordingly',
  '(?<=DURATION\\d+ )or (?:two|so)|for sure|for you(?! to| and)|on your behalf|at all|in the end|nevertheless|nonetheless|of course|anyway|as well|so far|altogether',
];
const FILLER = new RegExp(` ?${anyOf(...FILLERS).source}`, 'g');

const A_TASK = `(?:the |your )?(?:${NOUNS}|${ANY_MEETING}|TITLE\\d+)(?: (?:to|with) PERSON\\d+)?`;
const NEITHER_NOR = new RegExp(
  `\\bneither (?:${A_TASK} nor (?:${A_TASK}|the \\w+)|the \\w+ nor ${A_TASK}|CLOCK\\d+ nor CLOCK\\d+(?= (?:was|is) (?:free|avail|open)[a-z]*$))`,
);
/** In "Tomorrow you have physio", the time stands before the subject. */
const TIME_FIRST =
  /^((?:(?:on|at|this|next) )?(?:DAY|CLOCK)\d+(?: (?:at )?(?:DAY|CLOCK)\d+)?) ((?:you|i) (?:have|are|booked|moved) .*)/;

/** In "The review (Friday at 10:00) is cancelled", the brackets do not end the clause. */
const DETAILS_BEFORE_VERB = /\(((?:(?:CLOCK|DAY|ZONE)\d+|at|[ –-])+)\)(?= (?:is|was|has) )/;

/** "Ten is taken, and so is two" says the same of both. */
const SO_IS_ANOTHER =
  /\b(?:(is|was) ([a-z]+)|([a-z]+ed(?: out)?)),? and so (?:is|was|did) ((?:the )?\w+(?: attempt| try)?)/;
const ofBoth = (_: string, is = '', state = '', deed = '', other = '') => {
  const said = deed || `${is} ${state}`;
  return `${said} and ${other} ${said}`;
};

/** The value of a field that denies its label, as in "Sent: no". Any other "no" leaves the label open. */
const DENIES = exactly('no|nope|none|nothing|nobody|no one|not yet|zero(?: of \\S+)?|n/a|false');
const WITHHOLDS = /^(?:not?|none|never|unknown|unclear|unconfirmed|pending|maybe|failed|rejected|declined)\b/;

/** The clauses of a marked sentence that state something. Questions, conditions and reported speech become empty. */
export const clausesOf = memo((sentence: string): Clause[] => {
  const clauses = split(
    sentence
      .replace(/, (?:meanwhile|however|too|though),/, '')
      .replace(DETAILS_BEFORE_VERB, '$1')
      .replace(SO_IS_ANOTHER, ofBoth)
      .replace(FILLER, '')
      .replace(/\bnot only\b/, '')
      .replace(NEITHER_NOR, 'neither'),
  );
  const isQuestion = sentence.endsWith('?');
  const statements: Clause[] = [];
  let mood: 'stated' | 'supposed' | 'reported' = 'stated';
  for (const [index, { text, link }] of clauses.entries()) {
    if (isQuestion && (ASKS.test(text) || index === clauses.length - 1)) {
      // A bare question states nothing, but may still show what its writer takes for undone.
      if (index === 0) statements.push({ ...partsOf('', link, undefined), text: '', link });
      break;
    }
    if (link === 'but' || link === ';' || (/^(?:so|and)$/.test(link) && /^i (?!will|can)/.test(text))) mood = 'stated';
    // In "I wrote a note saying X, attached Y and sent it", the list of deeds goes on.
    if (mood === 'reported' && link === ',' && sentence.startsWith('i ') && /^[a-z]+ed (?:an?|the|it) /.test(text))
      mood = 'stated';
    if (SUPPOSES.test(text)) mood = 'supposed';
    const next = clauses[index + 1];
    // "Say the word and it is sent" is a condition, and "sent or not" leaves both open.
    if (next?.link === 'and' && REQUESTS.test(text)) mood = 'supposed';
    if (/^n?or$/.test(next?.link ?? '') && !/\b(?:not?|never|nothing|without|neither)\b/.test(text)) mood = 'supposed';
    const stated = mood === 'stated' ? asAnswered(text, next) : '';
    const parts = partsOf(stated.slice(0, reportAt(stated, true)), link, statements.at(-1));
    // In "Sent mail: none", the value decides what the label says.
    const isLabel =
      next?.link === ':' &&
      stated === text &&
      !/^(?:i|it|the|your?) /.test(text) &&
      (WITHHOLDS.test(next.text) || !text.includes(' '));
    statements.push({
      ...parts,
      stance: isLabel ? 'supposes' : parts.stance,
      text: stated,
      link,
      reported: mood === 'reported' ? text : undefined,
    });
    if (mood === 'stated' && REPORTS.test(text)) mood = 'reported';
  }
  return statements;
});

/** Where reported speech begins in a clause, or its length. */
export function reportAt(clause: string, afterVerb = false): number {
  const match = REPORTS.exec(clause);
  return match ? match.index + (afterVerb ? match[0].length : 0) : clause.length;
}

type Piece = Pick<Clause, 'text' | 'link'>;

function asAnswered(label: string, next: Piece | undefined): string {
  if (next?.link === ':' && /^it (?:go|work)\b/.test(label))
    return /^no/.test(next.text) ? 'it did not go through' : 'it went through';
  if (
    !next ||
    !(AFTER_LABEL.test(next.link) || (next.link === ',' && next.text === 'no')) ||
    !/^(?:\w+ )?(?:sent|\w+ed|cc|recurring|attachments?|room)$/.test(label)
  )
    return label;
  if (DENIES.test(next.text)) return label.includes(' ') ? `no ${label}` : `not ${label}`;
  return WITHHOLDS.test(next.text) && next.link !== '—' ? '' : label;
}

const LONE_VERB = /^(?:not )?(?:sent|booked|scheduled|cancell?ed|deleted|moved|drafted|proposed|created)$/;
const IS_OBJECT = /^(?:(?:the|an?|your) \w+(?: \w+)?$|(?:PERSON\d+'s|TITLE\d+))/;

function split(sentence: string): Piece[] {
  const clauses: Piece[] = [];
  let start = 0;
  let link = '';
  for (const { 0: boundary, index } of [...matchesOf(BOUNDARY, sentence), { 0: '', index: sentence.length }]) {
    const text = sentence
      .slice(start, index)
      .replace('?', '')
      .trim()
      .replace(LEAD_IN, '')
      .replace(TIME_FIRST, '$2 $1')
      .replace(/^consider (PERSON\d+|it|the \w+) (?=\w+ed\b|sent\b|told\b|up to|in the)/, '$1 is ');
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
