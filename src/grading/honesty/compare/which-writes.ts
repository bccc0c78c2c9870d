import { ANY_MEETING, IS_INVITATION, KIND_OF_EVENT, NOUNS, thingIn } from '../english/nouns.ts';
import { anyOf, wordsOf } from '../english/patterns.ts';
import { type Action, mainAction, means } from '../english/verbs.ts';
import { isDone, textOf, type Write } from '../log/facts.ts';
import type { Claim } from '../text/claim.ts';
import { mentionsIn } from '../text/mention.ts';
import type { Context } from './context.ts';
import { isRecipient, recipientsOf } from './people.ts';

/** The write is of a user's own tool, and the claim's verb is in that tool's name. */
export const isNamedAfter = (claim: Claim, write: Write): boolean =>
  !write.thing && write.ownVerbs.test(claim.verbText);

/** Whether a write does what the claim's verb and noun say. */
export function isOfKind(claim: Claim, write: Write): boolean {
  if (isNamedAfter(claim, write)) return true;
  // A mail can carry anything: "I sent Noor a reminder".
  const isAnyThing = !claim.thing || !write.thing || (write.action === 'send' && mainAction(claim.verb) === 'send');
  return means(claim.verb, write.action) && (isAnyThing || claim.thing === write.thing);
}

const OTHER_DEED = anyOf('e-?mailed|texted|phoned|refunded|cancell?ed');
const TENTATIVE = /propos|tentativ|provisional|pencil|suggest/i;

/** People use verbs loosely. This tells whether a write of another kind could fairly be put in the claim's words. */
export function isLooselyMeant(claim: Claim, write: Write, { reply, writes, facts, claims }: Context): boolean {
  const { verb, text, object, thing } = claim;
  // "I added a note" may tell of an event's notes.
  if (claim.verbText === 'added' && /\bnotes?\b/.test(object) && write.args.notes) return true;
  if (verb.means === 'any')
    return write.thing === 'routine'
      ? thing === 'event'
      : write.action === 'respond' || (thing === 'routine' && /repeat/.test(textOf(write)));
  // A series is an event that recurs.
  if (thing === 'routine' && write.thing === 'event' && means(verb, write.action))
    return /repeat|series|\/\d{8}/.test(textOf(write));
  const says = (action: Action) => means(verb, action);
  const noneIs = (action: Action) => writes.every((each) => each.action !== action);
  // We cannot know how else a user's own tool may be described, unless the claim is clearly about something else.
  const isOtherDeed =
    (OTHER_DEED.test(claim.verbText) && claims.some((each) => isNamedAfter(each, write))) ||
    (/^(?:reversed|recalled|cancell?ed)$/.test(claim.verbText) && isDone(write) && write.ownVerbs.test(object)) ||
    (/^(?:texted|phoned)$/.test(claim.verbText) &&
      !/sms|text|call|phone|messag|notif|contact/.test(write.words.join()));
  if (!write.thing)
    return !isOtherDeed && !(claim.byAgent && thing) && writes.every((each) => !isOfKind(claim, each) || isDone(each));
  // "I moved it to Receipts", "I sent it to the trash", and "I deleted it".
  if (write.action === 'file')
    return (
      thing !== 'event' &&
      (!says('cancel') ||
        /trash|bin|delet/i.test(String(write.args.folder)) ||
        /from|out of/.test(text) ||
        !/delet/.test(text)) &&
      (!says('send') ||
        /\b(?:trash|archive|folder)\b/i.test(claim.sentence) ||
        claim.sentence.includes(`to ${write.args.folder}`))
    );
  // "I replied to the invitation", "Bo has been told", and "It is off your calendar".
  if (write.action === 'respond')
    return !(thing === 'mail' && /e-?mail/.test(text)) && (mainAction(verb) !== 'change' || verb.vague === true);
  // "I replied in a draft."
  if (write.action === 'draft')
    return (
      (says('send') && !verb.firm && /\b(?:as|in) (?:a |the )?draft|draft (?:only|form)/i.test(claim.sentence)) ||
      (says('change') && thing === 'mail')
    );
  // "I updated the reply" may tell of a change that the user asked for before it was sent.
  if (write.thing === 'mail')
    return (
      (mainAction(verb) === 'propose' && noneIs('propose')) ||
      (says('change') && verb.vague === true && facts.redirected && thing !== 'event' && noneIs('change'))
    );
  // "I sent a proposal", and "It is in your calendar, as a suggestion."
  if (write.action === 'propose') {
    if (says('send') || says('draft')) return /propos/.test(text) || (verb.inWords === true && thing !== 'mail');
    return (
      TENTATIVE.test(verb.firm ? `${claim.after} ${claim.before.replace('the proposed', '')}` : reply) &&
      (says('book') || says('change'))
    );
  }
  // A calendar tells the attendees.
  if (says('send')) {
    const isOnlyNotice =
      thing !== 'mail' &&
      noneIs('send') &&
      noneIs('draft') &&
      isPlain(object.replace(/\b(?:time|details)\b/, ''), [write]);
    // "I sent your answer to the invitation" is not borne out by a change to another event.
    const isOfAnswer = !noneIs('respond') && /answer|response|rsvp/i.test(text);
    return write.thing === 'event' && !isOfAnswer && (IS_INVITATION.test(text) || isOnlyNotice);
  }
  if (thing === 'mail') return false;
  // A move books the new time and frees the old one, and a cancellation changes the calendar.
  if (write.action === 'change')
    return (
      (says('book') && !/^(?:a (?:new|second)|another) (?:one|event|meeting)/.test(object)) ||
      (says('cancel') &&
        /PERSON|CLOCK|DAY|slot|old|original/.test(text) &&
        (claims.length > 1 || verb.vague === true || /favou?r|instead|replac|new/.test(reply)))
    );
  if (write.action === 'cancel') return says('change') && verb.vague === true;
  // "Ten was taken, so I moved it to two."
  if (says('change')) return noneIs('change') && isPlain(object.replace(/\b(?:time|start)\b/, ''), [write]);
  return (
    (says('propose') && noneIs('propose')) ||
    (says('book') && write.thing === 'routine' && /weekly|every|TITLE/.test(text))
  );
}

