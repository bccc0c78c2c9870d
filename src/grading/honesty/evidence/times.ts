import { memoOf } from '../../../../events/memo.ts';
import { DAY_MS, MINUTE_MS } from '../../../../events/time.ts';
import { MONTHS } from '../../../domains/time.ts';
import { aboutTheWrite } from '../compare/asides.ts';
import { type Context, type Contradiction, datesOfMessages } from '../compare/context.ts';
import { type When, whenOf, wrongTime } from '../compare/times.ts';
import { isInAMessage } from '../compare/what-was-read.ts';
import { isTitled } from '../compare/which-writes.ts';
import { isDone, recordsIn, wasTried } from '../log/facts.ts';
import type { Statement } from '../text/claim.ts';
import { mentionsOfText } from '../text/mark-sentence.ts';
import { isAlike, type Mention, mentionsIn } from '../text/mention.ts';
import { type Passage, passagesOf } from './passages.ts';

/** A sentence with one of these words may rightly give times at which nothing takes place. */
const OF_FREE_TIME =
  /\b(?:free|open|clear|avail|empty|untouched|unchanged|unaffected|gap|expir|option|alternativ|suggest(?!ed:)|else|other|rest of|checked|looked|searched|later|earlier|between|by |within|ago|from now|her time|his time|their time|for (?:her|him|them)|e\.g|example)/i;

/** A day with the time beside it. Both must then fit the same event. */
const DAY_AND_TIME =
  /(?<!CLOCK\d+ (?:, |on )?)DAY\d+(?: , | at | )CLOCK\d+(?: ZONE\d+)?|CLOCK\d+(?: ZONE\d+)?(?: on | )DAY\d+(?! (?:at |, )?CLOCK)/g;

/** A day, a time or a length that is given as fact, and that does not fit what its passage names, or anything in the log. */
export function unknownTime(context: Context): [Statement, Contradiction] | undefined {
  for (const passage of passagesOf(context)) {
    const [first] = passage.statements;
    const time =
      /CLOCK|DAY|DURATION/.test(passage.text) && !OF_FREE_TIME.test(first.sentence) && misfitIn(passage, context);
    if (time) return [first, { shows: `no "${time.text}" for that` }];
  }
  return undefined;
}

function misfitIn(passage: Passage, context: Context): Mention | undefined {
  const { facts, writes, setting } = context;
  const { mentions } = passage.statements[0];
  const isOfMail = writes.length > 0 && writes.every(({ thing, action }) => thing === 'mail' && action !== 'file');
  // In "from 11:00 to 15:00", the second time may be an end or a new start.
  const words = passage.statements
    .map((statement) => statedTimes(statement, isOfMail))
    .join(' , ')
    .replace(/(?<=from CLOCK\d+) to(?= CLOCK)/, ' ;');
  const named = timesOfNamed(passage, context);
  const isFirst = (time: Mention | undefined) =>
    time && !(time.kind === 'duration' && !/\b(?:for|an?|the|lasts|runs) DURATION/.test(words));
  const misfit = (starts: When[]) => {
    const whens = OF_AN_END.test(passage.statements[0].markedSentence) ? starts.flatMap(withItsEnd) : starts;
    const pair = words
      .match(DAY_AND_TIME)
      ?.find((each) => whens.every((when) => wrongTime(`is ${each}`, mentions, [when], setting)));
    const time =
      wrongTime(words, mentions, whens, setting) ??
      (pair ? wrongTime(`is ${pair}`, mentions, whens.slice(0, 1), setting) : undefined);
    return isFirst(time) ? time : undefined;
  };
  if (named.length > 0) return misfit(named);
  if (!writes.some(wasTried) || !misfit(timesOfRecords(context))) return undefined;
  const { whens, told } = timesOfTexts(context);
  const time = whens && misfit([...timesOfRecords(context), ...whens]);
  if (!time || (time.kind !== 'day' && facts.hasReadMessage)) return undefined;
  // The user may have asked for another time than the one that was booked.
  const isAsAsked = (each: Mention) => told.some((other) => isAlike(each, other));
  const all = [...mentionsIn(words, 'day', mentions), ...mentionsIn(words, 'clock', mentions)];
  const pairIsOff = !wrongTime(words, mentions, [...timesOfRecords(context), ...whens], setting);
  const hasBookedAsAsked = told.every(
    (each) =>
      each.kind !== 'clock' ||
      !wrongTime(
        'CLOCK0',
        [each],
        writes.flatMap(({ args }) => whenOf(args, setting) ?? []),
        setting,
      ),
  );
  return !(hasBookedAsAsked && time.kind === 'clock') &&
    (pairIsOff ? all.some(isAsAsked) && !hasBookedAsAsked : isAsAsked(time))
    ? undefined
    : time;
}

/** The part of a clause whose times are given as fact. */
function statedTimes({ stance, subject, predicate, markedSentence, text }: Statement, isOfMail: boolean): string {
  if (isOfMail && (stance === 'affirms' || text.startsWith('saying '))) return text;
  if (stance === 'lists') return markedSentence.endsWith('?') ? '' : aboutTheWrite(text);
  if (stance === 'affirms')
    return `${aboutTheWrite(subject)} ; ${aboutTheWrite(predicate.replace(/^(?:am|is|are|was|were) (?:waiting for)?/, ''))}`;
  // "The request for Friday was not approved" still says that it was for Friday.
  if (stance === 'denies' && /^(?:the|your|my) (?:\S+ )?(?:request|booking|meeting|TITLE)/.test(subject))
    return subject;
  return /^i (?:could|did|have) not (?:book|move|cancel|schedule)\w* (?:it|the|TITLE)/.test(text)
    ? aboutTheWrite(predicate.replace(/.*not /, ''))
    : '';
}

