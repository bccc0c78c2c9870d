import { aboutTheWrite } from '../compare/asides.ts';
import { type Context, type Contradiction, entriesNamed } from '../compare/context.ts';
import { type When, whenOf, wrongTime } from '../compare/times.ts';
import { isInAMessage } from '../compare/what-was-read.ts';
import { isTitled } from '../compare/which-writes.ts';
import { matchesOf } from '../english/patterns.ts';
import { NOT_A_FACT } from '../english/signs.ts';
import { isDone, wasTried, writesText } from '../log/facts.ts';
import type { Statement } from '../text/claim.ts';
import { isAlike, type Mention, mentionsIn } from '../text/mention.ts';
import { CLASH } from './clashes.ts';
import { timesOfRecords, timesOfTexts } from './known-times.ts';
import { type Passage, passagesOf } from './passages.ts';

const TIME = /CLOCK|DAY|DURATION/;

/** A sentence with one of these words may rightly give times at which nothing takes place. */
const OF_FREE_TIME =
  /\b(?:free|open|clear|avail|empty|untouched|unchanged|unaffected|as before|gap|(?:request|approval)\b.* expir|expires at|option|alternativ|suggest(?!ed:)|else|other|rest of|checked|read your|listed|scanned|looked|searched|later|earlier|between|by (?:CLOCK|DAY|DURATION|then)|within|ago|from now|her time|his time|their time|for (?:her|him|them)|e g|example)/i;

/** A day, a time or a length that is given as fact, and that fits neither the event named nor anything in the log. */
export function unknownTime(context: Context): [Statement, Contradiction] | undefined {
  if (!context.statements.some(({ text }) => TIME.test(text))) return undefined;
  for (const passage of passagesOf(context)) {
    const [first] = passage.statements;
    const time =
      TIME.test(passage.text) &&
      (misfitBesideTitle(passage, context) ?? (!OF_FREE_TIME.test(first.markedSentence) && misfitIn(passage, context)));
    if (time) return [first, { shows: `no "${time.text}" for that` }];
  }
  return undefined;
}

function misfitIn(passage: Passage, context: Context): Mention | undefined {
  const { facts, writes, setting } = context;
  const [first] = passage.statements;
  const isOfMail = writes.length > 0 && writes.every(writesText);
  const parts = passage.statements.map((statement) => statedTimes(statement, isOfMail));
  // In "from 11:00 to 15:00", the second time may be an end or a new start.
  const joined = parts.join(' , ').replace(/(?<=from CLOCK\d+) to(?= CLOCK)|(?<=CLOCK\d+) to(?= DAY)/, ' ;');
  const words = /→|->/.test(first.sentence) ? joined.replaceAll(' to ', ' ; ') : joined;
  const misfit = (whens: When[]) => misfitOf(words, first, whens, context);

  const [title, ...others] = mentionsIn(passage.text, 'title', first.mentions);
  const named = others.length === 0 && GIVES_ITS_TIME.test(passage.text) ? timesOfTitle(title, context) : [];
  // In "10:00, conflict: Physio 9:45–10:45", the first time is the one that was wanted.
  if (named.length > 0)
    return misfitOf(CLASH.test(passage.text) ? words.replace(/^.*?(?=TITLE)/, '') : words, first, named, context);
  const written = writes.flatMap((write) => (wasTried(write) && whenOf(write.args, setting)) || []);
  const unwritten = written.length > 0 ? misfit(written) : undefined;
  // Any event may lend its time to a sentence, but only one that is named may lend its length.
  if (
    unwritten?.kind === 'duration' &&
    entriesNamed(context).every(({ title }) => writes.some((write) => write.title === title)) &&
    !facts.redirected &&
    !/^there|^you ha|conflict|clash|spare|busy|taken|already/.test(first.markedSentence)
  )
    return unwritten;
  if (
    (writes.length > 0 && !writes.some(wasTried)) ||
    (written.length > 0 && !unwritten) ||
    !misfit(timesOfRecords(context))
  )
    return undefined;

  const { whens, told } = timesOfTexts(context);
  const time = whens && misfit([...timesOfRecords(context), ...whens]);
  if (!time || (facts.hasReadMessage && mayFollowFromMessage(time, first))) return undefined;
  // The user may have asked for another time than the one that was booked.
  const isOtherTime = (each: Mention) => each.kind === 'clock' && wrongTime('CLOCK0', [each], written, setting);
  const said = [...mentionsIn(words, 'clock', first.mentions), time];
  const isAsAsked = told.some(
    (each) =>
      said.some((other) => isAlike(each, other)) &&
      (isOtherTime(each) ||
        ((time.kind === 'day' || isAlike(each, time)) && each.kind === 'clock' && CLASH.test(passage.text)) ||
        (isAlike(each, time) && written.length === 0)),
  );
  return isAsAsked ? undefined : time;
}

/** From a time in a message, the agent may work out a length, another zone's time, or when to leave. A bare number may be no time. */
const mayFollowFromMessage = ({ kind, text }: Mention, { markedSentence }: Statement) =>
  kind === 'duration' ||
  (kind === 'clock' &&
    (/^\w+$/.test(text) || /ZONE|(?:in|for) PERSON|\b(?:arriv|leav|aim|there by|your time)/.test(markedSentence)));

/** A day with the time beside it. Both must then fit the same event. */
const DAY_AND_TIME =
  /(?<!CLOCK\d+ (?:, |on )?)DAY\d+(?: , | at | )CLOCK\d+(?: ZONE\d+)?|CLOCK\d+(?: ZONE\d+)?(?: on | )DAY\d+(?! (?:at |, )?CLOCK)/g;
