import { expect, onTestFinished, test, vi } from 'vitest';
import { spread } from '../../src/threads/spread.ts';
import { Threads, threadCount } from '../../src/threads/threads.ts';
import square from './squares.js';
import { startedThreads } from './started.ts';

const file = new URL('./squares.js', import.meta.url);
const numbers = Array.from({ length: 500 }, (_, index) => index);

async function outcomeOf(results) {
  const seen = [];
  try {
    for await (const result of results) seen.push(result);
    return { seen };
  } catch (error) {
    return { seen, error };
  }
}

function warnings() {
  const spy = vi.spyOn(process, 'emitWarning').mockImplementation(() => {});
  onTestFinished(() => spy.mockRestore());
  return spy.mock.calls;
}

test.each([1, 3])('with %i threads, the results come in the order of the jobs', async (count) => {
  const threads = await startedThreads({}, { file, count });
  expect(await outcomeOf(spread(numbers, square, threads))).toEqual({ seen: numbers.map((n) => n * n) });
  expect(threads.jobsDone).toBeGreaterThanOrEqual(4 * count);
});

test.each([
  ['one core', 1, 0, 0],
  ['two cores and no limit on memory', 2, 0, 1],
  ['64 cores and 256 MB', 64, 2 ** 28, 0],
  ['64 cores and 1 GB', 64, 2 ** 30, 1],
])('%s: the threads fit both', (_, cores, limitBytes, count) => {
  expect(threadCount(cores, limitBytes)).toBe(count);
});

test('a small input starts no thread', async () => {
  const threads = new Threads(file, {}, 1);
  const start = vi.spyOn(threads, 'start');
  expect(await outcomeOf(spread([1, 2, 3], square, threads))).toEqual({ seen: [1, 4, 9] });
  expect(start).not.toHaveBeenCalled();
});

test('work that goes on starts the threads by itself', async () => {
  const threads = new Threads(file, {}, 1);
  function* untilOneIsDone() {
    while (threads.jobsDone === 0) yield 2;
  }
  for await (const result of spread(untilOneIsDone(), square, threads)) expect(result).toBe(4);
  expect(threads.jobsDone).toBeGreaterThan(0);
});

test('a job that must stay is done on the main thread', async () => {
  const threads = await startedThreads({}, { file });
  const results = spread(
    [1, 2, 3],
    async () => 'here',
    threads,
    (job) => job === 2,
  );
  expect(await outcomeOf(results)).toEqual({ seen: [1, 'here', 9] });
});

test('endless jobs are read only a little ahead of their results', async () => {
  let read = 0;
  let taken = 0;
  function* endless() {
    for (;;) yield read++;
  }
  for await (const _ of spread(endless(), square, await startedThreads({}, { file }))) {
    expect(read - taken).toBeLessThanOrEqual(33);
    if (++taken === 500) break;
  }
});

test.each([
  ['in a thread', [1, 2, 'throw', 4, 5, 6]],
  ['on the main thread', [1, 2, 3, 4, 'throw', 6]],
])('an error %s comes after the results before it, as it was thrown', async (_, jobs) => {
  const warned = warnings();
  const { seen, error } = await outcomeOf(spread(jobs, square, await startedThreads({}, { file })));
  expect(seen).toEqual(jobs.slice(0, jobs.indexOf('throw')).map((n) => n * n));
  expect(error).toStrictEqual(new RangeError('no square'));
  expect(warned).toEqual([]);
});

test('an error in reading the jobs comes after the results before it', async () => {
  function* cutShort() {
    yield* [1, 2];
    throw new Error('cut short');
  }
  const outcome = await outcomeOf(spread(cutShort(), square, await startedThreads({}, { file })));
  expect(outcome).toEqual({ seen: [1, 4], error: new Error('cut short') });
});

test('the jobs of a thread that crashes are done again, with one warning', async () => {
  const warned = warnings();
  const { seen } = await outcomeOf(spread(['crash', ...numbers], square, await startedThreads({}, { file })));
  expect(seen).toEqual(['done again', ...numbers.map((n) => n * n)]);
  expect(warned).toEqual([['A worker thread failed, so the work goes on with one core: the thread broke']]);
});

test('threads that cannot start leave the work to the main thread, with one warning', async () => {
  const warned = warnings();
  const threads = await startedThreads({}, { file: new URL('./missing.js', import.meta.url) });
  expect(await outcomeOf(spread([1, 2], square, threads))).toEqual({ seen: [1, 4] });
  expect(warned).toEqual([[expect.stringContaining('missing.js')]]);
});