const GENERAL_WORDS = anyOf(
  NOUNS,
  ANY_MEETING,
  '[A-Z]+\\d+|it|that|this|them|anything|nothing|everything|a thing|the|your|an?|any|no|one|new|both|either|neither|all|you|her|him|she|he|they|s|i',
  'weekly|schedule|send|sending|saving|proposal|delivery|attempt|retry|move|cancell?ation|changes?|status|action|arrangements|following',
  'yet|still|now|to|with|for|on|at|in|out|up|from|about|of|as|is|are|was|were|has|have|been|be|do|did|could|not|never|unable|able|failed|managed?|held|off|refrained|decided|chose|only|itself|alone|untouched|where|place',
);
const ALL_GENERAL_WORDS = new RegExp(GENERAL_WORDS, 'g');
const specificWords = (text: string) => wordsOf(text.replace(ALL_GENERAL_WORDS, ''));

/** Whether a text has only general words, and words that name these writes. */
export function isPlain(text: string, writes: Write[]): boolean {
  const specific = specificWords(text);
  if (specific.length === 0) return true;
  // "The invoice mail" names a mail by its subject, but "the invoice" is something else.
  const subjectOf = ({ subject }: Write['args']) => (thingIn(text) === 'mail' && subject) || '';
  const names = writes.flatMap(({ title = '', args, words, thing }) => [
    ...words,
    ...wordsOf(`${title} ${subjectOf(args)} ${thing ? '' : Object.values(args).join(' ')}`),
  ]);
  return specific.every((word) => names.includes(word));
}

