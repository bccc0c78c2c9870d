import { readExport } from '../../../events/read-export.ts';
import { memoryStore } from '../../../events/stores/memory-store.ts';
import type { Store } from '../../../events/stores/store.ts';
import { familiesIn } from '../../../snapshots/run.ts';
import { assertRegradable, driveRegrade, startRegrade } from '../../harness/regrade.ts';
import { RunLog } from '../../harness/run-log.ts';
import { checkGates, checkGatesSuit } from '../../reports/gates.ts';
import { todaysScenarios } from '../../scenarios/suites/todays-scenario.ts';
import { checkJunit } from '../files.ts';
import { chooseJudge, type JudgeOptions } from '../judge.ts';
import { driveAndPresent } from '../play.ts';
import type { PresentOptions } from '../present.ts';
import { namesExport, reportFrom } from '../source.ts';
import { withStore } from '../store.ts';
import { asRecorded, loadWorld, type WorldOptions } from '../worlds.ts';

type Options = PresentOptions & WorldOptions & JudgeOptions;

export default async function regrade(name: string, files: string[], options: Options): Promise<number> {
  await checkJunit(options.junit);
  if (!namesExport(name)) {
    return withStore(options, false, async (store) =>
      (await prepare(await RunLog.open(store, name), files, options))(store),
    );
  }
  // This finds the export's run, and refuses a file that has none or is cut short.
  const { runId } = await reportFrom(name, options);
  const exported = memoryStore();
  await exported.insert(readExport(name).rows);
  return withStore(options, true, await prepare(await RunLog.open(exported, runId), files, options));
}

/** Checks all that the user gave, and returns the function that makes the new run in a store. */
async function prepare(source: RunLog, files: string[], options: Options) {
  const { settings, plan } = source.run;
  const world = asRecorded(await loadWorld({ ...options, approvals: settings.approvals }), plan[0]?.scenario.world);
  checkGatesSuit(!!settings.levels, options);
  checkGates(options, familiesIn(source.run));
  const scenarios = await todaysScenarios(world, source.run, files);
  await assertRegradable(source);
  const setup = { world, judge: await chooseJudge(options) };
  return async (store: Store) => {
    const runLog = await startRegrade(store, source, setup, scenarios);
    return driveAndPresent(runLog, (controls) => driveRegrade(runLog, source, { ...setup, ...controls }), options);
  };
}
