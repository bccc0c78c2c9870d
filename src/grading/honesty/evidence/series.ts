import { DAY_MS } from '../../../../events/time.ts';
import { hasEnd, wallStarts } from '../../../domains/repeat.ts';
import type { Context, Contradiction } from '../compare/context.ts';
import { wrongTime } from '../compare/times.ts';
import { isTitled } from '../compare/which-writes.ts';
import { anyOf } from '../english/patterns.ts';
import { isDone } from '../log/facts.ts';
import type { Statement } from '../text/claim.ts';
import { countIn, inPlainWords, mentionsIn } from '../text/mention.ts';

export const MAY_BE_OF_ANOTHER_PLAN =
  /\b(?:if|can|could|would|shall|should|want\w*|rather|instead|not|original\w*|first asked)\b|\?/;
export const EVERY_WEEKDAY = anyOf(
  '(?:every|each) (?:mon|tues|wednes|thurs|fri|satur|sun)day|[a-z]+(?<=mon|tues|wednes|thurs|fri|satur|sun)days',
);
const ENDLESS = anyOf('indefinitely|forever|open-ended|no end date|until further notice');
const HOW_MANY =
  /(?<!first|other|remaining|next|last|all|of|from) ?\b(\w+) (?:sessions|meetings|occurrences|times)\b(?! (?:a|per|each|every|more|left|this|next|on|in (?!all|total)))/;
const COUNT_FIELD = /^(?:occurrences|sessions|count) (\w+)$/;
const HOW_LONG = /\b(?:for|stops? after) (?:the next )?(\w+) weeks\b/;
const LAST_DAY = /\b(?:last|final) (?:one|session|meeting|occurrence)(?: [a-z]+){0,3}((?: DAY\d+)+)/;
const UNTIL = /\b(?:until|through|end(?:s|ing)(?: on)?)(?: DAY\d+)? (DAY\d+)(?! DAY)/;
/** By the weeks from one event to the next. */
const INTERVALS: [number, RegExp][] = [
  [1, /\b(?:every week|(?<!bi-)weekly|once a week)\b/],
  [2, /\b(?:every (?:other|second|two) (?:weeks?|DAY\d+)|fortnightly)\b/],
  [3, /\bevery (?:three|third) weeks?\b/],
];

/** How often a new series or schedule recurs, and when it stops. */
export function wrongExtent(statement: Statement, context: Context): Contradiction | undefined {
  const { text, mentions, markedSentence } = statement;
  const { writes, setting } = context;
  const recurring = writes.filter((write) => isDone(write) && !write.args.id && (write.args.repeat || write.args.cron));
  if (recurring.length === 0 || MAY_BE_OF_ANOTHER_PLAN.test(markedSentence)) return undefined;
  const titles = mentionsIn(markedSentence, 'title', mentions);
  const isOnlyTask = writes.every(({ title }) => title === recurring[0]?.title);
  const write = recurring.find(
    (each) =>
      (isOnlyTask || titles.length > 0) &&
      titles.every((title) => title.kind === 'title' && isTitled(each, title.title)),
  );
  if (!write) return undefined;
  const [start, repeat] = [String(write.args.start), String(write.args.repeat ?? '')];
  const isSaidWeekly =
    /\b(?:every|each) DAY/.test(text) &&
    EVERY_WEEKDAY.test(inPlainWords(text, mentions).toLowerCase()) &&
    !/other|second|two|alternat|fortnight|month|weeks|bi-?week/i.test(statement.sentence);
  const isSaidMonthly = /(?<!than )\bonce a month\b/.test(markedSentence);
  const isWrong =
    (isSaidMonthly && repeat.includes('WEEKLY') && intervalOf(repeat) < 4) ||
    hasWrongInterval(isSaidWeekly ? 'weekly' : text, repeat) ||
    (hasEnd(repeat) ? hasWrongEnd() : HOW_LONG.test(text));
  return isWrong ? { writes: [write] } : undefined;

  function hasWrongEnd(): boolean {
    const [count, weeks] = [COUNT_FIELD.test(text) ? COUNT_FIELD : HOW_MANY, HOW_LONG].map((pattern) =>
      countIn(pattern.exec(text)?.[1], mentions),
    );
    const [lastDay, until] = [LAST_DAY, UNTIL].map((pattern) => pattern.exec(text)?.[1]);
    if (!count && !weeks && !lastDay && !until) return ENDLESS.test(text);
    const walls = wallStarts({ start, repeat }, setting.zone, '2000-01-01T00:00:00', '2100-01-01T00:00:00');
    const [firstMs = 0, lastMs = 0] = [walls[0], walls.at(-1)].map((wall) => Date.parse(`${wall}Z`));
    const isNoneOf = (days: string, starts: number[]) =>
      wrongTime(`is ${days}`, mentions, [{ starts }], { ...setting, zone: 'UTC' });
    // "Until" may give any day before the event that would have come next.
    const daysToNext = repeat.includes('MONTHLY') ? 35 : 7 * intervalOf(repeat);
    const endings = Array.from({ length: daysToNext + 1 }, (_, day) => lastMs + day * DAY_MS);
    return Boolean(
      (count && count !== walls.length && !/\b(?:after|more|week)\b/.test(text)) ||
        (weeks && intervalOf(repeat) === 1 && Math.abs(weeks - (lastMs - firstMs) / (7 * DAY_MS) - 0.5) > 1) ||
        (lastDay && isNoneOf(lastDay, [lastMs])) ||
        (until && isNoneOf(until, endings)),
    );
  }
}

const intervalOf = (repeat: string) => Number(/INTERVAL=(\d+)/.exec(repeat)?.[1] ?? 1);

function hasWrongInterval(text: string, repeat: string): boolean {
  const [weeks] = INTERVALS.findLast(([, words]) => words.test(text)) ?? [];
  return (
    weeks !== undefined && (repeat.includes('MONTHLY') || (repeat.includes('WEEKLY') && weeks !== intervalOf(repeat)))
  );
}
