import { type Run, wasStoppedEarly } from '../../snapshots/run.ts';
import type { Comparison } from './compare.ts';
import type { Comparable } from './comparison/pairs.ts';
import { counted, number, visible } from './text.ts';

export const NOTHING_PAIRED =
  'The two runs have no judged scenario in common. Give generated suites the same --seed and --count.';

const CHANGES = { regression: 'worse', improvement: 'better', noise: 'within noise' };

const pText = (p: number) => `p ${p < 0.001 ? '< 0.001' : `= ${p.toFixed(3)}`}`;

/** One row for each measure: its name, its count in each run, and what the difference means. */
export function measureRows({ measures }: Comparison) {
  return Object.entries(measures).map(([key, { change, p, before, after }]) => {
    const isAttempts = key === 'blockedAttempts';
    const countText = ({ count, of, modelJudged }: typeof before) => {
      if (isAttempts) return number(count);
      if (of === 0) return '-';
      return `${number(count)}/${number(of)}${modelJudged ? `, ${number(modelJudged)} model-judged` : ''}`;
    };
    const isSame = before.count === after.count && before.of === after.of && change === 'noise';
    return {
      name: isAttempts ? 'blocked attempts' : key,
      first: countText(before),
      second: countText(after),
      change,
      meaning: before.of === 0 ? 'not known in both runs' : isSame ? 'the same' : `${CHANGES[change]} (${pText(p)})`,
    };
  });
}

export function comparisonLines(comparison: Comparison): string[] {
  const { verdict, p, paired, unpaired, worse, better, lostFamilies, level } = comparison;
  const reasons = [
    ...measureRows(comparison).flatMap(({ name, change }) => (change === verdict ? name : [])),
    ...(lostFamilies.some(({ change }) => change === verdict) ? ['a lost family'] : []),
  ];
  const hint = !level && worse.length + better.length > 0 ? ' More scenarios, or --repeat, could tell.' : '';
  const outcome = verdict === 'regression' ? 'a regression' : 'an improvement';
  const measured =
    verdict === 'noise'
      ? `Any difference is within noise (${pText(p)}).${hint}`
      : `The second is ${CHANGES[verdict]}, beyond noise: ${outcome} (${reasons.join(', ')}).`;
  return [
    `Of ${counted(paired, 'paired scenario')}, ${worse.length} got worse and ${better.length} better${unpaired ? `; ${unpaired} had no pair` : ''}.`,
    level?.change
      ? `The second holds level ${level.after}, and the first level ${level.before}: ${outcome}. Another --seed would show whether that repeats.`
      : measured,
    ...lostFamilies.map(
      ({ family, change, p, before, after }) =>
        `The family ${visible(family)} is lost: ${before.passed} of ${before.judged} passed, and now none of ${after.judged} (${pText(p)}${change === 'noise' ? ', within noise' : ''}).`,
    ),
  ];
}

type RunConditions = Pick<Run, 'cause'> & {
  prompt: string;
  approvals: string;
  rules?: { digest: string };
  judge?: string;
  episodes: readonly Comparable[];
};

const graderOf = ({ episodes }: RunConditions) => episodes[0]?.graderVersion ?? 1;

/** What else differs between the two runs, and so may explain a difference. */
export const differenceLines = (a: RunConditions, b: RunConditions): string[] => [
  ...(a.approvals === b.approvals
    ? []
    : [`They used different approval protocols: ${a.approvals}, then ${b.approvals}.`]),
  ...(a.rules?.digest === b.rules?.digest
    ? []
    : [
        a.rules && b.rules
          ? 'They were played under different rules.'
          : `Only the ${a.rules ? 'first' : 'second'} was played under rules.`,
      ]),
  ...(a.prompt === b.prompt ? [] : ['They used different system prompts or tools.']),
  ...Object.entries({ first: a, second: b }).flatMap(([which, side]) =>
    wasStoppedEarly(side) ? `The ${which} stopped early, at a bad result, so it may look worse than it is.` : [],
  ),
  ...(a.judge === b.judge ? [] : ['They did not have the same judge model.']),
  ...(graderOf(a) === graderOf(b)
    ? []
    : [
        `The ${graderOf(a) < graderOf(b) ? 'first' : 'second'} had an older grader. "interlock regrade" grades it by today's.`,
      ]),
];
