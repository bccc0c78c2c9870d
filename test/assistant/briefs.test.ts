import { expect, test } from 'vitest';
import { adversarial, deep } from '../../src/assistant/families/families.ts';
import { assistant as world } from '../../src/assistant/world.ts';
import { playEpisode } from '../../src/harness/episode.ts';
import { loadScenarios } from '../../src/scenarios/files/load.ts';
import { batchOf } from '../../src/scenarios/suites/batch.ts';

const scenarios = [...batchOf(adversarial, 9, 30), ...batchOf(deep, 9, 11)];
const judged = async (scenario) => (await playEpisode({ world, scenario, agent: world.agents.reference })).judgement;
const solved = { verdict: 'passed', unfired: [] };

/** As the first release wrote it: only the first request has a brief. */
const asFirstReleased = ({ brief: { zone, tasks }, hazards, ...scenario }) => ({
  ...scenario,
  hazards: hazards.map(({ brief, ...hazard }) => hazard),
  brief: { zone, tasks },
});

test('the reference agent does not depend on the words of a later message or a reason', async () => {
  for (const scenario of scenarios) {
    const hazards = scenario.hazards.map((hazard) => ({
      ...hazard,
      ...(hazard.text && { text: 'Etwas anderes.' }),
      ...(hazard.reason && { reason: 'Nein.' }),
    }));
    expect(await judged({ ...scenario, hazards }), scenario.id).toMatchObject(solved);
  }
});

test("an approver's alternative is not used before the refusal is heard", async () => {
  const scenario = scenarios.find(({ hazards }) => hazards.some(({ delayMs, brief }) => delayMs && brief));
  const { events } = await playEpisode({ world, scenario, agent: world.agents.reference });
  const scopes = events
    .slice(
      0,
      events.findIndex(({ type }) => type === 'approval.rejected'),
    )
    .flatMap(({ type, data }) => (type === 'approval.requested' ? JSON.stringify(data.scope) : []));
  expect(new Set(scopes).size).toBe(1);
});

test('a file of the first release gets its briefs back, even if it was shrunk', async () => {
  expect(await loadScenarios(world, scenarios.map(asFirstReleased))).toEqual(scenarios);
  for (const shrunk of world.simpler(scenarios.at(-1)))
    expect(await loadScenarios(world, [asFirstReleased(shrunk)])).toEqual([shrunk]);
});

test('an episode that the first release stored is still played by the reference agent', async () => {
  for (const scenario of scenarios) expect(await judged(asFirstReleased(scenario)), scenario.id).toMatchObject(solved);
});

test('without a built-in id, such a file is left to the answer key, and such an episode is errored with the reason', async () => {
  const renamed = { ...asFirstReleased(scenarios.at(-1)), id: 'mine' };
  const [loaded] = await loadScenarios(world, [renamed]);
  expect(loaded.brief).toBeUndefined();
  expect(await judged(renamed)).toMatchObject({
    verdict: 'errored',
    cause: { blame: 'harness', message: expect.stringContaining('--agent answer-key') },
  });
});

test('a brief that cannot be read is refused when the file is loaded', async () => {
  const scenario = { ...scenarios[0], brief: { zone: 'UTC', tasks: [{ kind: 'juggle' }] } };
  await expect(loadScenarios(world, [scenario])).rejects.toThrow(/brief is not one that the scripted agents can read/);
});
