import { expect, test } from 'vitest';
import { canaries, canaryCatcher } from '../../src/fuzz/canaries.ts';
import { sample } from '../../src/fuzz/sample.ts';
import { search } from '../../src/fuzz/search.ts';
import { spread } from '../../src/threads/spread.ts';
import { startedThreads } from './started.ts';

test('a search counts the same commands, effects and transitions with a thread as without', async () => {
  const threads = await startedThreads({ jobs: 'trials', seed: 3 });
  expect(await search(sample, 3, 1000, threads)).toStrictEqual(await search(sample, 3, 1000));
  expect(threads.jobsDone).toBeGreaterThanOrEqual(4);
});

test('a thread finds the same counterexample, and shrinks it to the same steps', async () => {
  const index = canaries.findIndex(({ name }) => name === 'approval.sameScope');
  const threads = await startedThreads({ jobs: 'canaries', seed: 5 });
  const { value } = await spread([index], canaryCatcher(5), threads).next();
  expect(value).toStrictEqual(await canaryCatcher(5)(index));
  expect([value.found.rule, threads.jobsDone]).toEqual(['exact scope', 1]);
});
