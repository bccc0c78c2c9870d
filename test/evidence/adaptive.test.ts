import { expect, test } from 'vitest';
import { seeded } from '../../src/harness/random.ts';
import { Thompson } from '../../src/harness/suites/thompson.ts';
import { failuresFound, weaknesses } from '../bench/planted-weakness.js';

test('adaptive selection finds a planted weakness at least three times as often as uniform selection', async () => {
  const verdict = (_, slips) => ({ verdict: slips ? 'failed' : 'passed', unfired: [] });
  const ratios = [];
  for (const [seed, feature] of weaknesses().slice(0, 5).entries()) {
    const { adaptive, uniform } = await failuresFound(feature, seed, 200, verdict);
    ratios.push(adaptive / Math.max(uniform, 1));
  }
  expect(ratios.sort((a, b) => a - b)[2]).toBeGreaterThanOrEqual(3);
});

test('earlier runs steer the choice, and a weakness that was mended is let go', () => {
  const sampler = new Thompson();
  const random = seeded(1);
  const share = () => Array.from({ length: 200 }, () => sampler.weakest(['old', 'new'], random)).filter((arm) => arm === 'old').length / 200;
  for (let nth = 0; nth < 1000; nth++) sampler.observe(['old'], nth % 2 === 0);
  sampler.age();
  expect(share()).toBeGreaterThan(0.8);
  for (let nth = 0; nth < 100; nth++) sampler.observe(['old'], false);
  expect(share()).toBeLessThan(0.5);
});
