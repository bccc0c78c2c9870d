import { describe, expect, test } from 'vitest';
import { freshLocation, SHARED_KINDS, scratchFolder } from '../events/locations.ts';
import { faultsOf } from './checks.js';
import { newTrial, numbers } from './trial.js';

const JOBS = 24;

async function expectCleanRace(trial, planOf) {
  const workers = numbers(4).map((index) => trial.start({ life: 0, racing: true, ...planOf(index) }));
  for (const worker of workers) expect(await worker.next()).toBe('ready');
  for (const worker of workers) worker.resume();
  for (const worker of workers) expect(await worker.next()).toBe('finished');

  expect(await faultsOf(trial, JOBS)).toEqual([]);
  // Not even the keyed service, which would forgive it, is asked twice.
  expect(trial.requests.all()).toHaveLength(JOBS);
  const successes = trial.answers.all().flatMap(({ job, answer }) => (answer === 'ok' ? [job] : []));
  expect(successes.sort((a, b) => a - b)).toEqual(numbers(JOBS));
  expect(trial.points.all().map(({ point }) => point)).toContain('lost a race');
}

describe.for(SHARED_KINDS)('on %s', (kind) => {
  test('of four processes that race for each approval, one gets the write', async (context) => {
    const trial = newTrial(await freshLocation(kind, context), scratchFolder());
    expect(await trial.start({ to: JOBS - 1, approveOnly: true }).ended).toBe('finished');
    await expectCleanRace(trial, () => ({ to: JOBS - 1 }));
  });

  test('four processes that race with approvals of their own all finish', async (context) => {
    const trial = newTrial(await freshLocation(kind, context), scratchFolder());
    await expectCleanRace(trial, (index) => ({ from: (index * JOBS) / 4, to: ((index + 1) * JOBS) / 4 - 1 }));
  });
});
