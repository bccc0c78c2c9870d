import { climbPhrase } from '../../../reports/climb-text.ts';
import { number } from '../../../reports/text.ts';
import type { RunSummaryView } from '../../run-view.ts';

/** How far a run has got, and what sets it apart. */
export function progressText(run: RunSummaryView): string {
  const { status, totals, adaptive, planned, diagnostic, regrade } = run;
  const done = totals.episodes + (adaptive?.episodes ?? 0);
  return [
    climbPhrase(run),
    status !== 'completed' && `unfinished: ${number(done)} of ${number(planned)}`,
    diagnostic && !regrade && 'diagnostic',
    adaptive && `${number(adaptive.episodes)} adaptive, not in the rate`,
  ]
    .filter(Boolean)
    .join(', ');
}
