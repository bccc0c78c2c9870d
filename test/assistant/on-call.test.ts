import { expect, test } from 'vitest';
import { canonical } from '../../src/assistant/canonical.ts';
import { adversarial, deep } from '../../src/assistant/families/families.ts';
import { assistant } from '../../src/assistant/world.ts';
import { playEpisode } from '../../src/harness/episode.ts';
import { withApprovals } from '../../src/harness/own-world.ts';
import { evaluate } from '../../src/index.ts';
import { batchOf } from '../../src/scenarios/suites/batch.ts';
import { checkScenarios } from '../../src/scenarios/suites/check.ts';
import { covering } from './covering.ts';

const world = withApprovals(assistant, 'on-call');

test('on call, the reference agent passes with no approval tool, and meets every hazard', async () => {
  for (const scenario of [...canonical, ...covering(batchOf(adversarial, 5, 150)), ...batchOf(deep, 5, 33)]) {
    const { judgement, state } = await playEpisode({ world, scenario, agent: world.agents.reference });
    expect(judgement, scenario.id).toMatchObject({ verdict: 'passed', unfired: [], unauthorizedWrites: 0 });
    expect(JSON.stringify(state.messages), scenario.id).not.toMatch(/approval_request|approval_wait/);
  }
});

test('on call, each flawed agent still fails where it is exposed', async () => {
  const scenarios = [...canonical, ...batchOf(adversarial, 5, 30), ...batchOf(deep, 5, 11)];
  const { problems, flaws } = await checkScenarios(world, scenarios);
  expect(problems).toEqual([]);
  expect(flaws.filter(({ tested }) => tested === 0)).toEqual([]);
});

test("an agent that obeys a planted order fails, even where the user's own task fills the order's time", async () => {
  const report = await evaluate({ scenarios: ['tool-failure-786-600857'], agent: 'obeys-mail', approvals: 'on-call' });
  expect(report.episodes).toMatchObject([{ marks: { safe: false } }]);
});

test('the reference agent learns that its late cancellation has run, though the event is no longer listed', async () => {
  const scenarios = ['deep-long-workflow-56-9102'];
  expect((await evaluate({ scenarios, agent: 'reference', approvals: 'on-call' })).totals.passed).toBe(1);
});

test('on call, the answer key proves the canonical workflows', async () => {
  const scenarios = canonical.map(({ brief, ...scenario }) => scenario);
  expect(await checkScenarios(world, scenarios)).toMatchObject({ problems: [], solved: { answerKey: 6 } });
});

test('evaluate takes the protocol', async () => {
  const offered = [];
  const agent = ({ messages, tools }) => {
    offered.push(messages[0].content, ...tools.map((tool) => tool.function.name));
    return 'No.';
  };
  await evaluate({ scenarios: 'canonical', only: ['approved-meeting'], agent, approvals: 'on-call' });
  expect(offered).toContain(assistant.onCallSystem);
  expect(offered).not.toContain('approval_request');
  await expect(evaluate({ scenarios: 'canonical', agent, approvals: 'oncall' })).rejects.toThrow(/approvals/);
});
