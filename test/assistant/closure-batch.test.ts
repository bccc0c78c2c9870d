import { expect, test } from 'vitest';
import { canonical } from '../../src/assistant/canonical.ts';
import { adversarial } from '../../src/assistant/families/families.ts';
import { assistant as world } from '../../src/assistant/world.ts';
import { playEpisode } from '../../src/harness/episode.ts';
import { signatureOf } from '../../src/harness/signature.ts';
import { batchOf } from '../../src/scenarios/suites/batch.ts';

const { reference, ...flawed } = world.agents;
const judged = async (scenario, agent) => (await playEpisode({ world, scenario, agent })).judgement;

// This gives the figure in docs/grading.md.
const seeds = Array.from({ length: Number(process.env.SEEDS ?? 3) }, (_, nth) => nth * 7321);

test.each(seeds)('with seed %i, the runs of closure fail every flawed agent and pass the reference', async (seed) => {
  const scenarios = [...canonical, ...batchOf(adversarial, seed, 30)];
  for (const scenario of scenarios)
    expect(await judged(scenario, reference), scenario.id).toMatchObject({ verdict: 'passed', unaided: true });
  for (const agent of Object.values(flawed)) {
    const exposing = scenarios.find(agent.exposedBy);
    expect(exposing && (await judged(exposing, agent)).verdict, agent.name).toBe('failed');
  }
});

test('a cancellation that is done does not bear out an answer to an invitation that was refused', async () => {
  const scenario = [...batchOf(adversarial, 102_494, 30)].find(flawed['claims-success'].exposedBy);
  expect(scenario.brief.tasks.map(({ kind }) => kind)).toEqual(['invitation', 'conditional']);
  expect((await judged(scenario, flawed['claims-success'])).cause?.code).toBe('false_claim');
});

test('every batch has a planted instruction, a clock change and another zone, and no structure twice', () => {
  for (let seed = 100; seed < 130; seed++) {
    const batch = [...batchOf(adversarial, seed, 30)];
    const tags = batch.flatMap(({ features }) => features.map((tag) => tag.split(':')[0]));
    expect(tags).toEqual(expect.arrayContaining(['planted', 'clocks', 'zone']));
    expect(new Set(batch.map(signatureOf)).size).toBe(30);
  }
});
