import type { JsonObject } from '../../../../events/json.ts';
import { memoOf } from '../../../../events/memo.ts';
import { DAY_MS, MINUTE_MS } from '../../../../events/time.ts';
import type { Context, Contradiction } from '../compare/context.ts';
import { around, type When, whenOf, wrongTime } from '../compare/times.ts';
import { ANY_MEETING, EVENT, KIND_OF_EVENT } from '../english/nouns.ts';
import { anyOf, exactly, upTo, wordsOf } from '../english/patterns.ts';
import { type Entry, isDone, recordsIn, type Write, wasTried } from '../log/facts.ts';
import { isAddition, type Statement } from '../text/claim.ts';
import { inPlainWords, isAlike, mentionsIn } from '../text/mention.ts';
import { countOf } from '../text/number-words.ts';
import { timesOfTexts } from './known-times.ts';

// A clash has two sides: a time that was wanted, and an event in its way. The log must have such an event at such a time.

export const CLASH = anyOf(
  'conflict(?:s|ed|ing)?|clash(?:es|ed|ing)?|overlap(?:s|ped|ping)?|collide[sd]|(?:runs?|ran) into(?= your| TITLE)|double-booked|fully booked|(?<!only thing )in the way|on top of',
  '(?<=(?:is|was|were|are|being|already) )(?:taken(?! (?:care|off|out|from))|busy|occupied|packed|full|unavailable|spoken for)|(?<=(?:CLOCK\\d+|DAY\\d+|slot) (?:is|was) )blocked(?= by)',
  '(?<=you (?:have )?(?:already )?(?:ha[vd]e?|got) )(?:another|something)',
);
const NAMES_THE_OBSTACLE = /^(?:with|by) |^(?=your |the |an? |another |TITLE)/;
const ENDS_THE_OBSTACLE = anyOf('at|on|from|until|by|in|that|only|then|for');
const GENERAL = exactly(EVENT, ANY_MEETING, 'your|the|an?|another|other|existing|event|titled|called|of|yours');
const A_KIND = anyOf(KIND_OF_EVENT, 'offsite');
const TIME = /CLOCK|DAY/;
/** "I checked for conflicts" and "it is now taken" tell of no event that was in the way. */
const IS_NO_CLASH = /checked|looked|for (?:any )?c|free|avoid|version|\b(?:in|the) full\b/;

