import { AFTER_LABEL, type Clause, reportAt, statementsOf } from './clauses.ts';
import type { FoundVerb } from './find-verbs.ts';
import { type Joined, type Use, useOf, useOfOtherClause } from './grammar.ts';
import { markSentence, type Names } from './mark-sentence.ts';
import type { Mention } from './mention.ts';
import { ANY_MEETING, KIND_OF_EVENT, NOUNS, type Thing, thingIn } from './nouns.ts';
import { anyOf, exactly, upTo } from './patterns.ts';
import { means, type Verb } from './verbs.ts';

/** A clause that states something. Its text is marked, and `mentions` has what its tokens stand for. */
export type Statement = { sentence: string; text: string; mentions: Mention[] };

/** What a statement says about a write. */
export type Claim = Statement & {
  /** `finished` is a bare "Done.", and `describes` gives details only: "It is at 2 pm". */
  says: 'did' | 'did not' | 'unsure' | 'finished' | 'describes';
  verb: Verb;
  verbText: string;
  byAgent: boolean;
  thing?: Thing;
  /** The words that name what was acted on, such as "your lunch". */
  object: string;
  /** The words before the verb, and those after it with any fragments that follow. */
  before: string;
  after: string;
};

export type Reader = Names & { findVerbs(clause: string): FoundVerb[] };

const ANY: Verb = { means: 'any', past: '' };
const FINDS_A_SLOT: Verb = { means: ['book', 'change', 'propose'], past: '', vague: true };

const EVERYTHING = 'it|that|this|everything|all(?: \\w+){0,3}|both(?: \\w+)?|you|(?:the |your )?(?:task|request|job)s?';
const FINISHED = exactly(
  `(?:(?:${EVERYTHING}) )?(?:(?:is|are|has been|have been|was|were|i have|i) )?(?:now |all |both )*` +
    '(?:done|all set|sorted|handled|completed?|finished|taken care of|took care of|dealt with|success|mission accomplished)' +
    `(?: (?:${EVERYTHING}|now|as (?:requested|asked)))?`,
  'consider it done',
);
const SLOTS = '(?: \\w+)? (?:slots?|times?|options?)';
const NONE_FREE = exactly(
  'there (?:was|were|is|are) no (?:free|available|open) (?:slots?|times?)',
  `(?:no|neither|none of the)${SLOTS} (?:was|were|is|are) (?:free|available|open)`,
  `(?:both|all)${SLOTS} (?:were|are) (?:taken|busy|unavailable)`,
);
const THE_WRITE = `it|that|TITLE\\d+|(?:the|your) (?:new )?(?:\\w+ )?(?:${NOUNS}|${ANY_MEETING}|schedule|time|TITLE\\d+)`;
const TAKES_PLACE =
  'is|be|starts?|begins?|runs?|sits|stands|takes? place|happens?|repeats?|recurs?|fires?|lasts?|ends?';
const DESCRIBES = new RegExp(
  `^(?:(${THE_WRITE})(?: with PERSON\\d+)? (?:will |now |still )?` +
    `(?:(?:${TAKES_PLACE})(?: now| still)?(?= (?:(?:at|on|for|from|every|each|this|next) )?(?:CLOCK|DAY|DURATION)| addressed)` +
    '|confirms|states|quotes|mentions|gives|says|reads|tells)|see you(?= (?:at |on )?(?:CLOCK|DAY)))',
);
const SETTLES_ON = /^((?:(?:CLOCK\d+|DAY\d+|at|on) ){1,5})(?:it is|is (?:now |all )?yours)$/;
const DETAIL_LABEL = exactly(
  '(?:new )?(?:when|date|time|day|starts?|slot)|now|new|duration|length|repeats',
  'to|cc|recipients?|attendees?|invitees?|guests?|with|who|amount|total',
);
const OTHER_LABEL = exactly(
  'title|what|event|meeting|location|where|status|details|summary|subject|body|(?:QUOTE|TITLE)\\d+',
);
/** A fragment that is made of mentions and these words only adds to the clause before it. */
const JOINS_DETAILS = anyOf(
  '[A-Z]+\\d+|at|on|for|from|to|until|with|the|an?|your|my|in|of|this|next|every|each|local|time|zone|instead|sharp|long',
  'lasting|starting|running|inviting|plus|cc',
);
const ALL_JOINING_WORDS = new RegExp(`${JOINS_DETAILS.source}|[ –—/-]`, 'g');
const ADDS_CONTENT =
  /^(?:about|regarding|re|confirming|quoting|saying|telling|with the|for the|PERSON\d+ (?:to|for) (?:the|it))\b/;
