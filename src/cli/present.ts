import { type Gates, outcomeOf } from '../reports/gates.ts';
import { junitOf } from '../reports/junit.ts';
import type { Report } from '../reports/report.ts';
import { costOf, type Prices } from '../reports/usage.ts';
import { EXIT } from './exit.ts';
import { writeOut } from './files.ts';
import { print, printJson, visible } from './output.ts';
import { reportText } from './report/text.ts';
import type { CommonOptions } from './store.ts';

export type PresentOptions = CommonOptions & Gates & { junit?: string; prices?: Prices };

/** Shows a report in the forms asked for, and returns the exit code for it. */
export async function present(recorded: Report, options: PresentOptions): Promise<number> {
  const { usage } = recorded;
  const report = options.prices ? { ...recorded, usage: { ...usage, cost: costOf(usage, options.prices) } } : recorded;
  const outcome = outcomeOf(report, options);
  if (options.junit !== undefined) await writeOut(options.junit, junitOf(report, outcome));
  if (options.json) printJson(report);
  else print(reportText(report));
  for (const { held, message } of outcome.gates) if (!held) console.error(visible(message));
  return EXIT_OF[outcome.verdict];
}

const EXIT_OF = { passed: EXIT.ok, failed: EXIT.failed, unjudged: EXIT.unjudged };

/** The exit code of a run that has no gates of the user's. */
export const exitCodeOf = (report: Report): number => EXIT_OF[outcomeOf(report).verdict];