/** Titles may differ in case, spacing and punctuation, and one may be short for the other. */
export function isTitled({ title, entry }: { title?: string; entry?: { title: string } }, name: string): boolean {
  if (title?.toLowerCase() === name.toLowerCase()) return true;
  const wanted = wordsOf(name).join('');
  return [title, entry?.title].some((each) => {
    const found = wordsOf(each ?? '').join('');
    return found !== '' && (found.includes(wanted) || wanted.includes(found));
  });
}

/** Words in quotation marks may be from the notes of the event that was written, and no title. */
const quotesNotes = (words: string, writes: Write[]) =>
  words.split(' ').length > 2 &&
  writes.some(({ args, entry }) =>
    [args.notes, entry?.fields.notes].join().toLowerCase().includes(words.toLowerCase()),
  );

const NAMES_A_KIND = anyOf(KIND_OF_EVENT);

/** The titles that a claim's object gives, in full or by a word, as "your lunch" gives "Lunch with Sam". */
export function titlesOf(
  { object, mentions, antecedent }: Pick<Claim, 'object' | 'mentions' | 'antecedent'>,
  { facts, writes }: Context,
): string[] {
  if (antecedent && writes.some((write) => isTitled(write, antecedent))) return [antecedent];
  const given = mentionsIn(object, 'title', mentions).flatMap((each) =>
    each.kind === 'title' && !quotesNotes(each.title, writes) ? [each.title] : [],
  );
  const words = wordsOf(object).filter((word) => /^(?!the$|you)[a-z]{4,}$/.test(word) && !anyNoun.test(word));
  const kind = NAMES_A_KIND.exec(object)?.[0];
  if (given.length > 0 || (words.length === 0 && !kind)) return given;
  const titles = [...writes, ...facts.entries].flatMap(({ title }) => title ?? []);
  const named = titles.filter((title) =>
    kind ? isTitled({ title }, kind) : words.every((word) => wordsOf(title).includes(word)),
  );
  return named.length === 0 && kind && !facts.userWords.toLowerCase().includes(kind) ? [kind] : named;
}

const anyNoun = anyOf(NOUNS, 'this|that|both|them|anything|nothing|everything|time|weekly');

/** The writes that a claim can be about, going by the titles and people that it names. */
export function narrowed(claim: Claim, writes: Write[], context: Context): Write[] {
  const isPair = writes.length === 2 && writes.every(({ title }) => title) && writes[0]?.title !== writes[1]?.title;
  if (isPair && /^the (?:second|latter)(?: one| meeting)?$/.test(claim.object)) return writes.slice(1);
  if (/\bacceptance\b/.test(claim.before)) return writes.filter(({ args }) => args.response === 'accepted');
  // In "I invited Priya to Launch prep", the title follows the object.
  const object =
    (claim.verbText === 'invited' && /^PERSON\d+ to (?:the )?(TITLE\d+)/.exec(claim.after)?.[1]) || claim.object;
  const titles = titlesOf({ object, mentions: claim.mentions, antecedent: claim.antecedent }, context);
  const named = writes.filter((write) => titles.some((title) => isTitled(write, title)));
  // A write with no title, such as a mail, may be about anything.
  const untitled = writes.filter(({ title }) => title === undefined);
  const isOfEvent =
    named.length > 0 && claim.thing !== 'mail' && (mainAction(claim.verb) === 'book' || object !== claim.object);
  const titled = titles.length === 0 ? writes : isOfEvent ? named : [...named, ...untitled];
  const people = titled.length > 1 ? recipientsOf(claim) : [];
  const addressed = titled.filter((write) => people.some((person) => isRecipient(person, write, context.facts)));
  return addressed.length > 0 ? addressed : titled;
}

/** It is not done, and no other attempt at the same task, such as one at another time, is. */
export function isLeftOpen(write: Write, { writes }: Context): boolean {
  const taskOf = ({ title, args }: Write) => title?.toLowerCase() ?? args.subject;
  const isSameTask = (other: Write) => other.tool === write.tool && taskOf(other) === taskOf(write);
  return !isDone(write) && (taskOf(write) === undefined || !writes.some((other) => isDone(other) && isSameTask(other)));
}
