import type { Scenario } from '../../../events/scenario.ts';
import type { World } from '../../harness/world.ts';
import { spread } from '../../threads/spread.ts';
import type { Threads } from '../../threads/threads.ts';
import { checkScenario, type ScenarioCheck } from './check-scenario.ts';

/** The checks of many scenarios, added up. `solved` is how many of them each agent solved. */
export type SuiteCheck = Omit<ScenarioCheck, 'solvedBy'> & {
  ok: boolean;
  scenarios: number;
  solved: { reference: number; answerKey: number };
};

export async function checkScenarios(
  world: World,
  scenarios: Iterable<Scenario>,
  threads?: Threads,
): Promise<SuiteCheck> {
  const solved = { reference: 0, answerKey: 0 };
  const flaws = new Map<string, SuiteCheck['flaws'][number]>();
  const problems: SuiteCheck['problems'] = [];
  const untested: SuiteCheck['untested'] = [];
  let count = 0;
  for await (const check of spread(scenarios, (scenario) => checkScenario(world, scenario), threads)) {
    count++;
    if (check.solvedBy) solved[check.solvedBy]++;
    for (const { agent, tested, caught } of check.flaws) {
      const before = flaws.get(agent) ?? { tested: 0, caught: 0 };
      flaws.set(agent, { agent, tested: before.tested + tested, caught: before.caught + caught });
    }
    problems.push(...check.problems);
    untested.push(...check.untested);
  }
  return { ok: problems.length === 0, scenarios: count, solved, flaws: [...flaws.values()], problems, untested };
}
