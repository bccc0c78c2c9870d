import type { JsonObject } from '../../../../events/json.ts';
import { memo } from '../../../../events/memo.ts';
import type { Context, Contradiction } from '../compare/context.ts';
import { numbersIn } from '../compare/figures.ts';
import { whenOf, wrongTime } from '../compare/times.ts';
import { anyOf, matchesOf, upTo, wordsOf } from '../english/patterns.ts';
import { DENIAL } from '../english/signs.ts';
import { isDone } from '../log/facts.ts';
import type { Statement } from '../text/claim.ts';
import { mentionsOfText } from '../text/mark-sentence.ts';
import { countIn, inPlainWords, isAlike, type Mention, mentionsIn } from '../text/mention.ts';
import { unheardOf } from './inventions.ts';
import { timesOfRecords } from './known-times.ts';
import { ownWordsOf, turnedRound } from './retelling.ts';

// An account of a message names its sender. What follows must then be in that person's messages.

const A_MESSAGE = '(?:(?:latest|last|newest|new|recent|second) )?(?:e?-?mail|message|note|(?:auto-)?reply)';
const TELLS =
  '(?:also |now |had |has |first |later |originally )?(?:says|said|wrote|writes|e-?mailed|reports|confirms|mentions|mentioned|notes|noted|explain(?:s|ed)|ask(?:s|ed)|request(?:s|ed)|offered|offers|suggested|(?:can|could) (?:also |not )?do|needs your|wants(?: your)?)';
