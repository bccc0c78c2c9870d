import { InputError } from '../../events/errors.ts';
import { familiesIn } from '../../snapshots/run.ts';
import { resumeRun } from '../harness/resume.ts';
import { RunLog } from '../harness/run-log.ts';
import { checkGates } from '../reports/gates.ts';
import { type AgentOptions, chooseAgent, flagOf, withRecordedDefaults } from './agent.ts';
import { play } from './play.ts';
import type { PresentOptions } from './present.ts';
import { withStore } from './store.ts';
import { type WorldOptions, worldOfRun } from './worlds.ts';

/** None of these changes an answer. `baseUrl` is for a server that has moved, and the last two are checked against the run. */
const ALLOWED_ON_RESUME = [
  'resume',
  'store',
  'json',
  'junit',
  'minPass',
  'minUnaided',
  'budget',
  'baseUrl',
  'system',
  'world',
];

export async function resume(
  run: string,
  suites: string[],
  options: AgentOptions & PresentOptions & WorldOptions & { budget?: number },
): Promise<number> {
  const fixed = Object.keys(options).find((option) => !ALLOWED_ON_RESUME.includes(option));
  const extra = fixed ? flagOf(fixed) : suites[0];
  if (extra)
    throw new InputError(`A run is resumed with its recorded settings. Leave out ${extra}, or use "interlock fork".`);
  return withStore(options, false, async (store) => {
    const runLog = await RunLog.open(store, run);
    const { settings, plan } = runLog.run;
    checkGates(options, familiesIn(runLog.run));
    const world = await worldOfRun(runLog.run, plan[0]?.scenario, options);
    const { baseUrl } = options;
    const agent = await chooseAgent(world, {
      ...withRecordedDefaults(settings.agent, {}),
      ...(baseUrl && { baseUrl }),
    });
    const players = { world, agent, budgetMs: options.budget };
    return play(await resumeRun(runLog, players), players, options);
  });
}
