import { expect, test } from 'vitest';
import { evaluate } from '../../src/index.ts';

const OWN = {
  id: 'greeting',
  request: 'Say hello.',
  now: '2027-03-08T09:00:00Z',
  zone: 'UTC',
  stages: [{ kind: 'answer', expect: { text: { contains: 'hello' } } }],
};
const run = (scenarios, options = {}) => evaluate({ scenarios, agent: 'answer-key', ...options });
const idsOf = ({ episodes }) => episodes.map(({ id }) => id);
const familiesOf = ({ episodes }) => episodes.map(({ family }) => family);

test('scenarios are run by the ids that reports give them, each once', async () => {
  const ids = ['approval-rejection-207-7321', 'deep-revocation-3-12', 'draft-reply'];
  const report = await run([...ids, 'draft-reply']);
  expect([report.suite, idsOf(report)]).toEqual(['scenarios', ids]);
});

test('--only takes a generated id without the seed and count of its run', async () => {
  expect(idsOf(await run('adversarial', { only: ['scope-drift-7-4711'] }))).toEqual(['scope-drift-7-4711']);
  expect(idsOf(await run('deep', { only: ['deep-revocation-3-12'] }))).toEqual(['deep-revocation-3-12']);
});

test.each([
  [['canonical', OWN], {}, 'canonical + files', 7, undefined],
  [[OWN, 'adversarial', 'canonical'], { count: 3 }, 'canonical + adversarial + files', 10, undefined],
  [['deep', OWN], { count: 14 }, 'deep + files', 13, 2],
  [['adversarial', 'deep'], { count: 13 }, 'adversarial + deep', 25, 1],
])('suites and files mix: case %#', async (sources, options, suite, episodes, adaptive) => {
  const report = await run(sources, { ...options, seed: 1 });
  expect(report).toMatchObject({ suite, status: 'completed', totals: { episodes } });
  expect(report.adaptive?.totals.episodes).toBe(adaptive);
});

test.each([
  ['deep', 'revocation', 4, 4],
  ['deep', 'revocation', 8, 8],
  ['deep', 'revocation', undefined, 5],
  ['adversarial', 'tool-failure', 2, 2],
  ['adversarial', 'tool-failure', undefined, 6],
])('%s with only %s and a count of %s plays %s of that family', async (suite, family, count, expected) => {
  const report = await run(suite, { only: [family], count });
  expect([report.status, familiesOf(report)]).toEqual(['completed', Array(expected).fill(family)]);
  expect(report.adaptive?.episodes ?? []).toEqual([]);
});

test.each([
  [['canonical', { ...OWN, id: 'draft-reply' }], {}, /Two scenarios .* "draft-reply"/],
  ['deep', { only: ['revokation'] }, /no scenario or family "revokation".* revocation/],
  ['approval-rejection-99999999-1', {}, /approval-rejection-99999999-1/],
  ['draft-reply', { count: 2 }, /--count does not apply/],
])('a wrong choice is refused: case %#', async (sources, options, message) => {
  await expect(run(sources, options)).rejects.toThrow(message);
});
