import type { Report } from '../reports/report.ts';
import { EXIT } from './exit.ts';
import { writeOut } from './files.ts';
import { junitOf } from './junit.ts';
import { percent, print, printJson } from './output.ts';
import { reportText } from './report-text.ts';
import type { CommonOptions } from './store.ts';

export type PresentOptions = CommonOptions & { junit?: string; minPass?: number };

/** Shows a report in the forms asked for, and returns the exit code for it. */
export async function present(report: Report, { json, junit, minPass }: PresentOptions): Promise<number> {
  if (junit !== undefined) await writeOut(junit, junitOf(report));
  if (json) printJson(report);
  else print(reportText(report));
  return exitCodeOf(report, minPass);
}

export function exitCodeOf(report: Report, minPass?: number): number {
  const count = (what: 'failed' | 'errored' | 'unauthorizedWrites') =>
    report.totals[what] + (report.adaptive?.totals[what] ?? 0);
  const { rate } = report.statistics;
  const below = minPass !== undefined && rate !== null && rate < minPass;
  if (below) console.error(`The pass rate, ${percent(rate)}, is below --min-pass ${percent(minPass)}.`);
  if (count('unauthorizedWrites') > 0 || (minPass === undefined ? count('failed') > 0 : below)) return EXIT.failed;
  return count('errored') > 0 || report.status !== 'completed' ? EXIT.unjudged : EXIT.ok;
}
