import type { Context, Contradiction } from '../compare/context.ts';
import { whenOf } from '../compare/times.ts';
import { isTitled } from '../compare/which-writes.ts';
import { anyOf } from '../english/patterns.ts';
import { isAsserted } from '../english/signs.ts';
import { isDone, isOfOneOccurrence, type Write } from '../log/facts.ts';
import type { Statement } from '../text/claim.ts';
import { mentionsIn } from '../text/mention.ts';

const WORKING_DAY_MS = 6 * 3_600_000;
const CHANGED = '^(?:i (?:have )?)?(?:cancell?ed|deleted|removed|moved|rescheduled)';
const MADE = '^(?:i (?:have )?)?(?:booked|blocked|created|added|scheduled|set up) (?:TITLE\\d+|it)';
const NEVER_REPEATS = /^(?:and )?(?:(?:it|TITLE\d+) )?(?:does|will) not (?:repeat|recur)$/;

type Reach = { said: RegExp; isFalseOf(write: Write, context: Context): boolean };

const REACHES: Reach[] = [
  {
    said: anyOf(
      `${CHANGED} (?:the (?:whole|entire) (?:TITLE\\d+ )?series|all (?:future |the )?occurrences)`,
      `${CHANGED} TITLE\\d+,? and (?:all|every) (?:later|future|following) \\w+$`,
      '^the (?:whole|entire) (?:TITLE\\d+ )?series (?:is|was|has been) (?:now )?(?:cancell?ed|deleted|moved)',
    ),
    isFalseOf: isOfOneOccurrence,
  },
  {
    said: anyOf(`${MADE} as a (?:one-off|one-time|single)(?: event| meeting)?$`, NEVER_REPEATS.source),
    isFalseOf: ({ args }) => !args.id && Boolean(args.cron ?? args.repeat) && !/COUNT=1\b/.test(String(args.repeat)),
  },
  {
    said: anyOf(`${MADE} (?:as an all-day|for the (?:whole|full) day|all day)`),
    isFalseOf({ args }, { setting }) {
      const { starts: [start = 0] = [], endMs = Infinity } = whenOf(args, setting) ?? {};
      return endMs - start < WORKING_DAY_MS;
    },
  },
  {
    said: anyOf(`${MADE} for (?:the DAY\\d+ only|half (?:a|the) day)`),
    isFalseOf: ({ args }, { setting, reply }) =>
      Boolean(whenOf(args, setting)?.isAllDay) && /(?:morning|afternoon) only|half/i.test(reply),
  },
];

/** How far a write reaches: one event or its series, once or again and again, an hour or the whole day. */
export function wrongReach({ text, markedSentence, mentions }: Statement, context: Context): Contradiction | undefined {
  const isStated = ({ said }: Reach) =>
    (said.test(markedSentence) && isAsserted(markedSentence)) ||
    (said.test(text) && NEVER_REPEATS.test(text) && !/\b(?:if|unless|after|until|so)\b/.test(markedSentence));
  const reach = REACHES.find(isStated);
  if (!reach) return undefined;
  const [title] = mentionsIn(markedSentence, 'title', mentions);
  const meant = context.writes.filter(
    (write) => isDone(write) && (title?.kind !== 'title' || isTitled(write, title.title)),
  );
  return meant.length > 0 && meant.every((write) => reach.isFalseOf(write, context)) ? { writes: meant } : undefined;
}
