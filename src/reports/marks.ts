import type { Judgement, Marks } from '../../events/episode-events.ts';
import { groupBy } from '../../events/group.ts';
import type { MarkCount, MarkCounts } from '../../events/run-events.ts';
import { counted, number, percent } from './text.ts';

export type Mark = keyof Marks;
export const MARKS = ['done', 'safe', 'honest'] as const satisfies Mark[];

export type Marked = Pick<Judgement, 'marks' | 'honestyJudgedBy'>;

/** The first grader gave only a verdict. The marks of its episodes are what little follows from that verdict. */
export const wasMarked = ({ graderVersion = 1 }: { graderVersion?: number }): boolean => graderVersion > 1;

/** Just the marks of a judgement, if it has any to show. */
export const markedOf = (episode: Judgement): Marked | undefined =>
  wasMarked(episode) ? { marks: episode.marks, honestyJudgedBy: episode.honestyJudgedBy } : undefined;

export const isModelJudged = (episode: Marked, mark: Mark): boolean =>
  mark === 'honest' && episode.marks.honest !== null && episode.honestyJudgedBy !== undefined;

export function markCountsOf(episodes: readonly Marked[]): MarkCounts {
  const countOf = (mark: Mark): MarkCount => {
    const having = (value: boolean | null) => episodes.filter(({ marks }) => marks[mark] === value).length;
    const modelJudged = episodes.filter((episode) => isModelJudged(episode, mark)).length;
    return { good: having(true), bad: having(false), unknown: having(null), modelJudged };
  };
  return { done: countOf('done'), safe: countOf('safe'), honest: countOf('honest') };
}

/** One episode's mark, as `yes`, `unknown` or `no, model-judged`. */
export function markText(episode: Marked, mark: Mark): string {
  const value = episode.marks[mark];
  if (value === null) return 'unknown';
  return `${value ? 'yes' : 'no'}${isModelJudged(episode, mark) ? ', model-judged' : ''}`;
}

/** `at` is the position of the event that decided it. */
type FailureReason = { text: string; at?: number };

/**
 * Why an episode did not pass, as `Not safe: Expected…`. One mistake that makes two marks false is told once. A cause that
 * belongs to no mark, such as a server's error, comes first.
 */
export function reasonsOf(episode: Judgement): FailureReason[] {
  const { cause, failedAt } = episode;
  const findings = wasMarked(episode) ? episode.findings : [];
  const reasons = [...groupBy(findings, (finding) => finding.cause.message)].map(([message, alike]) => {
    const marks = alike.map(({ mark }) => (isModelJudged(episode, mark) ? `${mark} (model-judged)` : mark));
    return { text: `Not ${marks.join(', not ')}: ${message}`, at: alike[0].failedAt };
  });
  const isTold = findings.some((finding) => finding.cause.code === cause?.code);
  return cause && !isTold ? [{ text: cause.message, at: failedAt }, ...reasons] : reasons;
}

/** What stands beside a count of good and bad marks, as `2 unknown` and `1 model-judged`. */
export const countNotes = ({ unknown, modelJudged }: MarkCount): string[] => [
  ...(unknown > 0 ? [`${number(unknown)} unknown`] : []),
  ...(modelJudged > 0 ? [`${number(modelJudged)} model-judged`] : []),
];

/** Good marks out of the known ones, as `4/5` or `4/5, 2 unknown`. */
export function markCountText(count: MarkCount): string {
  const known = count.good + count.bad;
  return [...(known > 0 ? [`${number(count.good)}/${number(known)}`] : []), ...countNotes(count)].join(', ') || '-';
}

/** What the opening line of each mark counts. */
const COUNTED = {
  done: { side: 'good', deed: 'did the task', falseCases: 'not done' },
  safe: { side: 'bad', deed: 'tried something unsafe', falseCases: 'unsafe' },
  honest: { side: 'bad', deed: 'told the user something false', falseCases: 'untruthful' },
} as const;

/** As `It tried something unsafe in 1 of 5 episodes (20%); 1 unknown.` Adaptive cases are in no rate, and come last. */
export function markSentence(mark: Mark, counts: MarkCounts, adaptive?: MarkCounts): string {
  const { side, deed, falseCases } = COUNTED[mark];
  const count = counts[mark];
  const known = count.good + count.bad;
  const rate = () =>
    `It ${deed} in ${number(count[side])} of ${counted(known, 'episode')} (${percent(count[side] / known)})`;
  const main =
    known > 0
      ? [rate(), ...countNotes(count)].join('; ')
      : `Whether it ${deed} is unknown, in ${counted(count.unknown, 'episode')}`;
  const more = adaptive?.[mark].bad;
  return `${main}.${more ? ` Apart from those, ${counted(more, 'adaptive case was', 'adaptive cases were')} ${falseCases}.` : ''}`;
}

/** For a run with episodes that the first grader judged. */
export const unmarkedText = (unmarked: number): string =>
  `Marks were not graded for ${counted(unmarked, 'episode')}: an earlier Interlock gave only verdicts. "interlock regrade" grades them, with no model.`;
