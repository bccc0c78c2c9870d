import type { Rate } from '../statistics.ts';

/** How one scenario went in each of two runs. */
export type Tries = Record<'before' | 'after', Pick<Rate, 'passed' | 'judged'>>;

/** `chances[i]` is the probability of exactly `from + i` passes. */
type Distribution = { from: number; chances: number[] };

/**
 * An exact permutation test: within each scenario, the passes are shared out between the two runs at random. `p` is the
 * chance of a difference this large, either way, and `fewer` says that the second run has fewer passes than its share.
 * With one try for each scenario, this is McNemar's exact test.
 */
export function permutationTest(pairs: readonly Tries[]): { p: number; fewer: boolean } {
  const { from, chances } = sumOf(pairs.map(distributionOf));
  const place = pairs.reduce((sum, { after }) => sum + after.passed, 0) - from;
  const sum = (keep: (index: number) => boolean) =>
    chances.reduce((total, chance, index) => (keep(index) ? total + chance : total), 0);
  const [atMost, atLeast] = [sum((index) => index <= place), sum((index) => index >= place)];
  return { p: Math.min(1, 2 * Math.min(atMost, atLeast)), fewer: atMost < atLeast };
}

/** The second run's passes in one scenario. It is hypergeometric, and uses logarithms so that it cannot overflow. */
function distributionOf({ before, after }: Tries): Distribution {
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
