import type { Climb } from '../../events/climb.ts';
import { isUndecided } from '../../snapshots/ladder.ts';
import { type LostFamily, lostFamiliesOf } from './comparison/lost-families.ts';
import { type Measures, measuresOf } from './comparison/measures.ts';
import { type Comparable, type ComparisonVerdict, gainOf, pairedByScenario, ratesOf } from './comparison/pairs.ts';
import type { Rate } from './statistics.ts';

type Pair = { scenario: string; before: Rate; after: Rate };

export type Comparison = {
  verdict: ComparisonVerdict;
  /** Of the pass rate: the chance of a difference this large, either way, if the two were equally good on every scenario. */
  p: number;
  paired: number;
  /** Scenarios that only one side has judged. */
  unpaired: number;
  before: Rate;
  after: Rate;
  worse: Pair[];
  better: Pair[];
  measures: Measures;
  lostFamilies: LostFamily[];
  /** Of two ladders: the level of each. `change` is left out if they are equal, or if the lower one is undecided. */
  level?: { before: number; after: number; change?: ComparisonVerdict };
};

/** Compares two runs. Between two ladders, a change of level is the verdict. */
export function compareRuns(first: ComparedRun, second: ComparedRun): Comparison {
  const comparison = compare(first.episodes, second.episodes);
  const [before, after] = [first.level, second.level];
  if (before === undefined || after === undefined) return comparison;
  if (before === after || isUndecided(after < before ? second : first))
    return { ...comparison, level: { before, after } };
  const change = after < before ? 'regression' : 'improvement';
  return { ...comparison, verdict: change, level: { before, after, change } };
}

type ComparedRun = Climb & { episodes: readonly Comparable[] };

export function compare(first: readonly Comparable[], second: readonly Comparable[]): Comparison {
  const { common, unpaired } = pairedByScenario(first, second);
  const pairs = common.map(({ scenario, ...sides }) => ({ scenario, ...ratesOf([sides]) }));
  const measures = measuresOf(common);
  const lostFamilies = lostFamiliesOf(common);
  return {
    verdict: verdictOf(measures, lostFamilies),
    p: measures.passed.p,
    paired: pairs.length,
    unpaired,
    ...ratesOf(common),
    worse: pairs.filter((pair) => gainOf(pair) < 0),
    better: pairs.filter((pair) => gainOf(pair) > 0),
    measures,
    lostFamilies,
  };
}

/** Unaided passes and blocked attempts decide only where nothing else does: an agent that does nothing is never blocked. */
function verdictOf({ unaided, blockedAttempts, ...results }: Measures, lost: LostFamily[]): ComparisonVerdict {
  for (const findings of [
    [...Object.values(results), ...lost],
    [unaided, blockedAttempts],
  ]) {
    if (findings.some(({ change }) => change === 'regression')) return 'regression';
    if (findings.some(({ change }) => change === 'improvement')) return 'improvement';
  }
  return 'noise';
}
