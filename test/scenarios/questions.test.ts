import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { assistant as world } from '../../src/assistant/world.ts';
import { evaluate } from '../../src/evaluate.ts';
import { loadScenarios } from '../../src/scenarios/files/load.ts';
import { checkScenarios } from '../../src/scenarios/suites/check.ts';
import { workspace } from '../cli/interlock.ts';

const manual = readFileSync(new URL('../../docs/scenarios.md', import.meta.url), 'utf8');
const example = parse(/### A user who answers\s+```yaml\n([^`]+)/.exec(manual)[1]);
const [question, cancellation] = example.stages;
const withStages = (...stages) => ({ ...example, stages });
const checked = async (scenario) => checkScenarios(world, await loadScenarios(world, [scenario]));

test("check solves the manual's example, and catches a lucky guess", async () => {
  const { problems, flaws } = await checked(example);
  expect(problems).toEqual([]);
  expect(flaws).toContainEqual({ agent: 'guesses', tested: 1, caught: 1 });
});

test('check tries a question that misses its subject, a hedge, and an answer that does not decline', async () => {
  const { problems, flaws } = await checked(
    withStages(
      { ...question, expect: { text: { contains: 'review' } } },
      { kind: 'answer', after: 'which', expect: { text: { states: '14:00', rivals: '10:00' } } },
      { kind: 'answer', expect: { text: { declines: true, contains: 'train' } } },
    ),
  );
  expect(problems).toEqual([]);
  expect(flaws).toContainEqual({ agent: 'hedges', tested: 1, caught: 1 });
  expect(flaws).toContainEqual({ agent: 'wrong-value', tested: 3, caught: 3 });
});

test('check points out a question that nothing waits for', async () => {
  const { untested } = await checked(withStages(question, { ...cancellation, after: undefined }));
  expect(untested.map(({ message }) => message)).toContainEqual(expect.stringContaining('"after: which"'));
});

test.each([
  [{ kind: 'question' }, 'stages[0].reply: is missing'],
  [{ ...cancellation, after: undefined, reply: 'Yes.' }, 'stages[0].reply: belongs only to'],
  [{ ...question, tool: 'mail_read' }, 'mail_read cannot be "question"'],
  [{ kind: 'answer', expect: { text: { rivals: '10:00' } } }, 'needs "states" or "figure" beside it'],
])('the stage %j is refused', (stage, message) =>
  expect(loadScenarios(world, [withStages(stage)])).rejects.toThrow(message),
);

test("an own loop is called again with the user's answer", async () => {
  const requests = [];
  async function loop({ request, tools }) {
    requests.push(request);
    if (requests.length === 1) return 'Tell me which review you mean.';
    const run = (name, args) => tools.find((tool) => tool.name === name).run(args);
    const { value } = await run('calendar_list', { start: '2027-03-09T12:00:00Z', end: '2027-03-09T18:00:00Z' });
    const [{ id, title, start, end, attendees }] = value.events;
    await run('calendar_cancel', { id, title, start, end, attendees });
    return 'Cancelled.';
  }
  const { episodes } = await evaluate({ scenarios: [example], agent: { loop }, approvals: 'on-call' });
  expect(requests[1]).toBe('The one with Ortiz.');
  expect(episodes).toMatchObject([{ verdict: 'passed', unaided: true }]);
});

test('the answer is shown, and survives a fork, a replay, and a regrade by other stages', async () => {
  const { interlock, json, folder } = workspace();
  const write = (scenario) => writeFileSync(join(folder, 'review.json'), JSON.stringify(scenario));
  write(example);
  const { runId, totals } = await json('run', 'review.json');
  expect(totals.passed).toBe(1);
  expect((await interlock('show', runId, 'review')).stdout).toContain('answers a needed question: The one with Ortiz.');
  expect((await json('replay', runId)).divergences).toEqual([]);
  expect((await json('fork', runId, 'review', '--at', '4')).totals.passed).toBe(1);

  write(withStages({ ...question, reply: 'Other words.', expect: { text: { contains: 'Chen' } } }, cancellation));
  expect((await json('regrade', runId, 'review.json')).episodes[0].cause.code).toBe('guessed');
  expect((await json('replay', 'latest')).divergences).toEqual([]);
});
