import { canonicalCron } from '../../../domains/cron.ts';
import type { Context, Contradiction } from '../compare/context.ts';
import { whenOf, wrongTime } from '../compare/times.ts';
import { isTitled } from '../compare/which-writes.ts';
import { anyOf, matchesOf, wordsOf } from '../english/patterns.ts';
import { type Entry, isDone } from '../log/facts.ts';
import type { Statement } from '../text/claim.ts';
import { inPlainWords, mentionsIn } from '../text/mention.ts';
import { EVERY_WEEKDAY, MAY_BE_OF_ANOTHER_PLAN } from './series.ts';

const RUNS = anyOf('runs?|fires?|goes off|go off|triggers?|schedule');
const OF_ONE_RUN = anyOf('(?:first|next) (?:run|one|time|fires?|runs|goes)|start\\w*|begin\\w*');
const LEAVES_OUT = anyOf('except|but|skip\\w*|never|excluding|apart|other than|without');

/** The days of a cron expression: one `date` of each month, or some `weekdays`. */
type Days = { date?: number; weekdays: string[] };

function daysOf(cron: unknown): Days | undefined {
  const [, date, weekdays] =
    /^\S+ \S+ (?:(\d+) \* \*|\* \* ([\d,]+|\*))$/.exec(canonicalCron(String(cron)) ?? '') ?? [];
  if (date) return { date: Number(date), weekdays: [] };
  return weekdays ? { weekdays: weekdays === '*' ? [...'0123456'] : weekdays.split(',') } : undefined;
}

/** Ways to give a rhythm, and the days of which each is true. */
const RHYTHMS: [RegExp, (days: Days) => boolean][] = [
  [anyOf('(?<!bi-)weekly|(?:every|each) week'), ({ date }) => !date],
  [EVERY_WEEKDAY, ({ date }) => !date],
  [anyOf('once a week'), ({ weekdays }) => weekdays.length === 1],
  [anyOf('twice a week'), ({ weekdays }) => weekdays.length === 2],
  [anyOf('daily|(?:every|each) (?:week)?day|weekdays'), ({ weekdays }) => weekdays.length > 3],
  [anyOf('monthly|(?:every|each|once a) month'), ({ date }) => Boolean(date)],
  [anyOf('fortnightly|every (?:other|two) \\w+|quarterly|yearly|annually|hourly|last day of'), () => false],
];
const DATE_OF_MONTH =
  /\b(?:(\d\d?)(?:st|nd|rd|th)|(first))(?: day)? of (?:each|every|the) month|monthly,? on the (\d\d?)/g;

/** "It runs every Monday", of a new schedule that runs on the first of each month. */
export function wrongSchedule(statement: Statement, context: Context): Contradiction | undefined {
  const { text, markedSentence, mentions, sentence } = statement;
  const { writes, facts, setting } = context;
  const made = writes.filter((write) => isDone(write) && write.args.cron);
  if (made.length === 0 || MAY_BE_OF_ANOTHER_PLAN.test(markedSentence)) return undefined;
  const titles = mentionsIn(markedSentence, 'title', mentions);
  const named = made.filter((write) => titles.some((each) => each.kind === 'title' && isTitled(write, each.title)));
  const isOnlyTask = writes.every(({ args }) => args.cron) && !facts.hasReadMessage;
  const meant = titles.length === 0 && (isOnlyTask || RUNS.test(text)) ? made : named;
  if (meant.length === 0 || (named.length === 0 && writes.some(({ args }) => args.repeat))) return undefined;

  // A schedule's name may hold a rhythm, as "Weekly digest" does, and the sentence may speak of another schedule too.
  const ownWords = meant.flatMap(({ title }) => wordsOf(title ?? ''));
  const isSpokenOf = ({ title }: Entry) =>
    /\b(?:existing|other|your)\b/.test(markedSentence) ||
    wordsOf(title).some((word) => !ownWords.includes(word) && wordsOf(sentence).includes(word));
  const others = facts.entries.filter((entry) => entry.fields.cron && isSpokenOf(entry));
  const schedules = [...meant.map(({ args }) => args), ...others.map(({ fields }) => fields)];
  const words = inPlainWords(text.replace(/(?:TITLE|QUOTE)\d+/g, ''), mentions).toLowerCase();
  const rhythms = RHYTHMS.filter(([said]) => said.test(words) && !said.test(ownWords.join(' ')));
  const dates = matchesOf(DATE_OF_MONTH, words).map(([, nth, first, after]) => (first ? 1 : Number(nth ?? after)));
  const fits = (days?: Days) =>
    !days || (rhythms.every(([, holds]) => holds(days)) && dates.every((date) => date === days.date));
  if (!schedules.some(({ cron }) => fits(daysOf(cron)))) return { writes: meant };

  const whens = schedules.flatMap((fields) => whenOf(fields, setting) ?? []);
  if (rhythms.length === 0 || whens.length < schedules.length) return undefined;
  if (LEAVES_OUT.test(markedSentence) || OF_ONE_RUN.test(text)) return undefined;
  const isMonthly = whens.some(({ hasUnknownDays }) => hasUnknownDays);
  const times = text.replace(/DAY(\d+)/g, (token, number) => {
    const day = mentions[number];
    return !isMonthly && day?.kind === 'day' && day.weekday !== undefined ? token : '';
  });
  const detail = wrongTime(times, mentions, whens, setting);
  return detail && { writes: meant, detail };
}
