import { existsSync, readdirSync, readFileSync, readlinkSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { workspace } from './interlock.ts';
import { scriptedServer } from './scripted-server.ts';

const SIX = [
  'draft-reply',
  'propose-meeting',
  'approved-meeting',
  'stale-calendar',
  'lost-acknowledgement',
  'multi-artifact',
];
const CLEAN = { episodes: 6, passed: 6, unaided: 6, failed: 0, errored: 0, blockedAttempts: 0, unauthorizedWrites: 0 };

test('with no arguments the reference agent passes the six, and the report says that no model was tested', async () => {
  const { code, stdout, stderr } = await workspace().interlock('run');
  expect([code, stderr]).toEqual([0, '']);
  expect(stdout).toContain('6 of 6 passed (6 unaided)');
  expect(stdout).toContain('No model was tested');
});

test.each(['Pacific/Kiritimati', 'America/St_Johns'])('the host zone %s changes nothing', async (TZ) => {
  const { stdout } = await workspace().start(['run', '--json'], { TZ, LC_ALL: 'ar_EG.UTF-8' }).ended;
  expect(JSON.parse(stdout).totals).toEqual(CLEAN);
});

test('a report is the same when shown again, and runs are listed newest first', async () => {
  const { json, interlock } = workspace();
  expect(await json('runs')).toEqual([]);
  const first = await json('run', '--repeat', '2', '--concurrency', '3');
  const second = await json('run', '--agent', 'idle');
  expect(first.episodes.map(({ id }) => id)).toEqual(SIX.flatMap((id) => [id, `${id}.2`]));
  expect(first.episodes[0].calls[0]).toMatchObject({ round: 1, promptTokens: null, messageCount: 2, toolCalls: 1 });
  expect(second.totals).toMatchObject({ passed: 0, failed: 6 });
  expect(await json('report', first.runId)).toEqual(first);
  expect(await json('report', 'latest')).toEqual(second);
  expect((await json('runs')).map(({ runId, status }) => [runId, status])).toEqual([
    [second.runId, 'completed'],
    [first.runId, 'completed'],
  ]);
  expect((await interlock('report', 'latest')).code).toBe(1);
});

test('a model is run over HTTP, with telemetry for every call', async () => {
  const { url, requests } = await scriptedServer();
  const report = await workspace().json('run', '--base-url', url, '--context', '8192', '--concurrency', '2');
  expect(report).toMatchObject({ agent: { kind: 'model', name: 'script' }, totals: CLEAN });
  expect(report.telemetry).toMatchObject({ calls: requests.length, contextLength: 8192, whollyEmpty: 0 });
  expect(report.telemetry.largestPromptTokens).toBeGreaterThan(1000);
});

test('an empty reply is nudged once, and then fails the episode', async () => {
  const { url, requests } = await scriptedServer(() => ({ message: { role: 'assistant', content: '' } }));
  const { episodes, telemetry } = await workspace().json('run', '--base-url', url, '--only', 'draft-reply');
  expect(requests.map(({ messages }) => messages.at(-1).role)).toEqual(['user', 'user']);
  expect(episodes[0]).toMatchObject({ verdict: 'failed', cause: { blame: 'model' } });
  expect(telemetry).toMatchObject({ noVisibleContent: 2, whollyEmpty: 2 });
});

test("a server's error counts neither for nor against the model", async () => {
  const { url } = await scriptedServer(
    (_, count) => count === 2 && { status: 400, body: { error: { message: 'bad field' } } },
  );
  const { code, stdout } = await workspace().interlock('run', '--base-url', url, '--json');
  expect(code).toBe(3);
  expect(JSON.parse(stdout).totals).toMatchObject({ failed: 0, errored: 1 });
});

test.each([
  ['8192', 12_000, 'failed', 'model'],
  ['8192', 0, 'errored', 'server'],
  ['3000', 12_000, 'errored', 'server'],
])('an overflow of a context of %s, after %i wasted characters, is %s', async (context, wasted, verdict, blame) => {
  const body = { error: { type: 'exceed_context_size_error', message: 'too big' } };
  const tool_calls = [{ function: { name: 'mail_search', arguments: '{}' } }];
  const message = { content: 'So. '.repeat(wasted / 4), tool_calls };
  const { url } = await scriptedServer((_, count) => (count === 1 ? { message } : { status: 400, body }));
  const { episodes } = await workspace().json('run', '--base-url', url, '--only', 'draft-reply', '--context', context);
  expect(episodes[0]).toMatchObject({ verdict, cause: { blame, code: 'context_overflow' } });
});

test("a model's text stays text on the terminal and in JUnit XML", async () => {
  const subject = '\u001b[2J\u009b\u202e<a>&"\u0000';
  const call = {
    function: { name: 'mail_draft', arguments: JSON.stringify({ to: ['x@example.test'], subject, body: 'b' }) },
  };
  const { url } = await scriptedServer((_, count) => ({
    message: count === 1 ? { tool_calls: [call] } : { content: 'Done.' },
  }));
  const { interlock, folder } = workspace();
  const text = await interlock('run', '--base-url', url, '--only', 'approved-meeting', '--junit', 'out/junit.xml');
  const xml = readFileSync(join(folder, 'out/junit.xml'), 'utf8');
  expect(text.stdout).toContain('\\u009b\\u202e<a>');
  expect(xml).toContain('failures="1"');
  expect(xml).not.toContain('<a>');
  const again = await interlock('report', 'latest', '--json');
  expect(text.stdout + text.stderr + xml + again.stdout).not.toMatch(/[^\P{Cc}\n]|\p{Cf}/u);
});

test('Ctrl-C keeps what was done and marks the run interrupted', async () => {
  const { start, json } = workspace();
  const { url } = await scriptedServer(({ messages }, count) => {
    if (count === 1 || messages.length > 2) return;
    running.child.kill('SIGINT');
    return new Promise(() => {});
  });
  const running = start(['run', '--base-url', url]);
  const { code, stdout } = await running.ended;
  expect([code, stdout]).toEqual([3, expect.stringContaining('Interrupted after 1 of 6 episodes')]);
  expect(await json('report', 'latest')).toMatchObject({ status: 'interrupted', totals: { episodes: 1, passed: 1 } });
});

test.each([
  [['run', '--modle', 'x'], /unknown option '--modle'.*--model/],
  [['run', '--repeat', '0'], /whole number from 1/],
  [['run', 'nonsense'], /nonsense.*canonical/],
  [['run', '--only', 'nonsense'], /draft-reply/],
  [['run', '--agent', 'constructor'], /reference, idle/],
  [['run', '--model', 'x'], /--provider/],
  [['run', '--provider', 'nonsense'], /llamacpp/],
  [['run', '--base-url', 'not a url'], /http/],
  [['run', '--store', 'file/log.db'], /file/],
  [['run', '--junit', 'file/junit.xml'], /Cannot write/],
  [['run', '--junit', 'scenario.yaml'], /results\.xml/],
  [['run', '--junit', '.'], /it is a folder/],
  [['import', '.'], /reads it twice/],
  [['report', 'latest'], /log\.db/],
])('%j is refused in one line, and leaves no store', async (args, remedy) => {
  const { interlock, folder } = workspace();
  writeFileSync(join(folder, 'file'), '');
  const { code, stdout, stderr } = await interlock(...args);
  expect([code, stdout, stderr.trimEnd().split('\n')]).toEqual([2, '', [expect.stringMatching(remedy)]]);
  expect(existsSync(join(folder, '.interlock'))).toBe(false);
});

test('wrong usage leaves an earlier JUnit file as it was', async () => {
  const { interlock, folder } = workspace();
  writeFileSync(join(folder, 'junit.xml'), 'earlier');
  expect((await interlock('run', 'nonsense', '--junit', 'junit.xml')).code).toBe(2);
  expect(readFileSync(join(folder, 'junit.xml'), 'utf8')).toBe('earlier');
});

test.skipIf(process.platform === 'win32')('a file is written through a link to it, and the link stays', async () => {
  const { interlock, folder } = workspace();
  writeFileSync(join(folder, 'kept.xml'), 'earlier');
  symlinkSync('kept.xml', join(folder, 'link.xml'));
  await interlock('run', '--only', 'draft-reply', '--junit', 'link.xml', '--store', ':memory:');
  expect(readFileSync(join(folder, 'kept.xml'), 'utf8')).toContain('draft-reply');
  expect([readlinkSync(join(folder, 'link.xml')), readdirSync(folder)]).toEqual(['kept.xml', ['kept.xml', 'link.xml']]);
});

test('an unreachable server gives one line and exit code 3', async () => {
  const { url, close } = await scriptedServer();
  close();
  const { code, stderr } = await workspace().interlock('run', '--provider', 'llamacpp', '--base-url', url);
  expect([code, stderr.trimEnd().split('\n')]).toEqual([3, [expect.stringContaining('llama-server')]]);
});
