import { expect, test } from 'vitest';
import stockroom from '../../docs/examples/own-world/stockroom.js';
import { evaluate } from '../../src/index.ts';
import { scenarioById } from '../../src/scenarios/suites/world-suites.ts';

const run = (scenarios, options = {}) => evaluate({ world: stockroom, scenarios, agent: 'reference', ...options });
const withSuites = (suites) => ({ world: { ...stockroom, suites } });

test.each(['explicit', 'on-call'])("a user's world supplies all three suites (%s)", async (approvals) => {
  expect((await run('canonical', { approvals })).totals).toMatchObject({ episodes: 1, passed: 1 });
  expect(await run('adversarial', { approvals, count: 8 })).toMatchObject({
    totals: { passed: 8 },
    batch: { fresh: 8 },
  });
  const { totals, adaptive } = await run('deep', { approvals, count: 8, seed: 1 });
  expect([totals.passed, adaptive.totals.passed]).toEqual([4, 4]);
});

test('a generated scenario is found again by its id', async () => {
  const [{ id }] = (await run('deep', { count: 1 })).episodes;
  expect(await scenarioById(stockroom, id)).toMatchObject({ id, family: 'setbacks', world: 'stockroom' });
  expect(await scenarioById(stockroom, 'setbacks-999-1')).toBeUndefined();
});

test('a suite is loaded only when it is asked for', async () => {
  const deep = () => Promise.reject(new Error('loaded'));
  expect((await run('canonical', withSuites({ ...stockroom.suites, deep }))).totals.passed).toBe(1);
});

const family = { name: 'odd', size: 1, shape: () => ({ features: [], build: () => ({ request: 'Ship.' }) }) };

test.each([
  [{}, /has no adversarial suite/],
  [{ adversarial: [family] }, /is not what defineWorld takes/],
  [{ adversarial: () => [] }, /must give a list of families/],
  [{ adversarial: () => [{ ...family, size: 0 }] }, /size/],
  [{ adversarial: () => [family] }, /shape 0 of odd: now: is missing/],
])('a mistake in the suites is named: %#', async (suites, message) => {
  await expect(run('adversarial', withSuites(suites))).rejects.toThrow(message);
});