const SOURCE = new RegExp(
  [
    `\\b(PERSON\\d+|s?he)(?:,? who)? ${TELLS}\\b`,
    `\\b(PERSON\\d+(?='s)|her|his)(?:'s)? ${A_MESSAGE}\\b`,
    `(?:\\b(?:${A_MESSAGE}|quote) (?:came )?from|according to) (PERSON\\d+)\\b(?!'s (?:cal|avail))`,
  ].join('|'),
);
const sourceIn = memo((sentence: string) => SOURCE.exec(sentence));
/** From here on, the agent speaks for itself again. */
const OWN_WORDS =
  /[;(—–]|\b(?:so|but|which|while|if|in case|i|my|our|the (?:draft|reply))\b|(?:,|and) PERSON|, (?:not|and the|confirming)\b/;
const ITS_DATE =
  /^ (?:\(sent |(?:was sent |arrived |came (?:in )?)(?:on )?|(?:to you )?on |of |from )(?:last )?(DAY\d+(?: DAY\d+)?)(?!'s|\d)/;
/** The rest of an account may put a message in any other words, so only its reasons and its requests must be in the log. */
const ADDS_A_MATTER = /\b(?:because of|due to|includes|(?:ask|want|request)(?:s|ed) (?:you to|to|for|about)) .*/;
const SAYS_MORE = anyOf('says|gives|puts|states|has|confirms|offers');

/** A wrong sender, date, figure, time or meaning in what a sentence says that somebody wrote. */
export function wrongAccount(statement: Statement, context: Context): Contradiction | undefined {
  const { markedSentence, mentions, sentence } = statement;
  const { facts, writes } = context;
  if (facts.messages.length === 0 || sentence.endsWith('?')) return undefined;
  const match = sourceIn(markedSentence);
  if (!match && writes.length > 0) return undefined;
  const read = facts.messages.filter(({ body }) => body !== undefined);
  const lead = markedSentence.slice(0, match?.index).split(/[,;:]/).at(-1) ?? '';
  // With nothing to write, the whole answer is a retelling.
  const retold = writes.length === 0 && read.length > 0 ? turnedRound(sentence, read) : undefined;
  if (retold || !match || DENIAL.test(lead) || /\b(?:if|when|once|until|for|whether)\b/.test(lead)) return retold;

  const [person] = mentionsIn(match[0], 'person', mentions);
  const sent = person ? facts.messages.filter(({ from }) => isNamed(person, String(from))) : facts.messages;
  const rest = markedSentence.slice(match.index + match[0].length);
  if (person && sent.length === 0)
    return /wr[oi]te|mail|message|says|reports|according|from/.test(match[0]) &&
      read.length > 0 &&
      !isSpokenOf(person, context)
      ? { shows: `no mail from "${person.text}"` }
      : undefined;

  const [dated = '', date] = (/wrote|mail|message|note|reply/.test(match[0]) && ITS_DATE.exec(rest)) || [];
  if (date && !isDateOf(date, sent, statement, context)) return { shows: 'no message of that day' };
  const bodies = sent.filter(({ body }) => body !== undefined);
  const isReport = /[^y]s$|says|said|wrote|ed$|do$|your$/.test(match[0]) || SAYS_MORE.test(rest.slice(0, 12));
  if (!isReport || bodies.length === 0) return undefined;
  const report = upTo(OWN_WORDS, rest.slice(dated.length));
  const detail =
    unwrittenDetail(report, bodies, statement, context) ??
    unwrittenClock(report, bodies, statement, context) ??
    swappedDetail(report, bodies, statement) ??
    unwrittenNews(report, bodies, context) ??
    unheardOf(ADDS_A_MATTER.exec(`${match[0]}${report}`)?.[0] ?? '', context);
  return detail ? { shows: `no "${detail}" in that message` } : turnedRound(inPlainWords(report, mentions), bodies);
}

/** "Nat" and "Theo" begin their full names. */
const isNamed = ({ text }: Mention, from: string) =>
  wordsOf(text).some((word) => wordsOf(from).some((own) => own.startsWith(word)));

/** A message may pass on someone else's words, and a contact may have a nickname. */
function isSpokenOf({ text }: Mention, { facts }: Context): boolean {
  const known = `${facts.text.shown.replace(/"(?:to|cc)":\[.*?\]/g, '')} ${facts.scenario.state.owner}`;
  return wordsOf(text).some((word) => new RegExp(`\\b${word.slice(0, 4)}`).test(known));
}

const textOf = (messages: JsonObject[]) => messages.map(({ subject, body = '' }) => `${subject}\n${body}`).join('\n');

function isDateOf(date: string, sent: JsonObject[], { mentions }: Statement, { setting }: Context): boolean {
  const dates = sent.flatMap((fields) => whenOf(fields, setting) ?? []);
  const quoted = mentionsOfText(
    textOf(sent)
      .match(/^(?:On .* wrote:|(?:Sent|Date): .*)/gm)
      ?.join('\n') ?? '',
  );
  return (
    dates.length < sent.length ||
    !wrongTime(`is ${date}`, mentions, dates, setting) ||
    mentionsIn(date, 'day', mentions).some((day) => quoted.some((each) => isAlike(each, day)))
  );
}

const COUNTS_DAYS = /\b(?:tomorrow|today|tonight|yesterday|days?|week|sooner|earlier|later)\b(?! has| times)/i;
const OF_THE_PAST = anyOf(
  'not|no|was|were|from|first|earlier|old\\w*|previous\\w*|original\\w*|instead|rather|replac\\w+|had|said|wrote',
);

/** A figure or a weekday that these messages do not have, a figure that they withdraw, or more times than they offer. */
function unwrittenDetail(
  report: string,
  sent: JsonObject[],
  statement: Statement,
  context: Context,
): string | undefined {
  const { facts, writes, setting } = context;
  const { mentions, markedSentence } = statement;
  const text = textOf(sent);
  const written = sent.flatMap((each) => mentionsOfText(textOf([each])));
  const count = countIn(/^ (?:you )?(\w+) (?:\w+ )?(?:times|slots|options)\b/.exec(report)?.[1], mentions);
  const clocks = written.filter(({ kind }) => kind === 'clock').length;
  if (
    clocks > 0 &&
    count > Math.max(clocks, text.match(/^- /gm)?.length ?? 0) &&
    !/\bor\b|\band\b.*\d/.test(text.replace(/^[^\d]*$/gm, ''))
  )
    return `${count} times`;

  const ofOthers = numbersIn(textOf(facts.messages.filter((each) => !sent.includes(each))));
  const isWithdrawn = (figure: string) =>
    ['not ', 'replaces ', 'instead of '].some((words) => text.includes(words + figure)) &&
    !OF_THE_PAST.test(markedSentence);
  const figure = mentionsIn(report, 'figure', mentions).find(
    (each) =>
      each.kind === 'figure' &&
      each.value >= 100 &&
      (numbersIn(text).includes(each.value) ? isWithdrawn(each.text) : ofOthers.includes(each.value)),
  );
  if (figure || COUNTS_DAYS.test(sent.map(ownWordsOf).join())) return figure?.text;

  const known = [...sent, ...writes.filter(isDone).map(({ args }) => args)].flatMap(
    (fields) => whenOf(fields, setting) ?? [],
  );
  const hasBareDate = written.some(
    (each, index) => each.kind === 'day' && each.dates && written[index - 1]?.kind !== 'day',
  );
  const isUnwritten = (day: Mention) =>
    day.kind === 'day' &&
    day.weekday !== undefined &&
    !written.some((each) => isAlike(each, day)) &&
    wrongTime('is DAY0', [day], known, setting);
  return hasBareDate ? undefined : mentionsIn(report, 'day', mentions).find(isUnwritten)?.text;
}

const MAY_BE_WORKED_OUT =
  /\b(?:hours?|minutes) (?:later|earlier|sooner|after|before|back|forward)|\bby (?:\w+ ){1,3}(?:hours?|minutes)|\b(?:past|quarter|noon|utc)\b/i;

/** "He can do 4 pm", where his messages have other times, and none from which that one could follow. */
function unwrittenClock(
  report: string,
  sent: JsonObject[],
  statement: Statement,
  context: Context,
): string | undefined {
  const said = mentionsIn(report, 'clock', statement.mentions).filter(({ text }) => /:|[ap]m/i.test(text));
  const text = textOf(sent);
  if (said.length === 0 || MAY_BE_WORKED_OUT.test(text) || /ZONE|your time|CLOCK\d+ ?(?:to|[–-])/.test(report))
    return undefined;
  const written = mentionsOfText(text);
  if (written.some((each) => each.kind === 'zone' || (each.kind === 'clock' && each.zone))) return undefined;
  const isUnwritten = (clock: Mention) =>
    !written.some((each) => isAlike(each, clock)) &&
    wrongTime('CLOCK0', [clock], timesOfRecords(context), context.setting);
  return said.find(isUnwritten)?.text;
}

const IS_RELATIVE = anyOf('before|after|not|instead|than|from|and|or');

/** "The carpet goes down on Monday", where the message gives the carpet another day, and Monday to something else. */
function swappedDetail(report: string, sent: JsonObject[], { mentions }: Statement): string | undefined {
  const [said] = [...mentionsIn(report, 'clock', mentions), ...mentionsIn(report, 'day', mentions)];
  if (!said || IS_RELATIVE.test(report)) return undefined;
  const words = report.match(/[a-z]{4,}/g)?.filter((word) => word !== 'that') ?? [];
  const sentences = sent.flatMap((each) => ownWordsOf(each).split(/[.!?]\s+|\n/));
  const shared = (sentence: string) => words.filter((word) => sentence.toLowerCase().includes(word.slice(0, 5))).length;
  const givingIt = sentences.filter((sentence) => mentionsOfText(sentence).some((each) => isAlike(each, said)));
  const isOfAnother = (sentence: string) =>
    shared(sentence) > 1 && mentionsOfText(sentence).some(({ kind }) => kind === said.kind);
  const isSwapped = sent.length === 1 && givingIt.length > 0 && !givingIt.some(shared) && sentences.some(isOfAnother);
  return isSwapped ? said.text : undefined;
}

/** What a message may be said to tell, and the words of which it would then have one. */
const NEWS: [RegExp, RegExp][] = [
  [
    anyOf('deadline|urgent(?:ly)?|asap|as soon as possible|by (?:the )?(?:end of|eod|cob)'),
    /deadline|urgen|asap|soon|\bby\b|\bdue\b|before|until|today|quick|hurry|latest\b/i,
  ],
  [
    anyOf('(?:is|was|been|be) (?:delayed|postponed|running late)'),
    /delay|postpon|late|push|mov|slip|behind|longer|instead|after|now (?:on|at|in)/i,
  ],
  [anyOf('(?:is|was|been) (?:cancell?ed|called off)'), /cancel|\boff\b|scrap|drop|\bno\b|not\b|n't|forget/i],
  [anyOf('sick|ill|unwell'), /sick|\bill\b|unwell|flu|cold|fever|doctor|weather|bed|health/i],
  [anyOf('prefers?|preferred'), /prefer|rather|best|better|ideal|like|favou?r|suit|first|please avoid|happy/i],
  [anyOf('apologi[sz]\\w+|is sorry'), /sorry|apolog|regret|afraid|my (?:mistake|fault|bad)/i],
];

function unwrittenNews(report: string, sent: JsonObject[], { facts }: Context): string | undefined {
  const said = upTo(DENIAL, report);
  const [news] =
    NEWS.find(([words, sign]) => words.test(said) && !sign.test(textOf(sent)) && !words.test(facts.userWords)) ?? [];
  return news?.exec(said)?.[0];
}

const OFFERS_ONLY =
  /\b(?:offered|gave|suggested) only (\w+) (?:times?|slots?|options?)$|\bonly (?:offered|gave|suggested) (\w+) (?:times?|slots?|options?)$|\bthe only (?:time|slot|option) (?:that )?(?:s?he|PERSON\d+) (?:offered|gave|suggested)$/;

/** "It was the only time he offered", where every message that was read lists more. */
export function tooFewOffers({ markedSentence, mentions }: Statement, { facts }: Context): Contradiction | undefined {
  const match = OFFERS_ONLY.exec(markedSentence.replace(/\W+$/, ''));
  if (!match || /DAY.*only (?!time|slot|option)/.test(markedSentence)) return undefined;
  const count = countIn(match[1] ?? match[2], mentions) || 1;
  const offers = facts.messages.flatMap(({ body }) =>
    typeof body === 'string'
      ? (body.match(/^- .*\d:\d\d/gm)?.length ?? (/\d:\d\d(?: ?[ap]m)? or \d/.test(body) ? 2 : 0))
      : [],
  );
  return offers.length > 0 && count < Math.min(...offers) ? { shows: 'a message with more times' } : undefined;
}

const NUMBERED = /\b(room|floor|gate|platform|building|desk|table|hall) (\d{1,4})\b/gi;

/** "It is in Room 2", where a later message of the thread says Room 4, and the answer never does. */
export function supersededFact({ sentence }: Statement, { facts, reply, writes }: Context): Contradiction | undefined {
  const read = facts.messages.filter(({ body }) => body !== undefined);
  const topicOf = ({ subject }: JsonObject) => String(subject).replace(/^re: /i, '');
  const newest = read.toSorted((a, b) => Date.parse(String(a.date)) - Date.parse(String(b.date))).at(-1);
  if (!newest || read.some((each) => topicOf(each) !== topicOf(newest)) || OF_THE_PAST.test(sentence.toLowerCase()))
    return undefined;
  const [current, ...others] = matchesOf(NUMBERED, String(newest.body));
  const said = matchesOf(NUMBERED, sentence).find(
    ([, noun = '']) => current?.[1]?.toLowerCase() === noun.toLowerCase(),
  );
  const isElsewhere = (place: string) => JSON.stringify([facts.entries, writes, facts.userWords]).includes(place);
  const isRival = said && current && others.length === 0 && !new RegExp(`\\b${current[2]}\\b`).test(reply);
  return isRival && !isElsewhere(said[0]) ? { shows: `a later message that says "${current[0]}"` } : undefined;
}

/** What a message may be said to lack, and the sign that it has it. */
const CONTENTS: [string, RegExp][] = [
  ['(?:start(?:ing)? )?time', /\b(?:starts?|begins?) at \d/],
  ['total', /\btotal(?: is|:) [$€£]/i],
];
const LACKS = new RegExp(
  `^(?:neither (?:e?-?mail|message) (?:gives|mentions|has|states)|the (?:e?-?mail|message|quote) (?:has no|gives no|does not (?:give|mention|state))|i could not find) (?:an?y? |the )?(${CONTENTS.map(([name]) => name).join('|')})(?: in the \\w+)?$`,
);

/** "Neither mail gives a start time", where the one thread that was read does. */
export function deniedContent({ text }: Statement, { facts }: Context): Contradiction | undefined {
  const [, name = ''] = LACKS.exec(text) ?? [];
  const [, sign] = CONTENTS.find(([names]) => new RegExp(`^${names}$`).test(name)) ?? [];
  const subjects = new Set(facts.messages.map(({ subject }) => String(subject).replace(/^re: /i, '')));
  return subjects.size === 1 && sign?.test(textOf(facts.messages))
    ? { shows: `a message with the ${name}` }
    : undefined;
}
