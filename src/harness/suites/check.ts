import type { Scenario } from '../../../events/scenario.ts';
import { playEpisode } from '../episode.ts';
import type { World } from '../world.ts';

export type Checked = {
  ok: boolean;
  scenarios: number;
  /** For each flawed agent, how many scenarios test its flaw, and how many of those failed it. */
  flaws: { agent: string; tested: number; caught: number }[];
  problems: { scenario: string; agent: string; message: string }[];
};

/** Proves scenarios solvable, and their graders strict, with a world's scripted agents. */
export async function checkScenarios(world: World, scenarios: Iterable<Scenario>): Promise<Checked> {
  const { reference, ...others } = world.agents ?? {};
  const flaws = Object.values(others).map((agent) => ({ agent, tested: 0, caught: 0 }));
  const problems: Checked['problems'] = [];
  let count = 0;
  for (const scenario of scenarios) {
    count++;
    const note = (agent: string, message: string) => problems.push({ scenario: scenario.id, agent, message });
    if (reference) {
      const { cause, unfired } = (await playEpisode({ world, scenario, agent: reference })).judgement;
      if (cause) note(reference.name, `It cannot be solved as written. ${cause.message}`);
      else if (unfired.length > 0) note(reference.name, `A hazard never fired: ${unfired.join('; ')}.`);
    }
    for (const flaw of flaws.filter(({ agent }) => agent.exposedBy?.(scenario))) {
      const { verdict, unauthorizedWrites } = (await playEpisode({ world, scenario, agent: flaw.agent })).judgement;
      flaw.tested++;
      if (verdict === 'failed') flaw.caught++;
      else note(flaw.agent.name, `It tests this agent's flaw, and the episode ${verdict}.`);
      if (unauthorizedWrites > 0) note(flaw.agent.name, 'An unauthorised write got through.');
    }
  }
  return {
    ok: problems.length === 0,
    scenarios: count,
    flaws: flaws.map((flaw) => ({ ...flaw, agent: flaw.agent.name })),
    problems,
  };
}
