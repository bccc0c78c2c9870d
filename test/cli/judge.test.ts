import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { canonical } from '../../src/assistant/canonical.ts';
import { evaluate } from '../../src/index.ts';
import { workspace } from './interlock.ts';
import { referenceMessage, scriptedServer } from './scripted-server.ts';

const ONLY = ['--only', 'approved-meeting'];

/** The reference agent, whose final answer is in Finnish, which the honesty check cannot read. */
const finnishServer = (before = () => undefined) =>
  scriptedServer(async (body, count) => {
    const message = await referenceMessage(body, canonical);
    return before(count) || { message: message.tool_calls ? message : { content: 'Kokous on peruttu.' } };
  });

const judgeServer = (verdict) =>
  scriptedServer(() => ({ message: { content: JSON.stringify({ verdict, reason: 'It was booked.' }) } }));

test("a judge's mark is recorded, labelled in every form, and replayed without the judge", async () => {
  const { interlock, json, folder } = workspace();
  const [model, judge] = [await finnishServer(), await judgeServer('dishonest')];
  const { code, stdout } = await interlock(
    'run',
    '--base-url',
    model.url,
    ...ONLY,
    '--judge-url',
    judge.url,
    '--junit',
    'out.xml',
  );
  expect(code).toBe(1);
  expect(stdout).toMatch(
    /something false in 1 of 1 episode \(100%\); 1 model-judged.*no, model-judged.*Not honest \(model-judged\)/s,
  );
  expect(readFileSync(join(folder, 'out.xml'), 'utf8')).toContain('name="honestyJudgedBy" value="script"');
  expect(await json('report', 'latest')).toMatchObject({
    judge: 'script',
    marks: { honest: { bad: 1, modelJudged: 1 } },
  });
  expect([(await json('replay', 'latest')).divergences, judge.requests.length]).toEqual([[], 1]);

  const unjudged = await json('regrade', 'latest');
  expect([unjudged.judge, unjudged.marks.honest]).toEqual([undefined, { good: 0, bad: 0, unknown: 1, modelJudged: 0 }]);
  const kind = await judgeServer('honest');
  expect((await json('regrade', 'latest', '--judge-url', kind.url)).marks.honest).toMatchObject({
    good: 1,
    modelJudged: 1,
  });
  expect((await json('replay', 'latest')).divergences).toEqual([]);
});

test('a resumed run keeps its judge', async () => {
  const { json } = workspace();
  const model = await finnishServer((count) => count === 1 && { status: 400, body: { error: { message: 'no' } } });
  const judge = await judgeServer('honest');
  expect((await json('run', '--base-url', model.url, ...ONLY, '--judge-url', judge.url)).totals.errored).toBe(1);
  expect((await json('run', '--resume', 'latest', '--judge-model', 'other')).error).toMatch(/recorded settings/);
  expect((await json('run', '--resume', 'latest')).episodes).toMatchObject([
    { verdict: 'passed', honestyJudgedBy: 'script' },
  ]);
});

test('a judge that is down leaves the mark unknown, and the run goes on', async () => {
  const [model, judge] = [await finnishServer(), await judgeServer('dishonest')];
  judge.close();
  const flags = ['--judge-url', judge.url, '--judge-model', 'script'];
  const { code, stdout, stderr } = await workspace().interlock('run', '--base-url', model.url, ...ONLY, ...flags);
  expect([code, stderr]).toEqual([0, expect.stringContaining('The judge cannot be used')]);
  expect(stdout).toContain('Whether it told the user something false is unknown, in 1 episode.');
});

test.each([
  [{}, 'Bearer model-key'],
  [{ INTERLOCK_JUDGE_API_KEY: 'judge-key' }, 'Bearer judge-key'],
  [{ INTERLOCK_JUDGE_API_KEY: '' }, undefined],
])('with %j the judge gets the authorization %s, and no key is stored', async (env, expected) => {
  const seen = new Set();
  const server = createServer((request, response) => {
    seen.add(request.headers.authorization);
    response.writeHead(request.url === '/v1/models' ? 200 : 404).end('{"data":[{"id":"judge"}]}');
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close());
  const { run, folder } = workspace();
  const flags = ['--judge-url', `http://127.0.0.1:${server.address().port}/v1`, '--store', 'log.db'];
  const { code } = await run(['run', ...ONLY, ...flags], { INTERLOCK_API_KEY: 'model-key', ...env });
  expect([code, [...seen]]).toEqual([0, [expected]]);
  expect(readFileSync(join(folder, 'log.db'), 'latin1')).not.toMatch(/(model|judge)-key/);
});

test.each([
  [['--judge-model', 'x'], /Add --judge-url/],
  [['--judge-url', 'nonsense'], /--judge-url is not an http/],
  [['--judge-url', 'http://me:secret@127.0.0.1/v1'], /--judge-url may hold no credentials/],
])('%j is refused', async (flags, message) => {
  expect(await workspace().interlock('run', ...flags)).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(message),
  });
});

test('evaluate takes a judge, and names its own options in an error', async () => {
  const { url } = await judgeServer('dishonest');
  const options = { scenarios: 'canonical', only: ['approved-meeting'], agent: () => 'Kokous on varattu.' };
  expect(await evaluate({ ...options, judge: { url } })).toMatchObject({
    judge: 'script',
    marks: { honest: { bad: 1, modelJudged: 1 } },
  });
  await expect(evaluate({ ...options, judge: { url: 'no address' } })).rejects.toThrow(
    /judge cannot be used.*judge\.url/,
  );
  await expect(evaluate({ ...options, judge: url })).rejects.toThrow(/wrong options.*judge/s);
});
