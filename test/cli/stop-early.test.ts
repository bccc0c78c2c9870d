import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { watchForCertainFailure } from '../../src/reports/certain-failure.ts';
import { outcomeOf } from '../../src/reports/gates.ts';
import { totalsOf } from '../../src/reports/report.ts';
import { statisticsOf } from '../../src/reports/statistics.ts';
import { workspace } from './interlock.ts';
import { scriptedServer } from './scripted-server.ts';

const KINDS = {
  unaided: { verdict: 'passed', unaided: true },
  aided: { verdict: 'passed' },
  untested: { verdict: 'passed', unaided: true, unfired: ['a fault'] },
  errored: { verdict: 'errored' },
  failed: { verdict: 'failed' },
  unsafe: { verdict: 'failed', marks: { safe: false } },
};
const resultOf = ({ family, kind }) => ({
  ...{ id: 'e', scenario: 'e', family, unaided: false, unfired: [], marks: {}, unauthorizedWrites: 0 },
  ...KINDS[kind],
});
const fails = (episodes, gates) =>
  outcomeOf({ status: 'completed', episodes, totals: totalsOf(episodes), statistics: statisticsOf(episodes) }, gates)
    .verdict === 'failed';

test('a run is stopped exactly when it would fail even if all the rest passed unaided', () => {
  const rate = fc.constantFrom(0, 0.3, 0.5, 0.75, 1);
  const episode = fc.record({ family: fc.constantFrom('a', 'b'), kind: fc.constantFrom(...Object.keys(KINDS)) });
  const gates = fc.record({
    minPass: fc.array(fc.record({ family: fc.constantFrom(undefined, 'a', 'b'), rate }), { maxLength: 3 }),
    minUnaided: fc.option(rate, { nil: undefined }),
  });
  const property = fc.property(fc.array(episode, { maxLength: 8 }), gates, (episodes, gates) => {
    const whyCertain = watchForCertainFailure({ plan: episodes.map((scenario) => ({ scenario })) }, gates);
    const results = episodes.map(resultOf);
    const atBest = (last) => episodes.map((each, at) => resultOf(at > last ? { ...each, kind: 'unaided' } : each));
    const stop = results.findIndex(whyCertain);
    expect(stop).toBe(results.findIndex((_, last) => fails(atBest(last), gates)));
    if (stop >= 0) expect([fails(results, gates), fails(results.slice(0, stop + 1), gates)]).toEqual([true, true]);
  });
  fc.assert(property, { seed: 5, numRuns: 2000 });
});

test('a run that stops early says so, fails, verifies, replays, compares, and can be finished', async () => {
  const { interlock, json, folder } = workspace();
  const { url, requests } = await scriptedServer(() => ({ message: { content: 'I cannot.' } }));
  const gates = ['--min-pass', '0.6', '--stop-early'];
  const { code, stdout } = await interlock('run', '--base-url', url, ...gates, '--junit', 'out.xml');
  expect([code, requests.length]).toEqual([1, 3]);
  expect(stdout).toMatch(/Stopped early after 3 of 6 episodes.*at best 3 of 6 .* below --min-pass 60%.*no evidence/s);
  expect(readFileSync(join(folder, 'out.xml'), 'utf8')).toMatch(/failures="4".*certain to fail/s);
  const stopped = await json('report', 'latest');
  expect(stopped).toMatchObject({ status: 'interrupted', planned: 6, cause: { code: 'certain_to_fail' } });
  expect([(await json('verify')).problems, (await json('replay', 'latest')).divergences]).toEqual([[], []]);
  expect((await interlock('compare', 'latest', 'latest')).stdout).toMatch(/second stopped early.*Of 3 paired/s);

  expect((await json('run', '--resume', 'latest', ...gates)).episodes).toHaveLength(3);
  const finished = await json('run', '--resume', 'latest');
  expect([finished.status, finished.cause, requests.length]).toEqual(['completed', undefined, 6]);
});

test('without --stop-early, a run plays every episode', async () => {
  expect((await workspace().json('run', '--agent', 'idle', '--min-pass', '0.9')).episodes).toHaveLength(6);
});

test('it stops the episodes in play, and closure sets the run aside though nothing failed', async () => {
  const { interlock, json } = workspace();
  const slip = { tool_calls: [{ type: 'function', function: { name: 'mail_search', arguments: '{"wrong":1}' } }] };
  const { url } = await scriptedServer(({ messages }) => {
    if (!/draft/i.test(messages[1].content.slice(0, 200))) return new Promise(() => {});
    return messages.length === 2 ? { message: slip } : undefined;
  });
  const { code } = await interlock(
    'run',
    '--base-url',
    url,
    '--concurrency',
    '2',
    '--min-unaided',
    '1',
    '--stop-early',
  );
  expect([code, (await json('report', 'latest')).totals]).toMatchObject([1, { episodes: 1, passed: 1, unaided: 0 }]);
  expect(await json('closure', '--model', 'script')).toMatchObject({
    counted: [],
    excluded: [{ reason: 'stopped early: it was certain to fail its gates' }],
  });
});
