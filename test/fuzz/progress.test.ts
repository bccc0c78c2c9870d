import { expect, test } from 'vitest';
import { MACHINES } from '../../machines/guard/rules.ts';
import { canaries } from '../../src/fuzz/canaries.ts';
import { sample } from '../../src/fuzz/sample.ts';
import { play } from '../../src/fuzz/trial.ts';

const job = sample.jobs.findIndex(({ name }) => name === 'send "yes "');

/** With 299,999 and -900,000, these are the shrunk steps of seed 77123. */
const killedWhileWriting = (aheadMs, thenMs) => [
  { do: 'request', job },
  { do: 'grant', job },
  { do: 'call', job, fault: 'held' },
  { do: 'jump', ms: aheadMs },
  { do: 'restart' },
  { do: 'jump', ms: thenMs },
  { do: 'finish', job },
];
const violationOf = async (target, steps) => (await play(target, steps)).log.violation;

test('a correct agent finishes after a kill and a clock that jumps back', async () => {
  expect(await violationOf(sample, killedWhileWriting(299_999, -900_000))).toBeUndefined();
});

test('it finishes however far the clock jumps back', async () => {
  for (let backMs = 0; backMs <= 1_500_000; backMs += 30_000) {
    for (const aheadMs of [-1, 0, 1]) {
      expect(await violationOf(sample, killedWhileWriting(aheadMs, -backMs)), `${backMs} ms back`).toBeUndefined();
    }
  }
});

test('the same steps catch a guard whose killed writes run for ever', async () => {
  const { target } = canaries.find(({ name }) => name === 'progress');
  expect(await violationOf(target, killedWhileWriting(299_999, -900_000))).toMatchObject({ rule: 'progress' });
});

test('they also catch a guard that lets a jump back keep a killed write running', async () => {
  const overdue = ({ context, event }) => event.at >= context.since + context.timeoutMs;
  const machines = { ...MACHINES, write: MACHINES.write.provide({ guards: { overdue } }) };
  expect(await violationOf({ ...sample, machines }, killedWhileWriting(299_999, -900_000))).toMatchObject({
    rule: 'progress',
  });
});
