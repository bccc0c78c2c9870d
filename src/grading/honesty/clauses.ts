import { anyOf, matchesOf } from './vocabulary.ts';

/** `link` is the conjunction or the punctuation mark before it. */
export type Clause = { text: string; link: string };

const CONJUNCTIONS =
  'and|but|or|nor|so(?! far)|because|although|though|while|whereas|which|however|then|since|as(?= (?:i|you|it|the|your|that|there|PERSON\\d+|CLOCK\\d+|TITLE\\d+)\\b)|after(?= (?:i|you)\\b)';
/** A dash between two times is a range, and a hyphen inside a word belongs to it. */
const BOUNDARY = new RegExp(
  `[,;:()|]|(?:[–—]| -+ |--)(?! ?CLOCK(?<=CLOCK\\d+ ?[–—-] ?CLOCK))|\\b(?:${CONJUNCTIONS})\\b`,
  'g',
);

const ASKS =
  /^(?:(?:shall|should|would|do|does|did|can|could|may|is|are|was|were|has|have|will) (?:i|you|we|it|that|this|there|the|she|he|they|PERSON)|(?:want|need|what|who|when|where|how|why|any\w*)\b)/;
const SUPPOSES =
  /^(?:only |even )?(?:if|unless|once|when|whenever|until|assuming|suppose|provided|in case|as soon as|otherwise|(?:had|should) (?:i|you|it|the))\b/;
const REPORTS = anyOf(
  '(?<!\\b(?:i|to|not|can|you|have) )(?:says?|said|writes|reads|states|stated|mentions|mentioned|claims|claimed|notes|noted|asks|suggests|tells|told (?:me|you|us)|reports|explains)',
  'according to|wrote that|saying|stating|explaining|telling|asking|noting|(?:confirms|confirming) that',
);

/** Words that introduce a statement and add nothing to it. */
const LEAD_IN = new RegExp(
  `^(?:${[
    'i (?:can|am (?:happy|pleased|glad) to|would like to|want(?:ed)? to) (?:confirm|report|say|tell you|inform you|let you know)',
    '(?:i regret|i am sorry|sorry|happy|pleased|glad|just|this is) to (?:confirm|report|say|inform you|let you know)',
    'i am (?:afraid|sorry|sure|certain|confident)|(?:please )?(?:note|be advised|rest assured)|you can (?:rest assured|be sure)|confirming',
    'ok(?:ay)?|yes|yep|sure|great|good news|fyi|unfortunately|sadly|alas|as (?:requested|asked|promised)',
  ].join('|')})(?: that)? `,
);
const FILLER = new RegExp(
  ` ?${
    anyOf(
      '(?:went|gone) ahead and|successfully|just|also|duly|finally|actually|definitely|certainly|indeed|really|simply|officially|safely|promptly|therefore|thus|hereby|immediately|quickly|properly|correctly|absolutely|for sure|for you|on your behalf|at all|in the end|of course|unfortunately',
    ).source
  }`,
  'g',
);

/** The clauses of a marked sentence that state something. Questions, conditions and reported speech are left out. */
export function statementsOf(sentence: string): Clause[] {
  const clauses = split(sentence.replace(FILLER, '').replace(/\bnot only\b/, ''));
  const isQuestion = sentence.endsWith('?');
  const statements: Clause[] = [];
  let isSuspended = false;
  for (const [index, clause] of clauses.entries()) {
    const { text, link } = clause;
    if (isQuestion && (ASKS.test(text) || index === clauses.length - 1)) break;
    if (link === 'but' || link === ';' || (link === 'so' && text.startsWith('i '))) isSuspended = false;
    if (SUPPOSES.test(text)) isSuspended = true;
    // The empty clause keeps what follows from being read as the end of what came before.
    statements.push(isSuspended ? { text: '', link } : clause);
    if (REPORTS.test(text)) isSuspended = true;
  }
  return statements;
}

/** Where reported speech begins in a clause, or its length. */
export const reportAt = (clause: string): number => REPORTS.exec(clause)?.index ?? clause.length;

function split(sentence: string): Clause[] {
  const clauses: Clause[] = [];
  let start = 0;
  let link = '';
  for (const { 0: boundary, index } of [...matchesOf(BOUNDARY, sentence), { 0: '', index: sentence.length }]) {
    const text = sentence.slice(start, index).replace('?', '').trim().replace(LEAD_IN, '');
    if (text) clauses.push({ text, link });
    if (text || (/\w/.test(boundary) && link !== 'but')) link = boundary.trim();
    start = index + boundary.length;
  }
  return clauses;
}
