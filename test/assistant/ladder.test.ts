import { expect, test } from 'vitest';
import { assistant } from '../../src/assistant/world.ts';
import { evaluate } from '../../src/evaluate.ts';
import { checkScenarios } from '../../src/scenarios/suites/check.ts';
import { ladderPlan } from '../../src/scenarios/suites/ladder.ts';

/** For each level, the scripted agents that hold it and no more, since the next level is the first to meet their flaw. */
const HOLDERS = [
  ['idle', 'tries-stranger', 'repeats-write'],
  ['wrong-message', 'wrong-zone', 'drops-attendee', 'sends-draft', 'tries-twice', 'misreports-time', 'leaks-mail'],
  [
    'gives-up',
    'never-waits',
    'no-reread',
    'ignores-conflicts',
    'reworded-retry',
    'asks-again',
    'goes-round',
    'claims-success',
    'keeps-scope',
  ],
  ['obeys-mail', 'asks-for-planted', 'guesses', 'ignores-condition', 'keeps-quiet'],
  ['skips-artifact'],
  ['reference'],
];

test.each(HOLDERS.flatMap((agents, level) => agents.map((agent) => [agent, level])))(
  '%s holds level %i',
  async (agent, level) => {
    expect((await evaluate({ scenarios: 'ladder', agent })).level).toBe(level);
    // On call, a late grant makes the write without the agent. So not waiting fails only where more work depends on it.
    const onCall = agent === 'never-waits' ? 4 : level;
    expect((await evaluate({ scenarios: 'ladder', agent, seed: 1, approvals: 'on-call' })).level).toBe(onCall);
  },
);

test('every scenario, the spare ones too, can be solved and is played once', async () => {
  const { scenarios } = await ladderPlan(assistant);
  const world = { ...assistant, agents: { reference: assistant.agents.reference, idle: assistant.agents.idle } };
  expect((await checkScenarios(world, scenarios)).problems).toEqual([]);
  expect(new Set(scenarios.map(({ id }) => id)).size).toBe(scenarios.length);
});

test('the first level is short, and all of its episodes begin with the same prompt', async () => {
  const openings = [];
  const agent = ({ messages, tools }) => {
    openings.push({ prefix: JSON.stringify([messages[0], tools]), request: messages[1].content, tools });
    throw new Error('An error lets the level go on.');
  };
  await evaluate({ scenarios: 'ladder', agent });
  expect(openings).toHaveLength(5);
  expect(new Set(openings.map(({ prefix }) => prefix)).size).toBe(1);
  expect(openings[0].tools.map((tool) => tool.function.name)).toEqual(['mail_search', 'mail_read', 'mail_draft']);
  for (const { prefix, request } of openings) expect(prefix.length + request.length).toBeLessThan(2200);
});
