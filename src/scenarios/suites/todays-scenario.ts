import { InputError } from '../../../events/errors.ts';
import { canonical } from '../../../events/json.ts';
import type { Scenario } from '../../../events/scenario.ts';
import type { Run } from '../../../snapshots/run.ts';
import type { World } from '../../harness/world.ts';
import { loadScenarios } from '../files/load.ts';
import { mayHoldFiles } from './suite.ts';
import { scenariosById } from './world-suites.ts';

/**
 * The scenarios by which a run's episodes are graded today, by their ids. Each is the one of that id in `files`, or else
 * in the world's suites, if an agent would meet the same in it. Failing that, it is the recorded one,
 * with the stages that the suites would give it today.
 */
export async function todaysScenarios(world: World, run: Run, files: string[]): Promise<Map<string, Scenario>> {
  const recorded = new Map(run.plan.map(({ scenario }) => [scenario.id, scenario]));
  const scenarios = new Map<string, Scenario>();
  for (const given of await loadScenarios(world, files)) {
    const old = recorded.get(given.id);
    const changed = old && firstChange(old, given);
    if (changed)
      throw new InputError(
        `The scenario "${given.id}" has another "${changed}" than in run ${run.id}, so the agent would have met something else. Only its stages may change for a regrade. Run it again instead.`,
      );
    if (old) scenarios.set(given.id, gradedAs(old, given));
  }
  if (files.length > 0 && scenarios.size === 0)
    throw new InputError(
      `Run ${run.id} played none of the scenarios in ${files.join(', ')}. They are matched by their ids.`,
    );

  // A user's file may have the id of a built-in scenario, and stages of its own.
  const builtIn = mayHoldFiles(run.settings.suite) ? undefined : await scenariosById(world);
  const isFirstVersion = builtIn !== undefined && (run.settings.version ?? 1) === 1;
  for (const [id, old] of recorded) {
    if (scenarios.has(id)) continue;
    const today = builtIn?.(id);
    if (today && !firstChange(old, today)) scenarios.set(id, gradedAs(old, today));
    else scenarios.set(id, (isFirstVersion && (await world.suites?.withTodaysStages?.(old))) || old);
  }
  return scenarios;
}

/** The hazards stay as they were recorded, so that the copy of an episode replays as the original does. */
const gradedAs = ({ hazards }: Scenario, today: Scenario): Scenario => ({ ...today, hazards });

/** All that an agent can meet in a scenario. The rest is for grading it, and for the scripted agents. */
const SETTING = ['request', 'now', 'zone', 'state', 'hazards', 'maxRounds', 'approvalTtlMs'] as const;

function firstChange(recorded: Scenario, today: Scenario): string | undefined {
  const [before, after] = [asMet(recorded), asMet(today)];
  return SETTING.find((field) => canonical(before[field]) !== canonical(after[field]));
}

/** A decision's `where` is an expectation, which gets stricter along with the stages. No agent sees it, or a brief. */
const asMet = (scenario: Scenario) => ({
  ...scenario,
  hazards: scenario.hazards.map((hazard) => ({ ...hazard, brief: undefined, where: undefined })),
});
