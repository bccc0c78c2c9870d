import { StoreError } from '../../events/errors.ts';
import { driveRun, type Players } from '../harness/run.ts';
import type { RunLog } from '../harness/run-log.ts';
import { historyOf } from '../harness/suites/history.ts';
import { EXIT } from './exit.ts';
import { interruptible } from './interrupt.ts';
import { visible } from './output.ts';
import { type PresentOptions, present } from './present.ts';
import { progressOf } from './progress.ts';
import { leftOutLines } from './report-text.ts';
import { loadFamilies } from './suites.ts';

/** Drives a run to its end with live progress, and presents its report. */
export async function play(runLog: RunLog, players: Players, options: PresentOptions): Promise<number> {
  const more = await adaptiveFor(runLog, players);
  for (const line of leftOutLines(runLog.run.settings.batch)) console.error(line);
  const { stop, ...progress } = progressOf(runLog.run);
  try {
    await interruptible((signal) => driveRun(runLog, { ...players, ...progress, more, signal })).finally(stop);
  } catch (error) {
    if (!(error instanceof StoreError)) throw error;
    // The usage was right, and what was stored until now is still worth showing.
    console.error(`interlock: ${visible(error.message)}`);
    return (await present(runLog.report(), options)) || EXIT.unjudged;
  }
  return present(runLog.report(), options);
}

async function adaptiveFor({ run, log }: RunLog, { world, agent }: Players): Promise<Players['more']> {
  const { batch } = run.settings;
  if (!batch?.adaptive) return undefined;
  const [{ deep }, { adaptiveCases }] = await Promise.all([loadFamilies(), import('../harness/suites/deep.ts')]);
  const earlier = batch.adaptive.earlier ? (await historyOf(log.store, agent)).filter(({ id }) => id !== run.id) : [];
  return adaptiveCases(world, deep, run, batch, earlier);
}
