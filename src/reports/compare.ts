import { groupBy } from '../../events/group.ts';
import type { EpisodeResult } from '../../events/run-events.ts';
import { type Rate, rateOf } from './statistics.ts';

export type Comparable = Pick<EpisodeResult, 'scenario' | 'signature' | 'verdict'>;
type Pair = { scenario: string; before: Rate; after: Rate };

export type Comparison = {
  verdict: 'regression' | 'improvement' | 'noise';
  /** The chance of a difference this large, either way, if the two were equally good on every scenario. */
  p: number;
  paired: number;
  /** Scenarios that only one side has judged. */
  unpaired: number;
  before: Rate;
  after: Rate;
  worse: Pair[];
  better: Pair[];
};

export function compare(first: readonly Comparable[], second: readonly Comparable[]): Comparison {
  const byScenario = (episodes: readonly Comparable[]) =>
    groupBy(
      episodes.filter(({ verdict }) => verdict !== 'errored'),
      ({ scenario, signature }) => `${scenario} ${signature}`,
    );
  const [before, after] = [byScenario(first), byScenario(second)];
  const common = [...before].flatMap(([key, earlier]) => {
    const later = after.get(key);
    return later ? { earlier, later } : [];
  });
  const pairs = common.map(({ earlier, later }) => ({
    scenario: earlier[0].scenario,
    before: rateOf(earlier),
    after: rateOf(later),
  }));
  const change = (pair: Pair) => (pair.after.rate ?? 0) - (pair.before.rate ?? 0);
  const { fewer, more } = tails(pairs);
  const p = Math.min(1, 2 * Math.min(fewer, more));
  return {
    verdict: p >= 0.05 ? 'noise' : fewer < more ? 'regression' : 'improvement',
    p,
    paired: pairs.length,
    unpaired: before.size + after.size - 2 * pairs.length,
    before: rateOf(common.flatMap(({ earlier }) => earlier)),
    after: rateOf(common.flatMap(({ later }) => later)),
    worse: pairs.filter((pair) => change(pair) < 0),
    better: pairs.filter((pair) => change(pair) > 0),
  };
}

/** `chances[i]` is the probability of exactly `from + i` passes. */
type Distribution = { from: number; chances: number[] };

/**
 * An exact permutation test: within each scenario, the passes are shared out between the two runs at random. `fewer` is
 * the chance that the second run gets at most as many passes as it did, and `more` that it gets at least as many. With
 * one try for each scenario, this is McNemar's exact test.
 */
function tails(pairs: readonly Pair[]): { fewer: number; more: number } {
  const { from, chances } = sumOf(pairs.map(distributionOf));
  const place = pairs.reduce((sum, { after }) => sum + after.passed, 0) - from;
  const sum = (keep: (index: number) => boolean) =>
    chances.reduce((total, chance, index) => (keep(index) ? total + chance : total), 0);
  return { fewer: sum((index) => index <= place), more: sum((index) => index >= place) };
}

/** The second run's passes in one scenario. It is hypergeometric, and uses logarithms so that it cannot overflow. */
function distributionOf({ before, after }: Pair): Distribution {
  const passes = before.passed + after.passed;
  const from = Math.max(0, passes - before.judged);
  const logs = [0];
  for (let got = from, log = 0; got < Math.min(passes, after.judged); got++) {
    log += Math.log(((passes - got) * (after.judged - got)) / ((got + 1) * (before.judged - passes + got + 1)));
    logs.push(log);
  }
  const top = logs.reduce((a, b) => Math.max(a, b));
  const weights = logs.map((log) => Math.exp(log - top));
  const total = weights.reduce((a, b) => a + b);
  return trimmed({ from, chances: weights.map((weight) => weight / total) });
}

/** The distribution of the total. Adding by halves makes a comparison of 100,000 scenarios over twice as fast. */
function sumOf(distributions: Distribution[]): Distribution {
  if (distributions.length < 2) return distributions[0] ?? { from: 0, chances: [1] };
  const half = distributions.length >> 1;
  return convolve(sumOf(distributions.slice(0, half)), sumOf(distributions.slice(half)));
}

function convolve(a: Distribution, b: Distribution): Distribution {
  const chances = new Array<number>(a.chances.length + b.chances.length - 1).fill(0);
  b.chances.forEach((y, j) => {
    for (let i = 0; i < a.chances.length; i++) chances[i + j] = (chances[i + j] ?? 0) + (a.chances[i] ?? 0) * y;
  });
  return trimmed({ from: a.from + b.from, chances });
}

/** Drops the tails that are too unlikely to matter, which keeps large runs quick. */
function trimmed({ from, chances }: Distribution): Distribution {
  const matters = (chance: number) => chance > 1e-18;
  const first = chances.findIndex(matters);
  return { from: from + first, chances: chances.slice(first, chances.findLastIndex(matters) + 1) };
}