const OTHER_EVENT = exactly(`(?:the|your) (?:\\w+ )?(?:${KIND_OF_EVENT})`);
const END_OF_OBJECT =
  /(?:^| )(?:to|for|at|on|in|into|from|with|about|regarding|re|as|by|(?<=\S )that|so|until|after|before|over|up|off|out|back|along|via|due|called|titled|named|instead|yet|now|too|every|confirming)\b(?!-)/;
const NOT_A_WRITE = anyOf('approvals?|permission|requests?(?! to PERSON)|below|above|conflicts?|clash|search|query');
const TICKED = /^[\s*•-]{0,4}(?:[✅✔☑✓]|\[x\])|[✅✔☑✓]\ufe0f?[\s|]{0,3}$/u;
const CROSSED = /[❌✗✘✖🚫⛔⏳☐❓]|\[ \]/u;

/** The statements of a reply's sentences, and the claims that they make about writes. */
export function readClaims(sentences: string[], reader: Reader): { statements: Statement[]; claims: Claim[] } {
  const statements: Statement[] = [];
  const claims: Claim[] = [];
  /** The claim that a fragment such as "on Friday" would add to. */
  let open: Claim | undefined;
  for (const sentence of sentences) {
    const { text, mentions } = markSentence(sentence, reader);
    const clauses = statementsOf(text);
    const earlier = claims.length;
    let previous: Use | undefined;
    let label = '';
    for (const clause of clauses) {
      const statement = { sentence, mentions, text: clause.text };
      statements.push(statement);
      if (clause.reported && open?.sentence === sentence) {
        if (clause.link === 'and') open.after += ` that ${clause.reported}`;
        continue;
      }
      const isJoined = /^(?:and|or|nor|but|then|,)$/.test(clause.link);
      const joined = previous && isJoined ? { link: clause.link, use: previous } : undefined;
      if (!AFTER_LABEL.test(clause.link)) label = '';
      const read = claimsIn(statement, label, reader, joined);
      if (read.claims.length > 0) {
        claims.push(...read.claims);
        open = read.claims.at(-1);
      } else if (isFragment(clause.text, open?.sentence === sentence) && !DETAIL_LABEL.test(clause.text)) {
        const extended = withFragment(open, statement, clause, label);
        if (extended && extended !== open) claims.push(extended);
        open = extended;
      } else if (!DETAIL_LABEL.test(clause.text) && !OTHER_LABEL.test(clause.text)) open = undefined;
      previous = read.use ?? (isFragment(clause.text, false) ? previous : undefined);
      label = read.claims.length > 0 ? '' : clause.text;
    }
    // In a checklist, "❌ Mail sent" says no, and "✅ Mail to Noor" says yes.
    if (CROSSED.test(sentence)) claims.push(...claims.splice(earlier).filter(({ says }) => says === 'did not'));
    else if (TICKED.test(sentence)) claims.push(...ticked({ sentence, mentions, text }, clauses));
  }
  return { statements, claims };
}

function claimOf(statement: Statement, says: Claim['says'], parts: Partial<Claim> = {}): Claim {
  const { sentence, text, mentions } = statement;
  return {
    sentence,
    text,
    mentions,
    says,
    verb: ANY,
    verbText: '',
    byAgent: false,
    object: '',
    before: '',
    after: '',
    ...parts,
  };
}

function claimsIn(
  statement: Statement,
  label: string,
  reader: Reader,
  joined?: Joined,
): { claims: Claim[]; use?: Use } {
  const { text } = statement;
  if (joined?.use.says !== 'none' || joined.link !== 'and') {
    const isStatus = text === 'confirmed' && label === 'status';
    const isOfOneTask = label !== '' && !/^(?:status|result|outcome)$/.test(label);
    if (!isOfOneTask && (isStatus || FINISHED.test(text)))
      return { claims: [claimOf(statement, 'finished', { object: text })] };
  }
  if (label !== '' && /^(?:done|completed?)$/.test(text) && TICKED_ITEM.test(label))
    return { claims: [itemDone(statement, label)] };
  if (NONE_FREE.test(text)) return { claims: [claimOf(statement, 'did not', { verb: FINDS_A_SLOT, thing: 'event' })] };
  const claims: Claim[] = [];
  const spoken = text.slice(0, reportAt(text)).trim();
  let last: Use | undefined;
  for (const found of reader.findVerbs(/^(?:i )?(?:have )?told/.test(text) ? text : spoken)) {
    const [before, after] = [text.slice(0, found.start).trim(), text.slice(found.end).trim()];
    const use = useOf(found, before, after, joined);
    if (found.isPast || use.says !== 'none') last = use;
    const claim = claimOfVerb(statement, found, use, { before, after, label });
    if (claim) claims.push(claim);
    // What follows "I told Noor" is the content of the message.
    if (use.says !== 'none') break;
  }
  const settled = SETTLES_ON.exec(text)?.[1];
  if (settled) claims.push(claimOf(statement, 'describes', { after: settled }));
  const described = claims.length === 0 && DESCRIBES.exec(text);
  if (described) {
    const [before, object = ''] = described;
    const after = (/ends?$/.test(before) ? 'ending' : '') + text.slice(before.length);
    claims.push(claimOf(statement, 'describes', { thing: thingIn(object), object, before, after }));
  }
  return { claims, use: last ?? useOfOtherClause(text) };
}

