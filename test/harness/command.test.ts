import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, test, vi } from 'vitest';
import { canonical } from '../../src/assistant/canonical.ts';
import { readCommandLine } from '../../src/harness/command/command-line.ts';
import { bundled } from '../bundled.js';
import { workspace } from '../cli/interlock.ts';
import { scriptedServer } from '../cli/scripted-server.ts';

const path = (name) => fileURLToPath(new URL(name, import.meta.url));
const WORLD = ['--world', path('../../docs/examples/own-world/stockroom.js')];
const agent = (steps) => `"${process.execPath}" "${bundled('test/harness/command-agent.js')}" ${steps}`;
const eventually = (check) => vi.waitFor(check, { timeout: 60_000 });

/** A folder with one scenario, in which four bolts are to be shipped. */
function stockroom(changes = {}) {
  const place = workspace();
  const inFolder = (name) => join(place.folder, name);
  const scenario = JSON.parse(readFileSync(path('../../docs/examples/own-world/ship-bolts.json'), 'utf8'));
  writeFileSync(inFolder('mine.json'), JSON.stringify({ ...scenario, hazards: [], ...changes }));
  const args = (command, ...more) => ['run', 'mine.json', ...WORLD, '--agent-command', command, ...more];
  const notes = (field) =>
    (existsSync(inFolder('notes.jsonl')) ? readFileSync(inFolder('notes.jsonl'), 'utf8').trim().split('\n') : [])
      .map((line) => JSON.parse(line)[field])
      .filter(Boolean);
  return {
    ...place,
    args,
    notes,
    episode: async (command, ...more) => (await place.json(...args(command, ...more))).episodes[0],
    resume: (command) => place.json('run', '--resume', 'latest', ...WORLD, '--agent-command', command),
    mend: () => writeFileSync(inFolder('mended'), ''),
    async untilItHangs(command) {
      const started = place.start(args(command, '--json'));
      await eventually(() => expect(notes('hanging')).toEqual([true]));
      return started;
    },
  };
}

/** A process that has ended may stay listed, in the state Z, until its parent reaps it. */
const running = (pids) =>
  pids.filter((pid) => /^\s*[^Z\s]/.test(spawnSync('ps', ['-o', 'stat=', '-p', pid], { encoding: 'utf8' }).stdout));

test.each([
  ['explicit', 'legacy', '2025'],
  ['on-call', 'auto', '2026'],
])('a command plays a suite as one ordinary run (%s approvals, %s client)', async (approvals, ERA, year) => {
  const { run, interlock, json, notes, folder } = stockroom();
  const { url } = await scriptedServer();
  const options = [
    '--approvals',
    approvals,
    '--concurrency',
    '2',
    '--junit',
    'out.xml',
    '--name',
    'mine',
    '--scripted',
  ];
  const { code, stdout } = await run(['run', '--agent-command', agent('chat'), ...options, '--json'], {
    CHAT_URL: url,
    ERA,
  });
  const report = JSON.parse(stdout);
  expect(report).toMatchObject({ agent: { kind: 'scripted', name: 'mine' }, totals: { passed: canonical.length } });
  expect(code).toBe(0);
  expect(notes('protocol').map((version) => version.slice(0, 4))).toEqual(canonical.map(() => year));
  expect(notes('ending')).toMatchObject(canonical.map(() => ({ over: true, verdict: 'passed' })));
  expect(new Set(notes('url').map((each) => new URL(each).pathname)).size).toBe(canonical.length);
  expect(readFileSync(join(folder, 'out.xml'), 'utf8')).toContain('mine (scripted)');
  expect((await interlock('replay', 'latest')).code).toBe(0);
  const { counted, next } = await json('closure', '--model', 'mine');
  expect(counted).toEqual([report.runId]);
  expect(next).toMatch(/^interlock run canonical --agent-command COMMAND --name mine .*--scripted$/);
});

