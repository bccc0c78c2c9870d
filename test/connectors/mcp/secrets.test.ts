import { expect, test } from 'vitest';
import { secretHiders } from '../../../src/connectors/mcp/secrets.ts';
import { desk } from './desk.ts';
import { echo } from './echo.ts';

const hiders = (server) => secretHiders({ command: 'server', args: [], env: {}, headers: {}, cwd: '/', ...server });
const basic = Buffer.from('dana:open-sesame').toString('base64');

test.each([
  [{ args: ['--pat', 'plainword'] }, 'plainword'],
  [{ args: ['--client-secret=plainword'] }, 'plainword'],
  [{ args: ['--password', 'ab1'] }, 'ab1'],
  [{ args: ['-c', 'server --pat plainword --verbose'] }, 'plainword'],
  [{ args: ['run', '-e', 'DB_PASS=two words'] }, 'two words'],
  [{ args: ['--header', 'X-Api-Key: plainword'] }, 'plainword'],
  [{ args: ['--config', '{"apiKey":"plainword"}'] }, 'plainword'],
  [{ args: ['ghp_abcdefghijkl'] }, 'ghp_abcdefghijkl'],
  [{ args: ['https://example.test/s/a1b2c3d4/mcp'] }, 'a1b2c3d4'],
  [{ args: ['postgres://dana:p%40ss-word@db.example.test/a'] }, 'p@ss-word'],
  [{ url: 'https://example.test/s/very-secret-path-part/mcp' }, 'very-secret-path-part'],
  [{ url: 'https://example.test/mcp?api_key=plainword' }, 'plainword'],
  [{ env: { PIN: '4821' } }, '4821'],
  [{ env: { ACME: 'x8Kq2mZ7pL4vN9tR' } }, 'x8Kq2mZ7pL4vN9tR'],
  [{ headers: { Authorization: `Basic ${basic}` } }, 'open-sesame'],
])('%j is a credential, and is hidden everywhere', (server, secret) => {
  for (const hide of Object.values(hiders(server))) expect(hide(`Got ${secret}!`)).toBe('Got [hidden]!');
});

test.each([
  [{ env: { BRANCH: 'feature/JIRA-1234-add-login' } }, 'feature/JIRA-1234-add-login'],
  [{ env: { JIRA_PROJECT_KEY: 'BACKEND', AUTH_MODE: 'device' } }, 'BACKEND'],
  [{ headers: { 'X-Tenant': 'acme-corp' } }, 'acme-corp'],
  [{ args: ['-p', 'plainword'] }, 'plainword'],
  [{ url: 'https://example.test/projects/mcp' }, 'projects'],
])('%j may be ordinary, and is hidden only in errors', (server, value) => {
  const { inResults, inErrors } = hiders(server);
  expect([inResults(`On ${value}.`), inErrors(`On ${value}.`)]).toEqual([`On ${value}.`, 'On [hidden].']);
});

test('paths, switches, the package and words that hold a short secret stay readable in errors', () => {
  const env = { MEMORY_FILE_PATH: '/notes/memory.json', USE_AUTH: 'true', PASSWORD: 'such1' };
  const { inErrors } = hiders({ command: 'npx', args: ['-y', '@acme/files', '--read-only', '/notes'], env });
  const text = '@acme/files --read-only: no such file: /notes/todo.md or /notes/memory.json, true of nonesuch1';
  expect(inErrors(text)).toBe(text);
});

test("a server that quotes its settings leaks none to the client's errors or the log", async () => {
  const server = {
    ...echo,
    args: [...echo.args, '--pat', 'flag-secret'],
    env: { BRANCH: 'release-train', TOKEN: 'env-secret' },
  };
  const { store, interlock, connect, lines } = await desk({
    mcpServers: { server },
    interlock: { server: { reads: ['get'] } },
  });
  const { call, approved, goLive } = await connect();
  await goLive('server', 'put', { id: 1 }, { check: true });
  const quoting = (isError) => ({
    result: JSON.stringify({ isError, content: [{ type: 'text', text: '$SETTINGS' }] }),
  });
  expect((await call('get', quoting(true))).content[0].text).toBe('--pat [hidden] [hidden] [hidden]');
  expect((await approved('put', quoting(true))).message).toContain('--pat [hidden] [hidden] [hidden]');
  await approved('put', quoting(false));
  await interlock('export', 'server', '--store', store, '--out', 'log.jsonl');
  expect(lines('log.jsonl').join()).toContain('--pat [hidden] release-train [hidden]');
  expect(lines('log.jsonl').join()).not.toContain('-secret');
});
