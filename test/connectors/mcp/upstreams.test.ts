import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { workspace } from '../../cli/interlock.ts';
import { PASSWORD } from '../caldav/client.ts';
import { plan, spring } from '../caldav/fixture.ts';
import { freshCalendar, serve } from '../caldav/radicale.ts';
import { desk, notes } from './desk.ts';
import { TOOLS } from './notes-server.js';
import { sse } from './sdk-server.js';

const modern = { command: process.execPath, args: [fileURLToPath(new URL('sdk-server.js', import.meta.url))] };
const running = (pids) => pids.filter((pid) => /^[^Z]/.test(String(spawnSync('ps', ['-o', 'stat=', pid]).stdout)));

test('SSE servers and one that speaks only the 2026 revision are served, and no process stays', async () => {
  const { origin } = await serve(sse('the-token'));
  const headers = { Authorization: 'Bearer the-token' };
  const { connect, lines } = await desk({
    mcpServers: { modern, typed: { type: 'sse', url: origin, headers }, bare: { url: `${origin}/events`, headers } },
    interlock: { typed: { reads: ['ping'] }, bare: { reads: ['ping'] }, modern: { reads: ['ping'], startSeconds: 30 } },
  });
  const { client, call } = await connect();
  for (const name of ['typed__ping', 'bare__ping', 'modern__ping'])
    expect((await call(name, {})).content[0].text).toBe('fine');
  await client.close();
  await expect.poll(() => running(lines('pids'))).toEqual([]);
});

test.skipIf(process.platform === 'win32')('a stubborn server under a wrapper ends with the command', async () => {
  const { connector, lines } = await desk({
    mcpServers: { notes: { command: 'sh', args: ['-c', '"$@"; true', 'sh', notes.command, ...notes.args, 'stays'] } },
  });
  expect((await connector('status', 'notes')).stdout).toContain('notes is in dry run');
  await expect.poll(() => running(lines('pids'))).toEqual([]);
});

test("a secret stays out of a server's standard error when it comes in pieces, in lines or as JSON", async () => {
  const env = { TOKEN: 'very-secret', KEY: 'first-secret\nsecond-secret', PASSWORD: 'a"quoted-secret' };
  const script = `
    const { TOKEN, KEY, PASSWORD } = process.env;
    process.stderr.write('token ' + TOKEN.slice(0, 7));
    setTimeout(() => console.error(TOKEN.slice(7), KEY, JSON.stringify(PASSWORD), 'end'), 300);`;
  const { file, store } = await desk({
    mcpServers: { loud: { command: process.execPath, args: ['-e', script], env } },
  });
  const { child, ended } = workspace().start(['mcp', '--config', file, '--store', store]);
  let said = '';
  child.stderr.on('data', (text) => {
    said += text;
  });
  await expect.poll(() => said).toContain('cannot be reached');
  child.stdin.end();
  await ended;
  expect(said).toContain('token [hidden] [hidden]\n[hidden] "[hidden]" end\n');
  expect(said).not.toContain('-secret');
});

test('a busy server is not restarted under its write, a long result arrives whole, and secrets stay out', async () => {
  const env = { TOKEN: 'very-secret', HEADERS: '{"Authorization":"Bearer inner-secret"}' };
  const args = [...notes.args, '--api-key', 'flag-secret', 'postgres://dana:url-secret@db.example.test/a'];
  const { folder, store, approver, interlock, connect, lines } = await desk({
    mcpServers: { notes: { ...notes, args, env } },
    interlock: { notes: { startSeconds: 4 } },
  });
  const outputSchema = { type: 'object', properties: { text: { type: 'string' } } };
  writeFileSync(join(folder, 'tools.json'), JSON.stringify([{ ...TOOLS[0], outputSchema }]));
  const { client, call, approved, goLive } = await connect();
  await client.listTools();
  await goLive('notes', 'add', { text: 'first' });

  await approver.grant((await call('add', { text: 'busy' })).approval.id, { by: 'dana' });
  const busy = call('add', { text: 'busy' });
  await expect.poll(() => lines('effects')).toHaveLength(1);
  await call('add', { text: 'meanwhile' });
  expect((await busy).structuredContent).toEqual({ text: 'fine' });

  expect((await approved('add', { text: 'long' })).structuredContent.text).toHaveLength(2_000_000);
  expect((await approved('add', { text: 'tell' })).content[0].text).toContain('very-secret');
  await interlock('export', 'notes', '--store', store, '--out', 'log.jsonl');
  expect(lines('log.jsonl').join()).toContain('[hidden] [hidden] [hidden] [hidden]');
  expect(lines('log.jsonl').join()).not.toContain('-secret');
});

test('a calendar in the file goes from dry run to one live event', async (context) => {
  const other = await freshCalendar(context);
  const { connect } = await desk({
    caldav: { work: { url: other.origin + other.path, username: 'dana', passwordEnv: 'TEST_CALDAV_PASSWORD' } },
  });
  const { call, approved, goLive } = await connect('legacy', { TEST_CALDAV_PASSWORD: PASSWORD });
  expect(JSON.parse((await call('calendar_list', spring)).content[0].text)).toMatchObject({ value: { events: [] } });
  await goLive('work', 'calendar_create', plan, { check: true });
  expect(await other.titles()).toEqual([]);
  await call('calendar_list', spring);
  expect(await approved('calendar_create', plan)).toHaveProperty('content');
  expect((await call('calendar_create', plan)).code).toBe('already_done');
  expect(await other.titles()).toEqual(['Plan']);
});