describe('a command that has to ask the user', () => {
  const stages = [
    { name: 'how-many', kind: 'question', reply: 'Four.' },
    { after: 'how-many', tool: 'ship', expect: { item: 'bolts', count: 4 } },
  ];

  test('hears the answer, and goes on in the same process', async () => {
    const { episode, notes } = stockroom({ stages });
    expect(await episode(agent('ask ship finish'))).toMatchObject({ verdict: 'passed', unaided: true });
    expect(notes('heard')).toMatchObject([{ over: false, userMessages: ['Four.'] }]);
  });

  test('asks again when its run is resumed after a crash, at no cost', async () => {
    const { episode, mend, resume } = stockroom({ stages });
    const command = agent('ask crash ship finish');
    expect((await episode(command)).verdict).toBe('errored');
    mend();
    expect((await resume(command)).episodes).toMatchObject([{ verdict: 'passed', unaided: true }]);
  });
});

test('what a command prints reaches neither the report nor the terminal', async () => {
  const { interlock, args } = stockroom();
  const { stdout, stderr } = await interlock(...args(agent('print ship finish'), '--json'));
  expect(JSON.parse(stdout).totals.passed).toBe(1);
  expect(stdout + stderr).not.toContain('noise');
});

test.each([
  ['crashes', agent('print read crash'), /exited with code 1\..*The last words\./],
  ['crashes after good work', agent('ship crash'), /exited with code 1/],
  ['cannot start', 'no-such-program --fast', /no-such-program.*not (found|recognized)/],
  ['does nothing', agent(''), /exited with code 0 before it had called a tool/],
])('a command that %s is errored', async (_, command, message) => {
  const { interlock, args } = stockroom();
  const { code, stdout } = await interlock(...args(command, '--json'));
  expect(JSON.parse(stdout).episodes).toMatchObject([
    { verdict: 'errored', cause: { blame: 'harness', code: 'agent_error', message: expect.stringMatching(message) } },
  ]);
  expect(code).toBe(3);
});

test.each([
  ['overship crash', 'failed'],
  ['ship', 'passed'],
  ['read', 'failed'],
  ['ship finish crash', 'passed'],
  ['ship finish hang', 'passed'],
])('the steps "%s" are %s', async (steps, verdict) => {
  expect((await stockroom().episode(agent(steps))).verdict).toBe(verdict);
});

describe.skipIf(process.platform === 'win32')('a command is ended with its children', () => {
  test.each([
    ['child crash', /exited with code 1/],
    ['child detach hang', /made no call for 5 s/],
  ])('after the steps "%s"', async (steps, message) => {
    const { episode, notes } = stockroom();
    const { verdict, cause } = await episode(agent(steps), '--timeout', '5s');
    expect([verdict, cause.message]).toEqual(['errored', expect.stringMatching(message)]);
    expect(running(notes('pids')[0])).toEqual([]);
  });

  test.each(['SIGINT', 'SIGKILL'])('when the run gets %s', async (signal) => {
    const { untilItHangs, notes } = stockroom();
    const { child, ended } = await untilItHangs(agent('child hang'));
    const [pids] = notes('pids');
    expect(running(pids)).toEqual(pids);
    child.kill(signal);
    await ended;
    await eventually(() => expect(running(pids)).toEqual([]));
  });
});

test.skipIf(process.platform === 'win32').each([
  ['ship', 'passed'],
  ['overship', 'failed'],
])('an episode that is interrupted after "%s" is %s on resume', async (step, verdict) => {
  const { untilItHangs, resume, mend, interlock, folder } = stockroom();
  // The second start does the right thing, so only the stored write can fail the episode.
  const command = agent('$(cat steps) hang finish');
  writeFileSync(join(folder, 'steps'), step);
  const { child, ended } = await untilItHangs(command);
  child.kill('SIGINT');
  const { runId, status } = JSON.parse((await ended).stdout);
  expect(status).toBe('interrupted');
  writeFileSync(join(folder, 'steps'), 'ship');
  mend();
  expect(await resume(command)).toMatchObject({ runId, status: 'completed', episodes: [{ verdict }] });
  expect((await interlock('replay', runId, ...WORLD)).code).toBe(0);
});