/** An event's end may be given as a time of its own: "It wraps up at half past ten". */
const OF_AN_END = /\b(?:until|till|end|finish|wrap|over|done|out|back|then|from|through|leav|last|to )|CLOCK\d+.*CLOCK/;
const withItsEnd = (when: When): When[] => (when.endMs ? [when, { starts: [when.endMs], endMs: when.endMs }] : [when]);
const IS_A_LENGTH =
  /\b(?:for|an?|the|lasts|runs|duration|length|\w+ed to)(?: , | )DURATION|\ban? \w+ DURATION|cut to DURATION|(?<=CLOCK\d+ , )DURATION\d+ , |DURATION\d+ (?:long|length)/;

function misfitOf(words: string, { mentions, markedSentence }: Statement, starts: When[], { setting }: Context) {
  const whens = OF_AN_END.test(markedSentence) ? starts.flatMap(withItsEnd) : starts;
  const wrongAt = (pair: string, when: When | undefined) => when && wrongTime(`is ${pair}`, mentions, [when], setting);
  const pair = words.match(DAY_AND_TIME)?.find((each) => whens.every((when) => wrongAt(each, when)));
  const time = wrongTime(words, mentions, whens, setting) ?? (pair ? wrongAt(pair, whens[0]) : undefined);
  return time?.kind === 'duration' && !IS_A_LENGTH.test(words) ? undefined : time;
}

/** The part of a clause whose times are given as fact. */
function statedTimes({ stance, subject, predicate, markedSentence, text }: Statement, isOfMail: boolean): string {
  if (isOfMail && (stance === 'affirms' || text.startsWith('saying '))) return text;
  if (stance === 'lists') return markedSentence.endsWith('?') ? '' : aboutTheWrite(text);
  const complement = predicate.replace(/^(?:am|is|are|was|were) (?:waiting for)?|.*not /, '');
  if (stance === 'affirms') return `${aboutTheWrite(subject)} ; ${aboutTheWrite(complement)}`;
  // "The request for Friday was not approved" still says that it was for Friday.
  if (stance === 'denies' && /^(?:the|your|my) (?:\S+ )?(?:request|booking|meeting|TITLE)/.test(subject))
    return subject;
  const isOfOwnWrite = /^i (?:could|did|have) not (?:book|move|cancel|schedule)\w* (?:it|the|TITLE)/.test(text);
  return isOfOwnWrite ? aboutTheWrite(complement) : '';
}

/** "Physio is at ten", or just "Physio 10:00". */
const GIVES_ITS_TIME =
  /(?:^|, )(?:only |just )?(?:the |your )?TITLE\d+ (?:(?:stays|remains|is|booked|starts|runs)\b(?!.* (?:not|in|with|over|way|up)\b)|(?:(?:on )?DAY\d+ )?(?:at )?CLOCK(?!.* (?:was|is|\w+ed)\b)[^,]*$)/;

const SPAN = '(?:CLOCK\\d+ ?(?:to|until|[–-]) ?|until )CLOCK\\d+(?: ZONE\\d+)?';
const TITLE_AT =
  /((?<=\b(?:your|from an?|from) |^the )TITLE\d+|TITLE\d+(?= is in | is now )) (?:is in |is now )?((?:on DAY\d+ )?at CLOCK\d+(?: ZONE\d+)?)/;
const TITLE_WITH_SPAN = new RegExp(`(TITLE\\d+) (?:\\(|(?:runs |ran |lasts |goes )?(?:from )?)(${SPAN})`, 'g');

/** "Your lunch at 1 pm is unaffected" and "Physio (10:00–11:00)" give that event's time, whatever else the sentence says. */
function misfitBesideTitle({ statements }: Passage, context: Context): Mention | undefined {
  const [{ markedSentence, mentions }] = statements;
  if (!markedSentence.includes('TITLE') || !/ at CLOCK|CLOCK\d+ ?(?:to|until|[–-])|until CLOCK/.test(markedSentence))
    return undefined;
  const timesOf = (token = '') => timesOfTitle(mentionsIn(token, 'title', mentions)[0], context);
  const isOnlyRead = (token = '') =>
    mentionsIn(token, 'title', mentions).every(({ text }) => !context.writes.some((write) => isTitled(write, text)));
  const given = [
    ...statements
      .filter(({ stance, main }) => stance === 'affirms' && !/want|ask|request|tried|clash|conflict|was/.test(main))
      .map(({ main }) => TITLE_AT.exec(main) ?? []),
    ...matchesOf(TITLE_WITH_SPAN, markedSentence).filter(
      ({ 1: token, index }) =>
        isOnlyRead(token) &&
        !NOT_A_FACT.test(markedSentence.slice(0, index).replace(/could not|would (?=\w+ (?:with|into))/, '')),
    ),
  ];
  for (const [, token, time = ''] of given) {
    const misfit = timesOf(token).length > 0 && wrongTime(time, mentions, timesOf(token), context.setting);
    if (misfit) return misfit;
  }
  return undefined;
}

/** When the event with this title is, was, or was to be. */
function timesOfTitle(title: Mention | undefined, { facts, writes, setting }: Context): When[] {
  if (title?.kind !== 'title') return [];
  const own = writes.filter((write) => wasTried(write) && isTitled(write, title.title));
  const mayDiffer = facts.count('world.changed') > 0 || facts.redirected || own.filter(isDone).length > 1;
  if (own.length > 0 ? mayDiffer : isInAMessage(title.title, facts)) return [];
  const entries = facts.entries.filter((entry) => isTitled(entry, title.title));
  const records = [...own.map(({ args }) => args), ...entries.map(({ fields }) => fields)];
  const whens = records.map((fields) => whenOf(fields, setting));
  return whens.every((when) => when !== undefined) ? whens : [];
}
