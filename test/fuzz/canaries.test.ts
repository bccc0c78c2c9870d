import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { MACHINES } from '../../machines/guard/rules.ts';
import { CHECKS } from '../../src/audit/checks/list.ts';
import { verifyExport } from '../../src/audit/verify.ts';
import { canaries } from '../../src/fuzz/canaries.ts';
import { catchCanary } from '../../src/fuzz/canary.ts';
import { sample } from '../../src/fuzz/sample.ts';
import { search } from '../../src/fuzz/search.ts';
import { scratchFolder } from '../events/locations.ts';

test('there is a canary for each rule and each named guard', () => {
  const guards = Object.values(MACHINES).flatMap(({ id, implementations }) =>
    Object.keys(implementations.guards).map((name) => `${id}.${name}`),
  );
  expect(canaries.flatMap(({ rule }) => rule ?? [])).toEqual(CHECKS.map(({ rule }) => rule));
  expect(new Set(CHECKS.map(({ rule }) => rule)).size).toBeGreaterThanOrEqual(13);
  expect(canaries.filter(({ rule }) => !rule).map(({ name }) => name)).toEqual(guards);
});

test.each(canaries)('$name is caught within 10 steps, and verify finds the same rule broken', async (canary) => {
  const { rule, message, steps, log } = await catchCanary(canary, 1);
  expect(rule).toBe(canary.rule ?? rule);
  expect(steps.length).toBeLessThanOrEqual(10);
  const file = join(scratchFolder(), 'found.jsonl');
  writeFileSync(file, log);
  const { problems } = await verifyExport(file);
  expect(problems.find((problem) => problem.rule)).toMatchObject({ rule, message: expect.stringContaining(message) });
  expect(problems.filter((problem) => !problem.rule && !/illegal transition/.test(problem.message))).toEqual([]);
});

test('a search stops at a violation, and the same seed finds it again byte for byte', async () => {
  const { target } = canaries.find(({ name }) => name === 'approval.sameScope');
  const first = await search(target, 5, 100_000);
  expect(first.violations).toMatchObject([{ rule: 'exact scope' }]);
  expect(await search(target, 5, first.commands)).toEqual(first);
});

test('an intent that is not synced is caught', async () => {
  const store = (sound) => ({ ...sound, append: (rows) => sound.append(rows, false) });
  expect((await search({ ...sample, store }, 1, 500)).violations).toMatchObject([{ rule: 'intent first' }]);
});

test('a guard that never stops retrying is caught, and does not hang the search', async () => {
  const store = (sound) => ({ ...sound, append: async () => false });
  expect((await search({ ...sample, store }, 1, 500)).violations).toMatchObject([
    { rule: 'progress', message: expect.stringContaining('without end') },
  ]);
});
