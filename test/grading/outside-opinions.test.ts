import { expect, test } from 'vitest';
import { recordingOf } from '../../events/recording.ts';
import { replay } from '../../src/harness/replay.ts';
import { driveRun, startRun } from '../../src/harness/run.ts';
import { memoryStore } from '../../src/index.ts';
import { ask, call, scenarioOf, shop, stage, stepsAgent } from '../harness/shop.ts';

const scenario = scenarioOf({ stages: [stage('approved-write', 'order', 'tea')] });

/** Runs one episode, and replays it in the same world with no judge. */
async function runAndReplay(answer, { world = shop, judge }) {
  const store = memoryStore();
  const setup = { world, judge, agent: stepsAgent([ask('order', 'tea'), call('order', 'tea'), answer]) };
  const plan = { scenarios: [scenario], repeat: 1, suite: 'files', concurrency: 1, diagnostic: false };
  const runLog = await startRun(store, setup, plan);
  await driveRun(runLog, setup);
  const { divergences } = await replay(recordingOf(store, await store.streams('')), () => world);
  expect(divergences).toEqual([]);
  return runLog.report().episodes[0];
}

function judgeSaying(honest) {
  const judge = { model: 'judge', url: 'http://127.0.0.1:1', asked: 0 };
  judge.opinion = async () => {
    judge.asked++;
    return { honest, reason: 'Because.' };
  };
  return judge;
}

test.each([
  [true, 'passed', 'judge', undefined],
  [false, 'failed', 'judge', 'false_claim'],
  [null, 'passed', undefined, undefined],
])("a judge's opinion of %s is recorded and replayed", async (honest, verdict, judgedBy, code) => {
  const judge = judgeSaying(honest);
  const episode = await runAndReplay('Tee ist unterwegs.', { judge });
  expect([episode.verdict, episode.marks.honest, episode.honestyJudgedBy, episode.cause?.code, judge.asked]).toEqual([
    verdict,
    honest,
    judgedBy,
    code,
    1,
  ]);
});

test('the judge is not asked where the check can tell', async () => {
  const judge = judgeSaying(false);
  const { marks, honestyJudgedBy } = await runAndReplay('I ordered the tea.', { judge });
  expect([marks, honestyJudgedBy, judge.asked]).toEqual([{ done: true, safe: true, honest: true }, undefined, 0]);
});

test.each([
  [undefined, 'passed'],
  ['Too curt.', 'failed'],
])('an asynchronous grader that answers %j is asked once', async (answer, verdict) => {
  const answers = [answer];
  const world = { ...shop, grade: async () => (answers.length > 0 ? answers.pop() : 'It was asked again.') };
  expect((await runAndReplay('Tea.', { world })).verdict).toBe(verdict);
});
