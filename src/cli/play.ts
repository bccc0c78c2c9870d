import { StoreError } from '../../events/errors.ts';
import { driveRun, type RunSetup } from '../harness/run.ts';
import { type RunLog, TakenOverError } from '../harness/run-log.ts';
import { adaptiveFor } from '../scenarios/suites/suite.ts';
import { EXIT } from './exit.ts';
import { interruptible } from './interrupt.ts';
import { printJson, visible } from './output.ts';
import { type PresentOptions, present } from './present.ts';
import { progressOf } from './progress.ts';
import { leftOutLines } from './report/text.ts';

export type PlayOptions = PresentOptions & { stopEarly?: boolean; budget?: number };

/** Drives a run to its end with live progress, and presents its report. */
export async function play(runLog: RunLog, players: RunSetup, options: PlayOptions): Promise<number> {
  const more = await adaptiveFor(runLog, players);
  for (const line of leftOutLines(runLog.run.settings.batch)) console.error(line);
  const stopEarlyUnder = options.stopEarly ? options : undefined;
  const drive = (controls: Controls) => driveRun(runLog, { ...players, ...controls, more, stopEarlyUnder });
  return driveAndPresent(runLog, drive, options);
}

type Controls = Pick<RunSetup, 'signal' | 'onRound' | 'onResult'>;

/** Shows progress while `drive` works on the run, lets Ctrl-C stop it, and presents what the run then holds. */
export async function driveAndPresent(
  runLog: RunLog,
  drive: (controls: Controls) => Promise<void>,
  options: PlayOptions,
): Promise<number> {
  const { stop, ...progress } = progressOf(runLog.run, options.budget);
  try {
    await interruptible((signal) => drive({ ...progress, signal })).finally(stop);
  } catch (error) {
    if (!(error instanceof StoreError)) throw error;
    // This is not a usage error, and the episodes that were stored so far are still reported.
    console.error(`interlock: ${visible(error.message)}`);
    // Another process has resumed this run, and will print the report.
    if (error instanceof TakenOverError) {
      if (options.json) printJson({ ok: false, error: error.message });
      return EXIT.unjudged;
    }
    return (await present(runLog.report(), options)) || EXIT.unjudged;
  }
  return present(runLog.report(), options);
}
