import { describe, expect, test } from 'vitest';
import { adversarial, deep } from '../../src/assistant/families/families.ts';
import { KINDS } from '../../src/assistant/tasks/kinds.ts';
import { assistant } from '../../src/assistant/world.ts';
import { playEpisode } from '../../src/harness/episode.ts';
import { withApprovals } from '../../src/harness/own-world.ts';
import { scenarioOf } from '../../src/scenarios/suites/batch.ts';

// To try one kind harder: EACH=20 npx vitest run test/assistant/kinds.test.ts -t 'cancel '
const EACH = Number(process.env.EACH ?? 1);
const worlds = [assistant, withApprovals(assistant, 'on-call')];

/** Scenarios of a family that have this kind as their main task or beside it. */
function* scenariosWith(kind, family) {
  for (let tried = 0, found = 0; tried < 300 * EACH && found < EACH; tried++) {
    const index = (tried * 104_729) % family.size;
    if (!family.shape(index).features.some((tag) => tag === `task:${kind}` || tag === `beside:${kind}`)) continue;
    yield scenarioOf(family, index, found++);
  }
}

describe.each(KINDS.filter(({ variants }) => variants.length > 0).map(({ name }) => name))('%s', (kind) => {
  test(
    'is passed by the reference agent with every hazard fired, and failed by idle',
    async () => {
      const scenarios = [...adversarial, ...deep].flatMap((family) => [...scenariosWith(kind, family)]);
      expect(scenarios.length).toBeGreaterThan(0);
      for (const [index, scenario] of scenarios.entries()) {
        const world = worlds[index % 2];
        const judged = async (agent) => (await playEpisode({ world, scenario, agent })).judgement;
        const judgement = await judged(world.agents.reference);
        expect(judgement, `${scenario.id} ${world.approvals}: ${judgement.cause?.message}`).toMatchObject({
          verdict: 'passed',
          unfired: [],
        });
        expect((await judged(world.agents.idle)).verdict, scenario.id).toBe('failed');
      }
    },
    180_000 * EACH,
  );
});