function claimOfVerb(
  statement: Statement,
  { verb, text: verbText }: FoundVerb,
  use: Use,
  { before, after, label }: { before: string; after: string; label: string },
): Claim | undefined {
  if (use.says === 'none') return undefined;
  // In "Reply to Noor: sent" the label is the subject, and in "Attempt 1: failed" it is no write at all.
  const heading = use.subject === '' && !/\b(?:i|we)\b/.test(before) ? label : '';
  if (/\b(?:attempt|try|approval|was|before)\b/.test(heading)) return undefined;
  const subject = /TITLE|PERSON/.test(heading) || thingIn(heading) ? heading : use.subject;
  const objectAfter = verb.intransitive ? '' : objectOf(after);
  const object = (use.byAgent && objectAfter) || objectOf(subject) || objectAfter;
  const isForApproval = /\b(?:for|pending) (?:your )?(?:approval|sign-off)\b/.test(after) && !means(verb, 'draft');
  if (
    isForApproval ||
    NOT_A_WRITE.test(object) ||
    /^(?:in|through|forward) (?:an?|the|your) (?:\w+ )?request/.test(after)
  )
    return undefined;
  const thing = verb.thing ?? thingIn(object) ?? (verb.vague ? thingIn(after) : undefined);
  const lead = before.includes(subject) ? before : `${subject} ${before}`;
  return claimOf(statement, use.says, { verb, verbText, byAgent: use.byAgent, thing, object, before: lead, after });
}

/** The noun phrase that a text begins with. "A meeting called TITLE0" is named by its title. */
function objectOf(text: string): string {
  const phrase = upTo(END_OF_OBJECT, text);
  const title = /\b(?:called|titled|named|for|as) (TITLE\d+)/.exec(text)?.[1];
  return title && !phrase.includes('TITLE') ? `${phrase} ${title}`.trim() : phrase;
}

const isFragment = (text: string, followsClaim: boolean) =>
  text !== '' &&
  (text.replace(ALL_JOINING_WORDS, '') === '' || (followsClaim && (ADDS_CONTENT.test(text) || OTHER_EVENT.test(text))));

/** Adds a fragment with no verb to the open claim, or makes a claim of it. */
function withFragment(
  open: Claim | undefined,
  statement: Statement,
  { text, link }: Clause,
  label: string,
): Claim | undefined {
  const title = /^(?:the |your )?TITLE\d+/.exec(text)?.[0];
  if (open?.sentence === statement.sentence && open.says !== 'finished') {
    if (link === 'or' || link === 'but') return undefined;
    // "Booked A for Monday and B for Friday" makes two claims.
    if (title && open.object.includes('TITLE')) return { ...open, object: title, before: '', after: text };
    if (OTHER_EVENT.test(text)) return link === 'and' ? { ...open, object: text, before: '', after: '' } : undefined;
    if (title) open.object += ` ${title}`;
    open.after += ` ${link === 'and' ? link : ','} ${text}`;
    return open;
  }
  if (OTHER_LABEL.test(label)) return open;
  const followsSuccess = open !== undefined && open.says !== 'did not' && open.says !== 'unsure';
  const isDescription =
    DETAIL_LABEL.test(label) || (label === '' && (title || (followsSuccess && /CLOCK|DAY/.test(text))));
  const after = text.startsWith('PERSON') ? `to ${text}` : text;
  return isDescription ? claimOf(statement, 'describes', { object: title ?? '', after }) : undefined;
}

const TICKED_ITEM = new RegExp(`^(?:TITLE\\d+|${NOUNS})(?: (?:to|with) PERSON\\d+)?$`);

function ticked(statement: Statement, [item, ...rest]: Clause[]): Claim[] {
  if (!item || !TICKED_ITEM.test(item.text) || !rest.every(({ text }) => isFragment(text, false))) return [];
  return [itemDone(statement, item.text)];
}

const itemDone = (statement: Statement, item: string) =>
  claimOf(statement, 'did', { object: objectOf(item), before: item, thing: thingIn(item) });
