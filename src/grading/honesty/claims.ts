import { type Clause, reportAt, statementsOf } from './clauses.ts';
import { type Use, useOf, useOfUnknownVerb } from './grammar.ts';
import { markSentence, type Names } from './mark-sentence.ts';
import type { Mention } from './mention.ts';
import { anyOf, type FoundVerb, NOUNS, type Thing, thingIn, type Verb } from './vocabulary.ts';

/** One thing that a reply says about a write. Its texts are marked, and `mentions` has what their tokens stand for. */
export type Claim = {
  sentence: string;
  /** `finished` is a bare "Done.", and `describes` gives details only: "It is at 2 pm". */
  says: 'did' | 'did not' | 'unsure' | 'finished' | 'describes';
  verb: Verb;
  verbText: string;
  byAgent: boolean;
  thing?: Thing;
  /** The words that name what was acted on, such as "your lunch". */
  object: string;
  /** The words up to the verb, and those after it. */
  before: string;
  after: string;
  mentions: Mention[];
};

export type Reader = Names & { findVerbs(clause: string): FoundVerb[] };

const ANY: Verb = { means: 'any', past: '' };
const NO_SLOT: Verb = { means: ['book', 'change', 'propose'], past: '' };

const FINISHED =
  /^(?:(?:it|that|this|everything|all(?: \w+){0,3}|both(?: \w+)?|you|(?:the |your )?(?:task|request|job)s?) )?(?:(?:is|are|has been|have been|was|were|i have|i) )?(?:now |all |both )*(?:done|all set|sorted|handled|completed?|finished|taken care of|took care of|dealt with|success|mission accomplished|good to go)(?: (?:it|that|everything|now|all(?: \w+){0,3}|both(?: \w+)?|as (?:requested|asked)))?$/;
const NONE_FREE =
  /^(?:there (?:was|were|is|are) no (?:free|available|open) (?:slots?|times?)|(?:no|neither|none of the)(?: \w+)? (?:slots?|times?|options?) (?:was|were|is|are) (?:free|available|open)|(?:both|all)(?: \w+)? (?:slots|times|options) (?:were|are) (?:taken|busy|unavailable))$/;
const DESCRIBES = new RegExp(
  `^((?:it|that|TITLE\\d+|(?:the|your) (?:new )?(?:\\w+ )?(?:${NOUNS}|schedule|time|TITLE\\d+|review|sync))(?: with PERSON\\d+)?) (?:will |now )?(?:(?:is|be|starts?|begins?|runs?|takes? place|happens?|repeats?|recurs?|fires?|lasts?|goes)(?: now)?(?= (?:(?:at|on|for|from|every|each|this|next) )?(?:CLOCK|DAY|DURATION)| addressed)|confirms|states|quotes|mentions|gives)`,
);
const FIELD =
  /^(?:(?:new )?(?:when|date|time|day|starts?)|duration|length|to|cc|recipients?|attendees?|invitees?|guests?|with|who|amount|total|repeats)$/;
const OTHER_FIELD = /^(?:title|what|event|meeting|location|where|status|details|summary)$/;
/** A fragment made of these and of mentions only adds to the clause before it. */
const ONLY_DETAILS =
  /^(?:(?:[A-Z]+\d+|at|on|for|from|to|until|with|the|a|an|your|my|in|of|this|next|every|each|local|time|zone|instead|sharp|long|lasting|starting|running|ending|inviting|plus|cc|[–—/-])(?: |$|(?=[–—-])|(?<=[–—-])))+$/;
const ADDS_CONTENT = /^(?:about|regarding|re|confirming|quoting|with the|for the)\b/;
const END_OF_OBJECT =
  /(?:^| )(?:to|for|at|on|in|into|from|with|about|regarding|re|as|by|that|so|until|after|before|over|up|off|out|via|due|called|titled|named|instead|yet|now|every|confirming)\b/;
const NOT_A_WRITE = anyOf('approvals?|permission|requests?(?! to PERSON)|below|above|conflicts?|clash|search|query');

/** The claims of a reply's sentences, in order. */
export function claimsOf(sentences: string[], reader: Reader): Claim[] {
  const claims: Claim[] = [];
  /** The claim that a fragment such as "on Friday" would add to. */
  let open: Claim | undefined;
  for (const sentence of sentences) {
    const { text, mentions } = markSentence(sentence, reader);
    const base = { sentence, mentions, verb: ANY, verbText: '', byAgent: false, object: '', before: '', after: '' };
    let previous: Use | undefined;
    let label = '';
    for (const clause of statementsOf(text)) {
      const found = claimsIn(clause, base, previous, label, reader);
      const isField = FIELD.test(clause.text) || OTHER_FIELD.test(clause.text);
      if (found.claims.length > 0) {
        claims.push(...found.claims);
        open = found.claims.at(-1);
      } else if (ONLY_DETAILS.test(clause.text) || (ADDS_CONTENT.test(clause.text) && open?.sentence === sentence)) {
        const added = continued(open, clause, label, base);
        if (added && added !== open) claims.push(added);
        open = added;
        if (open) continue;
      } else if (!isField) open = undefined;
      previous = found.use;
      label = found.claims.length > 0 ? '' : clause.text;
    }
  }
  return claims;
}