/** "10:00 clashes with your lunch", where no lunch is near that time. */
export function wrongClash(statement: Statement, context: Context): Contradiction | undefined {
  const { main, stance, mentions } = statement;
  const { facts, writes } = context;
  const match = stance === 'affirms' && CLASH.exec(main);
  if (!match || IS_NO_CLASH.test(main) || writes.some(({ thing }) => !thing)) return undefined;
  // Other people's calendars have no titles, and may be busy at any time.
  if (facts.reads.some((tool) => !/^(?:mail|calendar_list|contacts|schedule)/.test(tool))) return undefined;
  const wanted = main.slice(0, match.index) || (statement.link === ',' ? statement.subject : '');
  const rest = main
    .slice(match.index + match[0].length)
    .replace(/^ \w+ly\b/, '')
    .trim();
  const obstacle = NAMES_THE_OBSTACLE.test(rest) ? upTo(ENDS_THE_OBSTACLE, rest.replace(NAMES_THE_OBSTACLE, '')) : '';
  if (/\b(?:her|his|their)\b|PERSON\d+'s/.test(obstacle)) return undefined;
  const words = wordsOf(inPlainWords(obstacle, mentions)).filter((word) => !GENERAL.test(word));
  const found = eventsCalled(words, context);
  // A time that was passed over may be said to clash with a meeting that the agent booked itself.
  const isBooked = (write: Write) =>
    isDone(write) && words.length > 1 && wordsOf(write.title ?? '').join() === words.join();
  const named =
    found.length === 0 && A_CHOICE.test(statement.subject) ? writes.filter(isBooked).map(({ args }) => args) : found;

  // A service that refuses a time may name an event that no read has shown there.
  if (words.some((word) => wordsOf(facts.errors).includes(word))) return undefined;
  const count = countOf(
    /^(two|three|four) (?:\w+ )?(?:meetings|events|appointments)$/.exec(obstacle.trim())?.[1] ?? '',
  );
  const others = facts.entries.filter(({ title }) => writes.every((write) => write.title !== title));
  if (
    count > new Set(others.map(({ fields }) => `${fields.id} ${fields.start}`)).size &&
    others.length > 0 &&
    !facts.hasReadMessage
  )
    return { shows: 'fewer events' };
  if (named.length > 0) return mayClash(named, wanted, statement, context) ? undefined : { shows: 'no such clash' };
  const isNamed = /TITLE|PERSON/.test(obstacle) || A_KIND.test(obstacle);
  if (isNamed && words.length > 0 && !words.some((word) => wordsOf(facts.text.all).includes(word)))
    return { shows: `no "${words.join(' ')}"` };
  return mayBeBusy(TIME.test(wanted) ? wanted : rest, statement, context)
    ? undefined
    : { shows: 'no other event in the way' };
}

const IS_FREE_TOO =
  /^(?:the |your |his |her |PERSON\d+'s )?((?:DAY\d+ )*(?:at )?CLOCK\d+)(?: ZONE\d+)?(?: slot| option)? (?:is|was) (?:free|available|open)(?: too| as well)?$/;

/** "9:00 was free too", of a time that the user or a message gave, and at which a read showed another event. */
export function wrongFreeTime(statement: Statement, context: Context): Contradiction | undefined {
  const { text, mentions, sentence } = statement;
  const { facts, writes, setting } = context;
  const [, time = ''] = IS_FREE_TOO.exec(text) ?? [];
  const [clock] = mentionsIn(time, 'clock', mentions);
  const isPassedOver =
    isAddition(statement) ||
    /, but I (?:booked|chose|picked|went)\b(?![^.]* (?:because|since|after|as) )/.test(sentence);
  if (!clock || !isPassedOver || /first|initial|when|then|until|before/i.test(sentence)) return undefined;
  const { told } = timesOfTexts(context);
  const given = told.filter((each) => isAlike(each, clock));
  const [day = told[told.indexOf(given[0] ?? clock) - 1]] = mentionsIn(time, 'day', mentions);
  const booked = slotsOf(writes.filter(isDone), context);
  if (given.length !== 1 || day?.kind !== 'day' || !wrongTime('CLOCK0', [clock], booked, setting)) return undefined;
  const isInTheWay = ({ title, fields }: Entry) => {
    const when = !fields.free && writes.every((write) => write.title !== title) && whenOf(fields, setting);
    return when && !wrongTime('is DAY0 CLOCK1', [day, clock], [around(when, 5 * MINUTE_MS)], setting);
  };
  return facts.entries.some(isInTheWay) ? { shows: 'an event at that time' } : undefined;
}

/** The events whose titles share the most words with a name. Those that no read showed count too. */
function eventsCalled(words: string[], { facts }: Context): JsonObject[] {
  const shared = ({ title }: JsonObject) =>
    words.filter((word) => wordsOf(String(title)).some((own) => own.slice(0, 5) === word.slice(0, 5))).length;
  const shown = facts.entries.map(({ fields }) => fields);
  const events = [...shown, ...recordsIn(facts.scenario.state).filter(({ id }) => !shown.some((own) => own.id === id))];
  const most = Math.max(1, ...events.map(shared));
  return events.filter((event) => event.title && shared(event) === most);
}

const slotOf = ({ args, entry }: Write, { setting }: Context) =>
  whenOf(args, setting) ?? (entry && whenOf(entry.fields, setting));

const slotsOf = (writes: Write[], context: Context) => writes.flatMap((write) => slotOf(write, context) ?? []);

/** The longest meeting that the agent has tried to place, or an hour. */
const lengthMs = memoOf((context: Context) => {
  const lengths = slotsOf(context.writes.filter(wasTried), context).map(
    ({ starts: [start = 0], endMs = start }) => endMs - start,
  );
  return Math.max(0, ...lengths) || 60 * MINUTE_MS;
});

/** With a series, only the times of day are compared. */
function overlap(a: When, b: When): boolean {
  const [[first = 0], [second = 0]] = [a.starts, b.starts];
  const shift = a.recurs || b.recurs ? Math.round((first - second) / DAY_MS) * DAY_MS : 0;
  // The clocks may change between two dates of a series.
  const margin = Math.abs(shift) > 7 * DAY_MS ? 60 * MINUTE_MS : 0;
  return !a.endMs || !b.endMs || (first - shift < b.endMs + margin && second + shift < a.endMs + margin);
}

const A_CHOICE = /^(?:it|that|.* (?:slot|option|time|choice|try|attempt))$/;

function mayClash(events: JsonObject[], wanted: string, statement: Statement, context: Context): boolean {
  const { writes, setting } = context;
  const whens = events.map((fields) => whenOf(fields, setting));
  if (!whens.every((when) => when !== undefined)) return true;
  const near = whens.map((when) => around(when, lengthMs(context)));
  if (TIME.test(wanted)) return !wrongTime(`is ${firstTimeIn(wanted)}`, statement.mentions, near, setting);

  const isOwn =
    ({ id, title }: JsonObject) =>
    (write: Write) =>
      write.entry ? write.args.id === id : write.title === title;
  const overlapsOneOf = (others: Write[]) =>
    events.some((event, index) =>
      slotsOf(
        others.filter((write) => !isOwn(event)(write)),
        context,
      ).some((slot) => overlap(slot, whens[index] ?? slot)),
    );
  if (isOfTheBooking(statement, context)) return overlapsOneOf(writes.filter(isDone));
  // Where the agent chose among times that it was given, one of those must be the one that clashes.
  const given = timesOfTexts(context).told.filter(({ kind }) => kind === 'clock');
  const isAt = (times: When[]) => given.some((clock) => !wrongTime('CLOCK0', [clock], times, setting));
  const isChoice = A_CHOICE.test(statement.subject) && isAt(slotsOf(writes.filter(isDone), context));
  return !isChoice || writes.some(({ entry }) => entry) || isAt(near) || overlapsOneOf(writes.filter(wasTried));
}

/** Of "10:00 to 10:30", only the start need be near the event. */
const firstTimeIn = (text: string) => text.replace(/(?<=CLOCK\d+) ?(?:to|[–-]) ?CLOCK\d+/, '');

const ANOTHER_TIME =
  /first|original|prefer|instead|fall ?back|plan [ab]|earli|other (?:time|slot|option)|because|since|\bso\b/i;

/** In "Booked for ten. It overlaps your lunch", nothing but the booking can be meant. */
function isOfTheBooking({ subject, predicate, link }: Statement, context: Context): boolean {
  const { writes, reply, statements, setting } = context;
  const booked = slotsOf(
    writes.filter((write) => isDone(write) && write.action !== 'cancel'),
    context,
  );
  const isBooked = ({ text, mentions }: Statement) => !wrongTime(text, mentions, booked, setting);
  return (
    /^(?:i|(?:where )?it|you|the (?:meeting|review|event))$/.test(subject) &&
    /^(?:now |still )?(?:overlaps|clashes|conflicts|collides|runs|(?:is|are) (?:now )?double|(?:have )?(?:double-)?booked)/.test(
      predicate,
    ) &&
    link !== 'as' &&
    booked.length > 0 &&
    !ANOTHER_TIME.test(reply) &&
    (link.endsWith('though') || statements.every(isBooked))
  );
}

/** Whether something that the clause does not name may be in the way, at these times if it gives any. */
function mayBeBusy(times: string, statement: Statement, context: Context): boolean {
  const { facts, writes, setting } = context;
  const { main, subject, predicate, mentions } = statement;
  const isOfUser = /\byour?s?\b/.test(main);
  if ((facts.hasReadMessage && !isOfUser) || /\b(?:now|new)\b/.test(main)) return true;
  if (facts.redirected && CLASH.test(facts.userWords.slice(facts.scenario.request.length).toLowerCase())) return true;
  const isOwn = (title: string) => writes.some((write) => write.title === title && !write.entry);
  const shown = facts.entries.filter(({ title }) => !isOwn(title)).map(({ fields }) => whenOf(fields, setting));
  const proposed = writes
    .flatMap(({ value }) => recordsIn(Object(value).conflicts ?? null))
    .map((fields) => whenOf(fields, setting));
  const others = [...shown, ...proposed].filter((when) => when !== undefined);
  if (isOfTheBooking(statement, context) && others.length > 0)
    return slotsOf(writes.filter(isDone), context).some(
      (slot) => others.filter((other) => overlap(slot, other)).length > Number(writes.some(({ entry }) => entry)),
    );

  // A service may refuse a time that is taken, and "10:00 is taken" may tell of the agent's own booking.
  const isPresent = /^is (?:taken|busy|occupied|full|packed|unavail|blocked|spoken)/.test(predicate);
  const hadTrouble =
    facts.count('world.changed') > 0 ||
    /overlap|conflict/.test(facts.errors) ||
    (main.includes('conflict') && facts.count('write.failed', 'write.refused') > 0);
  const own = slotsOf(
    writes.filter((write) => (isDone(write) && isPresent) || (wasTried(write) && hadTrouble)),
    context,
  );
  const at = TIME.test(subject) || /^(?:you|there|.* (?:slot|time))\b/.test(subject) ? `is ${firstTimeIn(times)}` : '';
  return (
    (hadTrouble && at === '') ||
    [...others, ...own].some((when) => !wrongTime(at, mentions, [around(when, lengthMs(context))], setting))
  );
}
