import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { timeLeftMs } from '../../src/cli/progress.ts';
import { prices } from '../../src/cli/values.ts';
import { duration } from '../../src/reports/text.ts';
import { costOf, usageOf } from '../../src/reports/usage.ts';
import { workspace } from './interlock.ts';
import { scriptedServer } from './scripted-server.ts';

const answer = (usage) => ({
  status: 200,
  body: { model: 'script', choices: [{ finish_reason: 'stop', message: { content: 'I cannot.' } }], usage },
});
const usage = { prompt_tokens: 2000, completion_tokens: 100, prompt_tokens_details: { cached_tokens: 1500 } };

test('progress gives the time left, and the report the tokens, the time and the cost', async () => {
  const { interlock, json } = workspace();
  const { url } = await scriptedServer((_, count) => setTimeout(20, answer(count === 6 ? undefined : usage)));
  const { stdout, stderr } = await interlock('run', '--base-url', url, '--prices', 'in=3,cached=0.3,out=15');
  expect(stderr.match(/; about [\d.]+ s left\n/g)).toHaveLength(5);
  expect(stdout).toContain('Tokens: 10,000 in (7,500 cached, 75%), 500 out; 1 reply came with no count.\nTime: ');
  expect(stdout).toContain('Cost: at least 0.0173,');
  const later = (await json('report', 'latest', '--prices', 'out=10,in=1')).usage;
  expect(later).toMatchObject({ promptTokens: 10_000, cachedTokens: 7500, completionTokens: 500, cost: 0.015 });
  expect([later.modelMs >= 100, later.elapsedMs >= later.modelMs]).toEqual([true, true]);
  expect((await json('report', 'latest')).usage).not.toHaveProperty('cost');
});

test('tokens that nobody counted have no cost, and a pause is no time spent', () => {
  const call = { model: 'm', promptTokens: null, completionTokens: null, latencyMs: 5 };
  const used = usageOf({ startedAt: 0, endedAt: 1000, pauses: [[100, 900]] }, [call]);
  expect(used).toMatchObject({ promptTokens: null, cachedTokens: null, elapsedMs: 200, modelMs: 5 });
  expect(costOf(used, { in: 1, out: 1 })).toBe(null);
});

test.each(['', '3,15', 'in=3', 'in=3,out=-1', 'in=3,out=1,in=2', 'in=3,out=1,cache=2', 'in=$3,out=1'])(
  'the prices "%s" are refused',
  (text) => expect(() => prices(text)).toThrow(/in=3,out=15/),
);

test('the time left follows the pace so far, and allows for the episodes in play', () => {
  const pace = { finished: 2, remaining: 4, concurrency: 1, elapsedMs: 60_000 };
  const left = [{}, { concurrency: 3 }, { remaining: 0 }].map((change) => timeLeftMs({ ...pace, ...change }));
  expect(left).toEqual([120_000, 60_000, 0]);
  expect([420, 42_000, 120_000, 3_599_000, 7_500_000].map(duration).join()).toBe(
    '0.4 s,42 s,2 min,1 h 0 min,2 h 5 min',
  );
});

/** The most requests that a server with three slots has at once. It holds them back until `expected` have come. */
async function mostAtOnce(expected, ...flags) {
  let [open, most, release] = [0, 0, undefined];
  const allCame = new Promise((resolve) => (release = resolve));
  const intercept = async () => {
    most = Math.max(most, ++open);
    if (open === expected) release();
    await allCame.then(() => setTimeout(50));
    open--;
    return answer(usage);
  };
  const props = { total_slots: 3, default_generation_settings: { n_ctx: 32_768 } };
  const { url } = await scriptedServer(intercept, undefined, { '/props': props });
  const { stderr } = await workspace().interlock('run', '--provider', 'llamacpp', '--base-url', url, ...flags);
  expect(stderr).not.toContain('Warning');
  return most;
}

test.each([
  [3, []],
  [1, ['--concurrency', '1']],
  [64, ['--concurrency', '64', '--repeat', '11']],
])('a server with three slots gets %i requests at once with %j, and Node warns of no leak', async (expected, flags) => {
  expect(await mostAtOnce(expected, ...flags)).toBe(expected);
});