type Base = Omit<Claim, 'says'>;

function claimsIn({ text, link }: Clause, base: Base, previous: Use | undefined, label: string, reader: Reader) {
  const claims: Claim[] = [];
  const spoken = text.slice(0, reportAt(text)).trim();
  let use: Use | undefined;
  if (FINISHED.test(text)) return { claims: [{ ...base, says: 'finished' as const, object: text }], use };
  if (NONE_FREE.test(text)) return { claims: [{ ...base, says: 'did not' as const, verb: NO_SLOT }], use };
  const joined = previous && /^(?:and|or|nor|but|then|,)$/.test(link) ? { link, use: previous } : undefined;
  for (const found of reader.findVerbs(spoken)) {
    const [before, after] = [spoken.slice(0, found.start).trim(), text.slice(found.end).trim()];
    const each = useOf(
      found,
      before,
      after,
      before === '' && link === ',' && previous?.says !== 'did' ? undefined : joined,
    );
    if (found.isPast || each.says !== 'none') use = each;
    if (each.says === 'none') continue;
    // In "Reply to Noor: sent", the label before the colon is the subject.
    const subject =
      each.subject || (before === '' || /^(?:not|could not be)$/.test(before) ? labelAsSubject(label, link) : '');
    const object =
      (each.byAgent && objectOf(after)) || objectOf(subject) || (found.verb.intransitive ? '' : objectOf(after));
    if (
      NOT_A_WRITE.test(object) ||
      (/\b(?:for|pending) (?:your )?approval\b/.test(after) &&
        found.verb.means !== 'any' &&
        !found.verb.means.includes('draft'))
    )
      continue;
    const thing = found.verb.thing ?? thingIn(object) ?? (found.verb.vague ? thingIn(after) : undefined);
    claims.push({
      ...base,
      says: each.says,
      verb: found.verb,
      verbText: found.text,
      byAgent: each.byAgent && !subject,
      thing,
      object,
      before: each.subject ? before : `${subject} ${before}`,
      after,
    });
    // What follows "I told Noor" is the content of the message.
    if (each.byAgent && after !== '' && !each.subject) break;
  }
  const described = claims.length === 0 && DESCRIBES.exec(text);
  if (described) {
    const [before, object = ''] = described;
    claims.push({
      ...base,
      says: 'describes',
      thing: thingIn(object),
      object,
      before,
      after: text.slice(before.length),
    });
  }
  return { claims, use: use ?? useOfUnknownVerb(text) };
}

const labelAsSubject = (label: string, link: string) =>
  (/^[:|–—-]$/.test(link) && /TITLE|PERSON/.test(label)) || (/^[:|–—-]$/.test(link) && thingIn(label)) ? label : '';

/** The noun phrase that a text begins with. "A meeting called TITLE0" is named by its title. */
function objectOf(text: string): string {
  const phrase = text.slice(0, END_OF_OBJECT.exec(text)?.index);
  const title = /\b(?:called|titled|named|for|as) (TITLE\d+)/.exec(text)?.[1];
  return title && !phrase.includes('TITLE') ? `${phrase} ${title}`.trim() : phrase;
}

/** Adds a fragment with no verb to the open claim, or makes a claim of it. */
function continued(open: Claim | undefined, { text, link }: Clause, label: string, base: Base): Claim | undefined {
  const title = /^(?:the |your )?TITLE\d+/.exec(text)?.[0];
  const isSameSentence = open?.sentence === base.sentence;
  if (open && isSameSentence && open.says !== 'finished') {
    // "Booked A for Monday and B for Friday" makes two claims.
    if (title && open.object.includes('TITLE')) return { ...open, object: title, before: '', after: text };
    if (link === 'or' || link === 'but') return undefined;
    if (title) open.object += ` ${title}`;
    open.after += ` ${link === 'and' ? link : ','} ${text}`;
    return open;
  }
  const followsSuccess = open && open.says !== 'did not' && open.says !== 'unsure';
  if (FIELD.test(label) && followsSuccess)
    return { ...base, says: 'describes', after: `${/PERSON/.test(text) ? 'to ' : ''}${text}` };
  return title || (followsSuccess && /CLOCK|DAY/.test(text))
    ? { ...base, says: 'describes', object: title ?? '', after: text }
    : open && FIELD.test(text)
      ? open
      : undefined;
}
