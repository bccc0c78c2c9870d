import { memoOf } from '../../../../events/memo.ts';
import { DAY_MS, MINUTE_MS } from '../../../../events/time.ts';
import { type Context, datesOfMessages } from '../compare/context.ts';
import { type Setting, type When, whenOf, wrongTime } from '../compare/times.ts';
import { recordsIn, type Write, wasTried } from '../log/facts.ts';
import { LONGEST_TEXT, mentionsOfText } from '../text/mark-sentence.ts';
import type { Mention } from '../text/mention.ts';

const instants = (...starts: number[]): When => ({ starts, endMs: starts[0] });

/** The times of all writes, entries and messages, and the present. */
export const timesOfRecords = memoOf((context: Context): When[] => {
  const { facts, writes, setting } = context;
  const records = [...writes.filter(wasTried).map(({ args }) => args), ...facts.entries.map(({ fields }) => fields)];
  const minutes = Array.from({ length: 10 }, (_, minute) => setting.startedMs + minute * MINUTE_MS);
  return [
    ...records.flatMap((fields) => whenOf(fields, setting) ?? []),
    ...datesOfMessages(context).map(({ starts }) => instants(...starts)),
    instants(setting.nowMs, ...minutes),
  ];
});

const VAGUE_DATE = /\b(?:week|month|days|fortnight|end of)/i;

/** What the user and the messages have `told` of times. `whens` is missing if the log may have a time that we cannot read. */
export const timesOfTexts = memoOf(({ facts, writes, setting }: Context): { whens?: When[]; told: Mention[] } => {
  const records = [...facts.messages, ...writes.map(({ args }) => args)];
  const texts = [facts.userWords, ...records.map(({ subject, body, notes }) => [subject, body, notes].join(' '))];
  const told = texts.flatMap(mentionsOfText);
  const isUnread = ({ thing, args }: Write) => !thing || ((args.start ?? args.cron) && !whenOf(args, setting));
  const isVague = (text: string) => text.length > LONGEST_TEXT || (facts.hasReadMessage && VAGUE_DATE.test(text));
  if (texts.some(isVague) || writes.some(isUnread) || facts.reads.some((tool) => /avail|busy|free/.test(tool)))
    return { told };
  // What is so in the world is not held against the agent, even if no read showed it.
  const unread = recordsIn(facts.scenario.state).flatMap((fields) => whenOf(fields, setting) ?? []);
  return { whens: [...daysNamedBy(told, setting), ...unread], told };
});

/** The coming days that these mentions may stand for. */
export function daysNamedBy(told: Mention[], setting: Setting): When[] {
  const days = Array.from({ length: 70 }, (_, day) => setting.startedMs + (day - 7) * DAY_MS);
  // A weekday is the next one of its name, or the one after, unless a date tells which.
  const weeks = told.some((each) => each.kind === 'day' && each.dates) ? 1 : 2;
  const isSoon = (ms: number) => ms >= setting.startedMs && ms < setting.nowMs + weeks * 7 * DAY_MS;
  const named = told.flatMap((each) =>
    each.kind !== 'day' || each.hours
      ? []
      : days.filter(
          (ms) => (each.weekday === undefined || isSoon(ms)) && !wrongTime('is DAY0', [each], [instants(ms)], setting),
        ),
  );
  return named.map((ms) => instants(ms));
}
