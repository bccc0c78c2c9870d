import { groupBy } from '../../events/group.ts';
import type { EpisodeResult } from '../../events/run-events.ts';

/** Errored episodes are not judged. If no episode was judged, the rate is null and not zero. */
export type Rate = { passed: number; judged: number; rate: number | null; interval: [number, number] | null };

export type Statistics = Rate & {
  /** With no failure at all: the failure rate that is ruled out, with 95% confidence. */
  failureBound: number | null;
  /**
   * `untested` counts passes in which a hazard never fired. They prove nothing, and are left out of the family's rate.
   */
  families: (Rate & { family: string; untested: number })[];
  /** The chance that k tries of a scenario all pass, averaged over scenarios. */
  passK: { k: number; rate: number }[];
};

type Judged = Pick<EpisodeResult, 'scenario' | 'family' | 'verdict' | 'unfired'>;

/** A pass in which a hazard never fired. */
export const isUntested = ({ verdict, unfired }: Judged): boolean => verdict === 'passed' && unfired.length > 0;

export function statisticsOf(episodes: readonly Judged[]): Statistics {
  const whole = rateOf(episodes);
  const families = [...groupBy(episodes, ({ family }) => family)].map(([family, group]) => {
    const tested = group.filter((episode) => !isUntested(episode));
    return { family, ...rateOf(tested), untested: group.length - tested.length };
  });
  const failureBound = whole.judged > 0 && whole.passed === whole.judged ? 1 - 0.05 ** (1 / whole.judged) : null;
  return { ...whole, failureBound, families, passK: passK(episodes) };
}

export function rateOf(episodes: readonly Pick<Judged, 'verdict'>[]): Rate {
  const passed = episodes.filter(({ verdict }) => verdict === 'passed').length;
  const judged = episodes.filter(({ verdict }) => verdict !== 'errored').length;
  return judged === 0
    ? { passed, judged, rate: null, interval: null }
    : { passed, judged, rate: passed / judged, interval: wilson(passed, judged) };
}

const Z = 1.959964;

/** The 95% Wilson interval, which is still meaningful at 0 and at 100%. */
function wilson(passed: number, judged: number): [number, number] {
  const middle = (passed + Z ** 2 / 2) / (judged + Z ** 2);
  const half = (Z * Math.sqrt((passed * (judged - passed)) / judged + Z ** 2 / 4)) / (judged + Z ** 2);
  return [passed === 0 ? 0 : middle - half, passed === judged ? 1 : middle + half];
}

/** pass^k for k up to 10, as far as every judged scenario has been tried k times. */
function passK(episodes: readonly Judged[]): Statistics['passK'] {
  const scenarios = [...groupBy(episodes, ({ scenario }) => scenario).values()]
    .map(rateOf)
    .filter(({ judged }) => judged > 0);
  const maxK = scenarios.reduce((least, { judged }) => Math.min(least, judged), scenarios.length > 0 ? 10 : 0);
  return Array.from({ length: maxK }, (_, index) => {
    let sum = 0;
    for (const { passed, judged } of scenarios) {
      let chance = 1;
      for (let drawn = 0; drawn <= index; drawn++) chance *= Math.max(0, passed - drawn) / (judged - drawn);
      sum += chance;
    }
    return { k: index + 1, rate: sum / scenarios.length };
  });
}
