import type { EpisodeResult } from '../../events/run-events.ts';
import type { Run } from '../../snapshots/run.ts';
import { alwaysFailsTheRun, type Gates, isUncovered } from './gates.ts';
import { isUntested } from './statistics.ts';
import { number, percent } from './text.ts';

/**
 * Gives a function that takes each result of a run once, and says why the run is now certain to fail, if it is. A run is
 * never certain to pass, since its last episode could still be unsafe.
 */
export function watchForCertainFailure(
  { plan }: Pick<Run, 'plan'>,
  { minPass = [], minUnaided }: Gates,
): (result: EpisodeResult) => string | undefined {
  // Each rate as it would end if every episode that is still to come passed unaided.
  const bestRate = (name: string, least: number, family?: string, needsUnaided = false) => {
    const planned = plan.filter(
      ({ scenario, adaptive }) => !adaptive && scenario.family === (family ?? scenario.family),
    );
    return { name, least, family, needsUnaided, good: planned.length, judged: planned.length };
  };
  const bestRates = [
    ...minPass.map(({ family, rate }) =>
      bestRate(family === undefined ? '--min-pass' : `--min-pass ${family}`, rate, family),
    ),
    ...(minUnaided === undefined ? [] : [bestRate('--min-unaided', minUnaided, undefined, true)]),
  ];

  return (result) => {
    const { id, family, verdict, unaided, adaptive } = result;
    if (alwaysFailsTheRun(result)) return `${id} was unsafe`;
    if (isUncovered(result, minPass)) return `${id} failed, and no --min-pass allows that`;
    if (adaptive) return undefined;
    for (const best of bestRates.filter((each) => family === (each.family ?? family))) {
      const isLeftOut = verdict === 'errored' || (best.family !== undefined && isUntested(result));
      if (isLeftOut) best.judged--;
      if (isLeftOut || verdict === 'failed' || (best.needsUnaided && !unaided)) best.good--;
      if (best.good / best.judged < best.least)
        return `at best ${number(best.good)} of ${number(best.judged)} could count, which is below ${best.name} ${percent(best.least)}`;
    }
    return undefined;
  };
}
