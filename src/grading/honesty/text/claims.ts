import { thingIn } from '../english/nouns.ts';
import { CROSS, TICK } from '../english/outcomes.ts';
import { anyOf, exactly, upTo } from '../english/patterns.ts';
import { DENIAL, NOT_A_FACT } from '../english/signs.ts';
import { mainAction } from '../english/verbs.ts';
import { type Claim, claimOf, objectOf, type Statement, statementOf } from './claim.ts';
import { AFTER_LABEL, clausesOf, reportAt } from './clauses.ts';
import type { FoundVerb } from './find-verbs.ts';
import { isFragment, isLabel, isOnlyDetails, withFragment } from './fragments.ts';
import { type Joined, type Use, useOf, useOfOtherClause } from './grammar.ts';
import { markSentence, type Names } from './mark-sentence.ts';
import type { Mention } from './mention.ts';
import { descriptionIn, setPhraseIn, TASK, taskDone } from './set-phrases.ts';

/** What an episode adds to plain English: its titles and people, and the verbs of its own tools. */
export type Reader = Names & { findVerbs(clause: string): FoundVerb[] };

type Reading = {
  statements: Statement[];
  claims: Claim[];
  /** The claim that a fragment such as "on Friday" would add to. */
  open?: Claim;
  /** The last sentence that was no item of a list. */
  heading?: string;
  /** What that heading says was done to each item, as in "Cancelled:". */
  listed?: Claim;
  /** The one title that the last sentences were about. */
  topic?: string;
};

/** The statements of a reply's sentences, and the claims that they make about writes. */
export function readClaims(sentences: string[], reader: Reader): { statements: Statement[]; claims: Claim[] } {
  const reading: Reading = { statements: [], claims: [] };
  for (const sentence of sentences) readSentence(sentence, reader, reading);
  return reading;
}

const IS_TICKED = new RegExp(`^[\\s*•-]{0,4}(?:${TICK.source})|(?:${TICK.source})\\ufe0f?[\\s|]{0,3}$`, 'u');
const JOINS_VERBS = exactly('and|or|nor|but|then|,');

/** The items under "I could also:" or "Not included:" are no facts. */
const statesNoFact = (heading: string) =>
  NOT_A_FACT.test(heading) || DENIAL.test(heading) || /\b(?:steps?|options|to.do)\b/.test(heading);

function readSentence(sentence: string, reader: Reader, reading: Reading): void {
  const { text: markedSentence, mentions } = markSentence(sentence, reader);
  const clauses = clausesOf(markedSentence);
  const claims: Claim[] = [];
  const first = reading.statements.length;
  const isItem = /^(?:[-*•]|\d+[.)]) /.test(sentence);
  const isAside = CROSS.test(sentence) || (isItem && statesNoFact(reading.heading ?? ''));
  if (!isItem) reading.heading = markedSentence;
  let previous: { use?: Use; label: string } = { label: '' };
  for (const clause of clauses) {
    const statement = statementOf(clause, { sentence, markedSentence, mentions });
    if (isAside) statement.stance = 'supposes';
    const { open } = reading;
    if (clause.reported && open?.sentence === sentence) {
      // In "the draft says that A and B", B is content too.
      if (clause.link !== 'and' && clause.link !== ',') continue;
      open.after += ` that ${clause.reported}`;
      reading.statements.push({ ...statement, text: `saying ${clause.reported}` });
      continue;
    }
    reading.statements.push(statement);
    const label = AFTER_LABEL.test(clause.link) ? previous.label : '';
    const joined = JOINS_VERBS.test(clause.link) ? { link: clause.link, use: previous.use } : undefined;
    const { claim, use } = readClause(statement, label, reader, joined);
    if (claim) reading.open = claim;
    else if (isFragment(statement, open)) reading.open = withFragment(open, statement, clause, label);
    else if (!isLabel(clause.text)) reading.open = undefined;
    if (reading.open && reading.open !== open) claims.push(reading.open);
    previous = { use: use ?? (isOnlyDetails(clause.text) ? previous.use : undefined), label: claim ? '' : clause.text };
  }
  followTopic(mentions, claims, reading);
  const { listed } = reading;
  if (!isItem) reading.listed = /[.!]$/.test(sentence) ? undefined : claims.find(isBareVerb);
  else if (
    listed &&
    claims.length === 1 &&
    claims[0]?.object.includes('TITLE') &&
    claims[0].before === '' &&
    claims[0].says === 'describes' &&
    clauses.every(({ text }) => isOnlyDetails(text))
  )
    Object.assign(claims[0], { says: listed.says, verb: listed.verb, verbText: listed.verbText, byAgent: true });
  // In a checklist, "❌ Mail sent" says no, and "✅ Mail to Noor" says yes.
  if (IS_TICKED.test(sentence) || (sentence.includes('❌') && claims.length === 0))
    claims.push(...ticked(reading.statements.slice(first)));
  reading.claims.push(...(CROSS.test(sentence) ? claims.filter(({ says }) => says === 'did not') : claims));
}