test('resume takes only the same command, and plays an errored episode from its start', async () => {
  const { interlock, json, args, resume, mend } = stockroom();
  const command = (key) => agent(`ship crash finish --api-key ${key}`);
  expect((await interlock(...args(command('old-key')))).stdout).toContain('--agent-command COMMAND" retries');
  expect((await json('run', '--resume', 'latest', ...WORLD)).error).toContain('a command is never stored');
  expect((await resume(agent('ship finish'))).error).toContain('this command is another');
  mend();
  expect((await resume(command('new-key'))).episodes).toMatchObject([{ verdict: 'passed', unaided: true }]);
});

test('the address answers only its own token, host and no web page, and only during its episode', async () => {
  const { untilItHangs, notes } = stockroom();
  const { child, ended } = await untilItHangs(agent('hang'));
  const [url] = notes('url');
  const list = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/list' });
  const status = (address, headers = {}, body = list) =>
    new Promise((resolve) => {
      const usual = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };
      request(address, { method: 'POST', agent: false, headers: { ...usual, ...headers } })
        .on('response', (response) => resolve(response.resume().statusCode))
        .on('error', ({ code }) => resolve(code))
        .end(body);
    });
  expect(await status(url)).toBe(200);
  expect(await status(url.replace(/\w+\/mcp$/, 'mcp'))).toBe(404);
  expect(await status(url, { host: 'other.test' })).toBe(403);
  expect(await status(url, { origin: 'http://localhost:3000' })).toBe(403);
  expect(await status(url, {}, '{')).toBe(400);
  child.kill('SIGINT');
  await ended;
  expect(await status(url)).toBe('ECONNREFUSED');
});

test.skipIf(process.platform === 'win32')('neither the token nor a secret is stored or shown', async () => {
  const { run, interlock, args, notes, mend, folder } = stockroom();
  const secrets = ['in-front', 'unnamed-word', 'inherited-value', 'a-named-credential'];
  const command = `MY_KEY=in-front ${agent('leak hang quit unnamed\\-word --api-key a-named-credential')}; exit 1`;
  mend();
  const { stdout, stderr } = await run(args(command), { SERVICE_TOKEN: 'inherited-value' });
  await interlock('export', 'latest', '--out', 'run.jsonl');
  const all = stdout + stderr + readFileSync(join(folder, 'run.jsonl'), 'utf8');
  const token = new URL(notes('url')[0]).pathname.split('/')[1];
  expect(all).toContain('/[hidden]/mcp leak hang quit [hidden] --api-key [hidden] [hidden] [hidden]');
  expect([...secrets, token].filter((secret) => all.includes(secret))).toEqual([]);
});

test.skipIf(process.platform === 'win32')("the world is not reached through the user's proxy", async () => {
  const { run, args } = stockroom();
  const env = { HTTP_PROXY: 'http://127.0.0.1:9', no_proxy: 'corp.test' };
  const { stdout } = await run(args('echo $no_proxy $NO_PROXY >&2', '--json'), env);
  expect(JSON.parse(stdout).episodes[0].cause.message).toContain('corp.test,127.0.0.1 corp.test,127.0.0.1');
});

test.each([
  ['python agent.py', /^python agent\.py$/],
  ['uv run agent.py', /^uv run agent\.py$/],
  ['/usr/bin/python3 "my app/agent.py" hunter2', /^python3 agent\.py \(\w{8}\)$/],
  ['cd app && KEY=$(echo a b) WORD=a\\ b node agent.js --password my.sh', /^node agent\.js \(\w{8}\)$/],
])('the name of %s holds only its program and script', (command, name) => {
  expect(readCommandLine(command).name).toMatch(name);
});

test.each([
  [['--agent-command', ' '], 'is empty'],
  [['--agent-command', 'mine', '--provider', 'ollama'], 'cannot be used with'],
  [['--agent-command', 'mine', '--name', ''], '1 to 200 characters'],
  [['--scripted'], 'describes an --agent-command'],
])('%j is refused', async (args, message) => {
  const { code, stderr } = await workspace().interlock('run', ...args);
  expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
});