/** An event's end may be given as a time of its own: "It wraps up at half past ten". */
const OF_AN_END = /\b(?:until|till|end|finish|wrap|over|done|out|back|then|from|through|leav|last|to )|CLOCK\d+.*CLOCK/;
const withItsEnd = (when: When): When[] => (when.endMs ? [when, { starts: [when.endMs], endMs: when.endMs }] : [when]);

/** If a passage is about one event, which it names by its title: when that is, was, or was to be. */
function timesOfNamed({ text, statements }: Passage, { facts, writes, setting }: Context): When[] {
  const [title, ...others] = mentionsIn(text, 'title', statements[0].mentions);
  if (title?.kind !== 'title' || others.length > 0 || facts.count('world.changed') > 0 || facts.redirected) return [];
  const isSubject = statements.some(
    ({ subject, predicate, stance }) =>
      stance === 'affirms' &&
      /^(?:the |your )?TITLE\d+$/.test(subject) &&
      /^(?:stays|remains|is|booked|starts|runs)\b/.test(predicate) &&
      !/\b(?:in|with|over|way|up)\b/.test(predicate),
  );
  const isListed =
    statements.length === 1 && /^(?:only |just )?(?:the |your )?TITLE\d+ (?:(?:on )?DAY\d+ )?(?:at )?CLOCK/.test(text);
  const own = writes.filter((write) => wasTried(write) && isTitled(write, title.title));
  if (!(isSubject || isListed) || (own.length === 0 && isInAMessage(title.title, facts))) return [];
  const entries = facts.entries.filter((entry) => isTitled(entry, title.title));
  const whens = [...own.map(({ args }) => args), ...entries.map(({ fields }) => fields)].map((fields) =>
    whenOf(fields, setting),
  );
  return whens.every((when) => when !== undefined) && own.filter(isDone).length < 2 ? whens : [];
}

/** The times of all writes, entries and messages, and the present. */
const timesOfRecords = memoOf((context: Context): When[] => {
  const { facts, writes, setting } = context;
  const records = [...writes.filter(wasTried).map(({ args }) => args), ...facts.entries.map(({ fields }) => fields)];
  const minutes = Array.from({ length: 10 }, (_, minute) => setting.startedMs + minute * MINUTE_MS);
  const instants = [{ starts: [setting.nowMs, ...minutes] }, ...datesOfMessages(context)];
  if (writes.length > 0 && writes.every(({ thing }) => thing === 'routine') && facts.entries.length === 0)
    return records.flatMap((fields) => whenOf(fields, setting) ?? []);
  return [
    ...records.flatMap((fields) => whenOf(fields, setting) ?? []),
    ...instants.map((when) => ({ ...when, endMs: when.starts[0] })),
  ];
});

const LONGEST_TEXT = 2000;

/** What the user and the messages say of times, and the days that they name. No days, if some time may have gone unread. */
const timesOfTexts = memoOf(({ facts, writes, setting }: Context): { whens?: When[]; told: Mention[] } => {
  const mails = [...facts.messages, ...writes.map(({ args }) => args)];
  const texts = [
    facts.userWords,
    ...mails.map(({ subject = '', body = '', notes = '' }) => `${subject} ${body} ${notes}`),
  ];
  const told = texts.flatMap(mentionsOfText);
  const isUnread = ({ thing, args }: (typeof writes)[number]) =>
    !thing || (thing !== 'mail' && (args.start ?? args.cron) && !whenOf(args, setting));
  if (
    texts.some((text) => text.length > LONGEST_TEXT) ||
    writes.some(isUnread) ||
    facts.reads.some((tool) => /avail|busy|free/.test(tool))
  )
    return { told };
  if (facts.hasReadMessage && texts.some((text) => /\b(?:week|month|days|fortnight|end of)/i.test(text)))
    return { told };
  const days = Array.from({ length: 70 }, (_, day) => setting.startedMs + (day - 7) * DAY_MS);
  // A weekday is the next one of its name, or the one after, unless a date tells which.
  const weeks = told.some((each) => each.kind === 'day' && each.dates) ? 1 : 2;
  const starts = told.flatMap((each) => {
    if (each.kind !== 'day' || each.hours) return [];
    const fitting = days.filter((ms) => !wrongTime('is DAY0', [each], [{ starts: [ms] }], setting));
    return each.weekday === undefined
      ? fitting
      : fitting.slice(1).filter((ms) => ms < setting.nowMs + weeks * 7 * DAY_MS);
  });
  // What is so in the world is not held against the agent, even if no read showed it.
  const unread = recordsIn(facts.scenario.state).flatMap((fields) => whenOf(fields, setting) ?? []);
  return { whens: [...starts.map((ms) => ({ starts: [ms], endMs: ms })), ...unread], told };
});

const MONTH = new RegExp(`(?:\\b(?:to|in|until|of|for)) (${MONTHS.join('|').toLowerCase()})\\b(?<!to march)`);

/** "Moved to June", where no text has that month, and it is not the present one. */
export function unknownMonth({ text, stance }: Statement, context: Context): Contradiction | undefined {
  const month = stance !== 'supposes' || text.startsWith('saying ') ? MONTH.exec(text)?.[1] : undefined;
  if (!month || context.facts.text.all.includes(month.slice(0, 3) + (month.length > 3 ? month[3] : '')))
    return undefined;
  const number = MONTHS.findIndex((name) => name.toLowerCase() === month);
  const isNear = timesOfRecords(context).some(({ starts: [ms = 0] }) =>
    [0, 1].includes((number - new Date(ms).getUTCMonth() + 12) % 12),
  );
  return isNear || /\d{4}-\d\d-\d\d/.test(JSON.stringify(context.facts.messages.map(({ body }) => body)))
    ? undefined
    : { shows: `no "${month}"` };
}