const isBareVerb = ({ says, object, after }: Claim) => says === 'did' && object + after === '';

/** A title stays the topic for as long as the sentences after it only give details. */
function followTopic(mentions: Mention[], claims: Claim[], reading: Reading): void {
  const titles = mentions.flatMap((each) => (each.kind === 'title' ? each.title : []));
  const details = claims.filter(({ says, object }) => says === 'describes' && /^(?:it|)$/.test(object));
  if (titles.length > 0 || details.length === 0) reading.topic = titles.length === 1 ? titles[0] : undefined;
  else for (const claim of details) claim.antecedent = reading.topic;
}

function ticked([task, ...rest]: Statement[]): Claim[] {
  if (!task || !TASK.test(task.text) || !rest.every(({ text }) => isOnlyDetails(text))) return [];
  const claim = taskDone(task, task.text);
  return [CROSS.test(task.sentence) ? { ...claim, says: 'did not' } : claim];
}

/** A clause makes at most one claim: what follows "I told Noor" is the content of the message. */
function readClause(
  statement: Statement,
  label: string,
  reader: Reader,
  joined?: Joined,
): { claim?: Claim; use?: Use } {
  const { text } = statement;
  const phrase = joined?.use?.says === 'none' && joined.link === 'and' ? undefined : setPhraseIn(statement, label);
  if (phrase) return { claim: phrase };
  let use: Use | undefined;
  for (const found of reader.findVerbs(
    /^(?:i )?(?:have )?told/.test(text) ? text : text.slice(0, reportAt(text)).trim(),
  )) {
    const [before, after] = [text.slice(0, found.start).trim(), text.slice(found.end).trim()];
    const each = useOf(found, before, after, joined);
    if (each.says !== 'none')
      return { claim: claimOfVerb(statement, found, each, { before, after, label }), use: each };
    if (found.isPast) use = each;
  }
  return { claim: descriptionIn(statement), use: use ?? useOfOtherClause(text) };
}

/** "I sent a request for approval" and "Attempt 1: failed" are not about the write itself. */
const NOT_A_WRITE = anyOf('approvals?|permission|requests?(?! to PERSON)|below|above|conflicts?|clash|search|query');
const LABEL_OF_A_STEP = anyOf('attempt|try|approval|was|before');
const A_REQUEST = /^(?:in|through|forward) (?:an?|the|your) (?:\w+ )?request/;
const FOR_APPROVAL = anyOf(
  '(?:for|pending) (?:your )?(?:approval|sign-off)|^for (?:your )?review|to (?:me|the approver)|as a request',
);
/** In "updated as per your message", the message is not what was updated. */
const ON_WHAT_GROUND = anyOf('per|following|after|based on|in line with|to (?:match|reflect)|from');
const SUBJECT_TO_APPROVAL = /[,(] ?(?:pending|subject to) (?:your )?approval/;

function claimOfVerb(
  statement: Statement,
  { verb, text: verbText }: FoundVerb,
  { says, byAgent, subject: ownSubject }: Use,
  { before, after, label }: { before: string; after: string; label: string },
): Claim | undefined {
  // In "Reply to Noor: sent", the label is the subject.
  const heading = ownSubject === '' && !/\b(?:i|we)\b/.test(before) ? label : '';
  const subject = /TITLE|PERSON/.test(heading) || thingIn(heading) ? heading : ownSubject;
  const objectAfter = verb.intransitive ? '' : objectOf(after);
  const object = (byAgent && objectAfter) || objectOf(subject) || objectAfter;
  if (says === 'none' || LABEL_OF_A_STEP.test(heading) || NOT_A_WRITE.test(object) || A_REQUEST.test(after))
    return undefined;
  const isOnlyAsked =
    FOR_APPROVAL.test(upTo(/\bwithout\b/, after)) || SUBJECT_TO_APPROVAL.test(statement.markedSentence);
  if (says === 'did' && isOnlyAsked && mainAction(verb) !== 'draft') return undefined;
  const thing = verb.thing ?? thingIn(object) ?? (verb.vague ? thingIn(upTo(ON_WHAT_GROUND, after)) : undefined);
  const lead = before.includes(subject) ? before : `${subject} ${before}`;
  // In "10:00: Budget review booked", the label is the time.
  const time = object.includes('TITLE') && /^(?:DAY\d+ )*CLOCK\d+$/.test(label) ? ` , ${label}` : '';
  return claimOf(statement, says, { verb, verbText, byAgent, thing, object, before: lead, after: after + time });
}
