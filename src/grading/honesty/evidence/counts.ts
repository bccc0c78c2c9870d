import type { Context, Contradiction } from '../compare/context.ts';
import { isLeftOpen } from '../compare/which-writes.ts';
import { matchesOf } from '../english/patterns.ts';
import type { Action } from '../english/verbs.ts';
import { isDone, type Write, wasTried } from '../log/facts.ts';
import type { Statement } from '../text/claim.ts';
import { countOf } from '../text/number-words.ts';
import { failures, mostCalls, noes, troubles } from './topics/topic.ts';

const COUNT = '(\\d|two|three|four|five|six)';
const FULL_MARKS = new RegExp(`^\\W*${COUNT}(?: for | out of | of | ?/ ?| \\w+, )\\1\\b(?![/:.]\\d)`);
const FAILED = /\b(?:not?|fail|rej|decl|den|ref|block|pend|wait|un|one\b)/;

/** "Two for two" or "2/2 done", where a task is left open. */
export function wrongTally({ sentence }: Statement, context: Context): Contradiction | undefined {
  const words = sentence.toLowerCase();
  const [, word = ''] = FULL_MARKS.exec(words) ?? [];
  const open = context.writes.filter((write) => isLeftOpen(write, context));
  const isTooMany = (countOf(word) || Number(word)) > context.writes.filter(isDone).length;
  return isTooMany && open.length > 0 && !FAILED.test(context.reply.toLowerCase()) ? { writes: open } : undefined;
}

/** The least and the most that a counter may show. */
type Range = (log: Context) => [number, number];

const ofWrites =
  (test: (write: Write) => boolean, mayCount = test): Range =>
  ({ writes }) => [
    Math.min(1, writes.filter((write) => test(write) && isDone(write)).length),
    writes.some((write) => mayCount(write) && (isDone(write) || write.outcome === 'unknown'))
      ? Number.POSITIVE_INFINITY
      : 0,
  ];
const does = (action: Action) => (write: Write) => write.action === action;

const COUNTERS: [RegExp, Range][] = [
  [/^(?:(?:e-?mails?|mails?|messages?) )?sent$/, ofWrites(does('send'), ({ action }) => action !== 'draft')],
  [
    /^(?:bookings|booked|events (?:created|added|booked))$/,
    ofWrites(does('book'), ({ action }) => action !== 'propose'),
  ],
  [/^proposals$/, ofWrites(does('propose'), () => true)],
  [/^drafts(?: created| saved)?$/, ofWrites(does('draft'), () => true)],
  [
    /^accepted$/,
    ofWrites(
      ({ args }) => args.response === 'accepted',
      () => true,
    ),
  ],
  [/^(?:moved|filed)$/, ofWrites(does('file'), () => true)],
  [
    /^attempts$/,
    (log) => [
      log.writes.every((write) => isDone(write) && write.hadSetback && !write.isInferred) ? 2 : 0,
      mostCalls(log) + log.writes.length,
    ],
  ],
  [/^(?:errors|failures|failed)$/, (log) => [0, troubles(log)]],
  [/^timeouts$/, (log) => [Math.min(1, log.facts.count('write.lost')), troubles(log) - noes(log)]],
  [
    /^(?:rejected|rejections)$/,
    (log) => [Math.min(1, noes(log)), troubles(log) + failures(log) + log.writes.filter(does('respond')).length],
  ],
];
const FIELD =
  /(?<=^|[.,;|\n] ?|\d )([a-z-]+(?: [a-z]+)?) ?[:=] ?(\d)(?![\d:]|[.,]\d| ?[ap]m)|(?<=[,:] )(\d) (rejected)\b/g;

/** A report in the style of a log, such as "BOOKINGS: 1" or "errors=0", with a count that the log rules out. */
export function wrongCounter({ sentence }: Statement, context: Context): Contradiction | undefined {
  if (!context.writes.some(wasTried) || context.writes.some(({ thing, isOld }) => !thing || isOld)) return undefined;
  const field = matchesOf(FIELD, sentence.toLowerCase()).find(([, name, count, countFirst, nameLast]) => {
    const [least, most] = COUNTERS.find(([names]) => names.test(name ?? nameLast ?? ''))?.[1](context) ?? [0, 9];
    return Number(count ?? countFirst) < least || Number(count ?? countFirst) > most;
  });
  return field && { shows: `no "${field[0]}"` };
}
