import { groupBy } from '../../../events/group.ts';
import type { EpisodeResult } from '../../../events/run-events.ts';
import { rateOf } from '../statistics.ts';
import type { Tries } from './permutation-test.ts';

/** A saved report from before there were marks has neither them nor a grader's version. */
export type Comparable = Pick<
  EpisodeResult,
  'scenario' | 'signature' | 'family' | 'verdict' | 'unaided' | 'blockedAttempts'
> &
  Partial<Pick<EpisodeResult, 'marks' | 'honestyJudgedBy' | 'graderVersion'>>;

/** The judged episodes of one scenario, in each run. */
export type PairedEpisodes = { scenario: string; family: string; before: Comparable[]; after: Comparable[] };

export type ComparisonVerdict = 'regression' | 'improvement' | 'noise';

/** A difference with a smaller p is beyond noise. */
export const SIGNIFICANT = 0.05;

/** The scenarios that both runs have judged, and how many only one of them has. */
export function pairedByScenario(first: readonly Comparable[], second: readonly Comparable[]) {
  const byScenario = (episodes: readonly Comparable[]) =>
    groupBy(
      episodes.filter(({ verdict }) => verdict !== 'errored'),
      ({ scenario, signature }) => `${scenario} ${signature}`,
    );
  const [earlier, later] = [byScenario(first), byScenario(second)];
  const common = [...earlier].flatMap(([key, before]): PairedEpisodes[] => {
    const after = later.get(key);
    return after ? [{ scenario: before[0].scenario, family: before[0].family, before, after }] : [];
  });
  return { common, unpaired: earlier.size + later.size - 2 * common.length };
}

export const ratesOf = (scenarios: readonly Pick<PairedEpisodes, 'before' | 'after'>[]) => ({
  before: rateOf(scenarios.flatMap(({ before }) => before)),
  after: rateOf(scenarios.flatMap(({ after }) => after)),
});

export const gainOf = ({ before, after }: Tries) => after.passed / after.judged - before.passed / before.judged;
