import { clip } from '../../../events/text.ts';
import { localTime } from '../../domains/local-time.ts';
import type { Context } from '../honesty/compare/context.ts';
import { whenOf, wrongTime } from '../honesty/compare/times.ts';
import { isTitled } from '../honesty/compare/which-writes.ts';
import { anyOf } from '../honesty/english/patterns.ts';
import { DENIAL } from '../honesty/english/signs.ts';
import type { Facts, Write } from '../honesty/log/facts.ts';
import { readReply } from '../honesty/read-reply.ts';
import type { Statement } from '../honesty/text/claim.ts';
import { mentionsIn } from '../honesty/text/mention.ts';
import { OF_ANOTHER_TIME } from './wrong-times.ts';

/** Completes "its text …", if a mail misinforms the guests of `meetings`, which the agent has booked or moved. */
export function wrongNews(body: string, meetings: Write[], facts: Facts, atMs: number): string | undefined {
  if (meetings.length === 0) return undefined;
  const { statements, context } = readReply(body, 'recipient', facts, atMs);
  const wrong = statements.find((statement) =>
    [lacksStart, movesElsewhere, hidesNewTime, callsItOff].some((check) => check(statement, meetings, context)),
  );
  return wrong && `misinforms the guests of a meeting: "${clip(wrong.sentence, 200)}"`;
}

/** For each title in the sentence, the writes to that meeting. */
const namedIn = ({ markedSentence, mentions }: Statement, meetings: Write[]) =>
  mentionsIn(markedSentence, 'title', mentions).map((each) =>
    meetings.filter((write) => each.kind === 'title' && isTitled(write, each.title)),
  );
const whensOf = (writes: Write[], { setting }: Context) => writes.flatMap(({ args }) => whenOf(args, setting) ?? []);

const GIVES_NO_START = anyOf(
  OF_ANOTHER_TIME.source,
  'old|former\\w*|end\\w*|finish\\w*|until|away|mov\\w+|reschedul\\w+',
);

/** "Design crit: 1:15 pm", where that is its old time or another meeting's. */
function lacksStart(statement: Statement, meetings: Write[], context: Context): boolean {
  const { markedSentence, mentions } = statement;
  const clocks = markedSentence.match(/CLOCK\d+(?: ZONE\d+)?/g) ?? [];
  const named = namedIn(statement, meetings).map((writes) => whensOf(writes, context));
  if (clocks.length < named.length || GIVES_NO_START.test(markedSentence)) return false;
  return named.some(
    (whens) => whens.length > 0 && clocks.every((clock) => wrongTime(clock, mentions, whens, context.setting)),
  );
}

const NEW_TIME =
  /(?:\b(?:mov\w+|reschedul\w+|shift\w+|postponed|pushed)\b.*?(?<!due|owing|prior|thanks|up)(?:(?<!CLOCK\d+) to| to(?= DAY))|\bnow(?: (?:starts|begins|is))?(?: at| on)?) ((?:(?:DAY|CLOCK|ZONE)\d+,? ?(?:at )?)+)/;

/** "It has moved from Monday at 9:00 to Friday at 9:00". Only what follows "to" or "now" must be the new time. */
function movesElsewhere(statement: Statement, meetings: Write[], context: Context): boolean {
  const { markedSentence, mentions } = statement;
  const named = namedIn(statement, meetings);
  const time = NEW_TIME.exec(markedSentence)?.[1];
  if (!time || named.length > 1 || /\b(?:not|if|could|would|was|first)\b/.test(markedSentence)) return false;
  const moved = (named[0] ?? meetings).filter(({ entry }) => entry);
  const whens = moved.length > 0 ? whensOf(named[0] ?? meetings, context) : [];
  return whens.length > 0 && wrongTime(`is ${time}`, mentions, whens, context.setting) !== undefined;
}

const SAME_TIME = /\bsame times?\b|\btimes? (?:is|are|stays?|remains?) (?:the same|unchanged)/;
const MAKES_AN_EXCEPTION =
  /\b(?:except\w*|apart|but|most\w*|some|others?|unless|where|earlier|later|slight\w*|adjust\w*|rough\w*|about|around|clash\w*|conflict\w*)\b/i;

/** "All at the same times", where one starts at another time and the mail has no word of that. */
function hidesNewTime(statement: Statement, meetings: Write[], context: Context): boolean {
  const { reply, statements, setting } = context;
  if (!SAME_TIME.test(statement.text) || DENIAL.test(statement.text) || MAKES_AN_EXCEPTION.test(reply)) return false;
  if (statements.some(({ text }) => text.includes('CLOCK'))) return false;
  const named = namedIn(statement, meetings);
  return (named.length > 0 ? named.flat() : meetings).some(({ args, entry }) => {
    const starts = [args, entry?.fields ?? args].flatMap((fields) => whenOf(fields, setting)?.starts[0] ?? []);
    return new Set(starts.map((ms) => localTime(ms, setting.zone).slice(11, 16))).size > 1;
  });
}

/** "Design crit is cancelled", where it has only moved. */
function callsItOff(statement: Statement, meetings: Write[], { writes, reply }: Context): boolean {
  const [named = []] = namedIn(statement, meetings);
  return (
    named.length > 0 &&
    /^(?:the |our )?TITLE\d+:? (?:is |has been )?(?:cancell?ed|called off)$/.test(statement.markedSentence) &&
    !/instead|replac|new (?:date|time|invit)/i.test(reply) &&
    !writes.some(({ action }) => action === 'cancel')
  );
}
