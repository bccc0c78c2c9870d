import { expect, test } from 'vitest';
import { recordingOf } from '../../events/recording.ts';
import { memoryStore } from '../../events/stores/memory-store.ts';
import { assistant } from '../../src/assistant/world.ts';
import { verify } from '../../src/audit/verify.ts';
import { variantOf, worldOfVariant } from '../../src/cli/worlds.ts';
import { resumeRun } from '../../src/harness/resume.ts';
import { driveRun } from '../../src/harness/run.ts';
import { RunLog, TakenOverError } from '../../src/harness/run-log.ts';
import { checkScenarios } from '../../src/scenarios/suites/check.ts';
import { startSuite, suiteOf } from '../../src/scenarios/suites/suite.ts';
import { startedThreads } from './started.ts';

const OPTIONS = { count: 60, seed: 1 };

async function start(agentName, variant = {}) {
  const world = worldOfVariant(variant);
  const players = { world, agent: world.agents[agentName] };
  const store = memoryStore();
  const runLog = await startSuite(store, players, await suiteOf(world, ['adversarial'], OPTIONS), OPTIONS);
  const threads = () => startedThreads({ jobs: 'episodes', variant: variantOf(world, {}), agent: agentName });
  return { store, runLog, players, threads };
}

/** A head covers the episode's random nonce. */
const resultsOf = ({ run }) => [...run.results.values()].map(({ head, ...result }) => result);

async function problemsIn(store) {
  const streams = await store.streams('');
  return (await verify(() => recordingOf(store, streams), {})).problems;
}

test('a run has the same results in the same order with a thread, under its prompt, protocol and rules', async () => {
  const rules = JSON.parse('{ "rules": [{ "name": "no-mail", "tool": "mail_send", "then": "deny" }] }');
  const variant = { system: 'Be brief.', approvals: 'on-call', rules };
  const [alone, helped] = [await start('reference', variant), await start('reference', variant)];
  const threads = await helped.threads();
  await driveRun(alone.runLog, alone.players);
  await driveRun(helped.runLog, { ...helped.players, threads });
  expect(resultsOf(helped.runLog)).toStrictEqual(resultsOf(alone.runLog));
  expect([helped.runLog.run.status, await problemsIn(helped.store)]).toEqual(['completed', []]);
  expect(threads.jobsDone).toBeGreaterThanOrEqual(4);
});

test('--stop-early stops at the same episode, and stores none that was played ahead', async () => {
  const [alone, helped] = [await start('idle'), await start('idle')];
  const stopEarlyUnder = { minPass: [{ rate: 0.75 }] };
  await driveRun(alone.runLog, { ...alone.players, stopEarlyUnder });
  await driveRun(helped.runLog, { ...helped.players, stopEarlyUnder, threads: await helped.threads() });
  expect(resultsOf(helped.runLog)).toStrictEqual(resultsOf(alone.runLog));
  expect(helped.runLog.run.cause).toEqual({ ...alone.runLog.run.cause, code: 'certain_to_fail' });
  expect(await helped.store.streams('episode/')).toHaveLength(alone.runLog.run.results.size);
});

test('an interrupted run keeps the episodes so far, and is resumed', async () => {
  const { store, runLog, players, threads } = await start('reference');
  const interrupt = new AbortController();
  const onResult = () => runLog.run.results.size === 13 && interrupt.abort();
  await driveRun(runLog, { ...players, onResult, signal: interrupt.signal, threads: await threads() });
  expect([runLog.run.status, runLog.run.results.size]).toEqual(['interrupted', 13]);
  await driveRun(await resumeRun(runLog, players), players);
  expect([...runLog.run.results.keys()]).toEqual(runLog.run.plan.map(({ id }) => id));
  expect(await problemsIn(store)).toEqual([]);
});

test('a run that another process has finished stores nothing more', async () => {
  const { store, runLog, players, threads } = await start('idle');
  await driveRun(await resumeRun(await RunLog.open(store, 'latest'), players), players);
  await expect(driveRun(runLog, { ...players, threads: await threads() })).rejects.toThrow(TakenOverError);
  expect(await problemsIn(store)).toEqual([]);
});

test('check counts the same, and lists the same findings in order, with a thread', async () => {
  const { scenarios } = await (await suiteOf(assistant, ['canonical'], {})).choose({ history: [] });
  const mixed = scenarios.map((scenario, at) => (at % 2 ? scenario : { ...scenario, maxRounds: 1 }));
  const threads = await startedThreads({ jobs: 'check', variant: {} });
  const checked = await checkScenarios(assistant, mixed, threads);
  expect(checked).toStrictEqual(await checkScenarios(assistant, mixed));
  expect(checked.problems.length).toBeGreaterThanOrEqual(3);
  expect(threads.jobsDone).toBeGreaterThanOrEqual(4);
});

test("a user's own world is never made again in a thread", () => {
  expect(variantOf(assistant, { world: 'world.js' })).toBeUndefined();
});
