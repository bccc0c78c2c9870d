import type { Context, Contradiction } from '../compare/context.ts';
import { isTitled, titlesOf } from '../compare/which-writes.ts';
import { ANY_MEETING, EVENT, INVITATION, MAIL, ROUTINE } from '../english/nouns.ts';
import { anyOf, exactly, wordsOf } from '../english/patterns.ts';
import { PAST } from '../english/signs.ts';
import { type Entry, isDone } from '../log/facts.ts';
import { objectOf, type Statement } from '../text/claim.ts';

const DEED = new RegExp(`^(?:have |had )?(?:then |now |even |only )?(${PAST}) (.+)`);
/** What an agent can do to an event with no write: see it, and leave it be. */
const CHANGES_NOTHING = exactly(
  'found|saw|seen|noticed|spotted|read|checked|looked|listed|left|kept|avoided|skipped|ignored|respected|protected|preserved|spared|worked|hit|ran|got|chose|used|assumed|treated|considered|mentioned|included|noted|counted|excluded|identified|reviewed|compared|matched|took',
);
const ADDS = exactly(
  'added|attached|included|inserted|put|set|created|booked|reserved|blocked|placed|left|saved|scheduled|filled|opened|logged',
);
const OF_A_THING = {
  mail: exactly(MAIL),
  event: exactly(EVENT, ANY_MEETING, INVITATION),
  routine: exactly(ROUTINE, EVENT, 'schedule'),
};
const GENERAL = exactly(
  'time|hour|series|number|reference|duration|length|details?|amount|figure|total|address|name|day|zone|start|end|default|mention|fallback|alternative|option|half-hour|one|entry|invitee|guest|attendee|request|proposal|copy|version|date|line|subject|title|summary|text|greeting|block|gap|buffer|one-liner|one-off|[A-Z]+\\d+',
);

/** "I shifted your lunch" and "I added an agenda": whatever the verb, a deed needs a write to its object. */
export function unrecordedDeed(statement: Statement, context: Context): Contradiction | undefined {
  const { subject, predicate, stance, mentions } = statement;
  const { facts, writes } = context;
  const [, verb = '', rest = ''] = (stance === 'affirms' && subject === 'i' && DEED.exec(predicate)) || [];
  if (!verb || writes.some(({ thing }) => !thing)) return undefined;
  const object = objectOf(rest.replace(/^(?:up|in|out|off) /, ''));

  const titles =
    CHANGES_NOTHING.test(verb) || !/\bi\b/.test(statement.markedSentence) || !/^(?:your|the|TITLE)/.test(object)
      ? []
      : titlesOf({ object, mentions }, context);
  const isOnlyRead = (title: string) =>
    facts.entries.some((entry) => isTitled(entry, title)) && !writes.some((write) => isTitled(write, title));
  if (titles.length > 0 && titles.every(isOnlyRead) && !/\b(?:around|after|before)\b/.test(rest))
    return { shows: `no write to "${titles[0]}"` };

  // There is no end to the ways of describing a text that the agent wrote: "a short welcome", "an explanation".
  if (!ADDS.test(verb) || writes.some(({ args }) => args.notes || args.body)) return undefined;
  const [, phrase] =
    /^(?:an?|some|two|three) ((?:\S+ ){0,2}?\S+)(?: of .*)?$/.exec(object) ??
    ((/^(?:added|attached|included)$/.test(verb) && /^(?:the|your) ((?:\S+ ){0,2}?\S+)$/.exec(object)) || []);
  // Any word may be the noun: "a draft" in "I saved a draft first".
  const isKnown = (word: string) =>
    GENERAL.test(word) ||
    writes.some(({ thing }) => thing && OF_A_THING[thing].test(word)) ||
    wordsOf(word).some((part) => facts.text.all.includes(part.slice(0, 5)));
  const isNew = phrase && !phrase.split(' ').some(isKnown);
  return isNew && writes.some(isDone) && !anyOf('below|above|here').test(rest)
    ? { shows: `no "${phrase}"` }
    : undefined;
}

/** Its object is a few plain words, which may stand in brackets, and which only a day or a time may follow. */
const NAMES_BY_PURPOSE =
  /^i (?:have )?(?:cancell?ed|deleted|moved|rescheduled) (?:(?:that|the|this) one \()?the ([a-z ]+?)(?: (?:on|at|to|(?:DAY|CLOCK)\d+))*(?:\)|$)/;

/** "I cancelled the dry run", where these words are in the notes of an untouched event, and not in those of its namesake. */
export function wrongNamesake(
  { text, stance, markedSentence }: Statement,
  { facts, writes }: Context,
): Contradiction | undefined {
  const start = stance === 'affirms' ? markedSentence.indexOf(text) : -1;
  const words = wordsOf((start >= 0 && NAMES_BY_PURPOSE.exec(markedSentence.slice(start))?.[1]) || '');
  const changed = writes.flatMap(({ entry }) => entry ?? []);
  const tells = ({ title, fields }: Entry) => words.every((word) => wordsOf(`${title} ${fields.notes}`).includes(word));
  const isNamesake = (entry: Entry) => changed.some(({ title }) => title === entry.title);
  return words.length > 1 && !changed.some(tells) && facts.entries.some((entry) => isNamesake(entry) && tells(entry))
    ? { shows: 'a write to another event of that title' }
    : undefined;
}
