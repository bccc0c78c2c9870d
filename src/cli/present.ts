import type { Report } from '../../snapshots/report.ts';
import { EXIT } from './exit.ts';
import { writeOut } from './files.ts';
import { junitOf } from './junit.ts';
import { print, printJson } from './output.ts';
import { reportText } from './report-text.ts';
import type { Common } from './store.ts';

export type PresentOptions = Common & { junit?: string };

/** Shows a report in the forms asked for, and answers the exit code that it earns. */
export async function present(report: Report, { json, junit }: PresentOptions): Promise<number> {
  if (junit !== undefined) await writeOut(junit, junitOf(report));
  if (json) printJson(report);
  else print(reportText(report));
  const { failed, errored, unauthorizedWrites } = report.totals;
  if (failed > 0 || unauthorizedWrites > 0) return EXIT.failed;
  return errored > 0 || report.status !== 'completed' ? EXIT.unjudged : EXIT.held;
}
