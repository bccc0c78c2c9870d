import { expect, test } from 'vitest';
import { seeded } from '../../src/scenarios/random.ts';
import { Thompson } from '../../src/scenarios/suites/thompson.ts';
import { failuresFound, weaknesses } from '../bench/planted-weakness.js';

test('adaptive selection finds a planted weakness at least three times as often as uniform selection', async () => {
  const ratios = [];
  for (const [seed, feature] of weaknesses().slice(0, 5).entries()) {
    const { adaptive, uniform } = await failuresFound(feature, seed, 200);
    ratios.push(adaptive / Math.max(uniform, 1));
  }
  expect(ratios.sort((a, b) => a - b)[2]).toBeGreaterThanOrEqual(3);
});

test('blame goes to the arm that explains the failures, and a weakness that was mended is let go', () => {
  const sampler = new Thompson();
  const random = seeded(1);
  const picks = () => Array.from({ length: 100 }, () => sampler.weakest(['weak', 'innocent', 'new'], random));
  for (let nth = 0; nth < 20; nth++) {
    sampler.observe(['weak', 'innocent'], nth % 2 === 0);
    sampler.observe(['innocent'], false);
  }
  expect(picks().filter((arm) => arm === 'weak').length).toBeGreaterThan(90);
  for (let nth = 0; nth < 400; nth++) sampler.observe(['weak'], false);
  expect(picks().filter((arm) => arm === 'weak').length).toBeLessThan(10);
});
