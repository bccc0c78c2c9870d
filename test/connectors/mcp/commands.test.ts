import { readFileSync, writeFileSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { risks } from '../../../src/connectors/mcp/risks.ts';
import { workspace } from '../../cli/interlock.ts';
import { desk, notes } from './desk.ts';

test.each([
  ['/home/dana', '/home/dana/.interlock/live.db', true],
  ['/home/dana', '/home/dana/..data/live.db', true],
  ['/home/dana/notes', '/home/dana/.interlock/live.db', false],
])('whether a server that is given %s can reach %s', (folder, path, reaches) => {
  const entry = { name: 'files', server: { cwd: '/', args: [folder], env: {} } };
  const warning = `files is given a folder that holds ${path}. A write there could bypass the guard.`;
  expect(risks({ entry, tools: [] }, [path])).toEqual(reaches ? [warning] : []);
});

test('setup keeps only confirmed reads, warns of bypasses, and writes the file that the gate finds', async () => {
  const { folder, start, run } = workspace();
  const home = { HOME: folder, USERPROFILE: folder, NOTES_TOKEN: 'very-secret' };
  const two = { ...notes, env: { TOKEN: `\${NOTES_TOKEN}` } };
  const given = JSON.stringify({ mcpServers: { one: notes, two, off: { ...notes, disabled: true } } });
  writeFileSync(join(folder, 'client.json'), given);
  const { child, ended } = start(['mcp', 'setup', 'client.json', '--json'], home);
  child.stdin.end('y\nn\n');
  const { config, reads, entry, warnings } = JSON.parse((await ended).stdout);
  expect(reads).toEqual({ one: ['look'], two: [] });
  expect(entry.mcpServers.interlock.args.slice(1)).toEqual(['mcp', '--config', config]);
  expect(warnings.join()).toMatch(/still lists one, two.*off is disabled.*NOTES_TOKEN/);
  expect(readFileSync(config, 'utf8')).not.toContain('very-secret');
  expect(readFileSync(join(folder, 'client.json'), 'utf8')).toBe(given);
  expect((await run(['connector', 'status', 'one'], home)).stdout).toContain('Missing: an approved dry-run');
});

test('a lapsed enablement gives its renewal, enabling needs a yes, and reset goes back to dry run', async () => {
  const { connector, connect, lines } = await desk({ mcpServers: { notes } });
  const { call, approved } = await connect();
  const enable = (tools, ...more) => connector('enable', 'notes', '--tools', tools, '--for', ...more);
  await approved('add', { text: 'a' });
  await connector('check', 'notes');
  expect(await enable('ad', '1h')).toMatchObject({ code: 2, stderr: expect.stringContaining('It has: add, look') });
  expect(await enable('add', '1h')).toMatchObject({ code: 1, stderr: expect.stringContaining("a person's yes") });
  await enable('add', '1s', '--yes');
  await expect.poll(async () => (await call('add', { text: 'b' })).message).toContain('lapsed');
  const { command } = await call('add', { text: 'b' });
  expect(JSON.parse((await connector('status', 'notes', '--json')).stdout)).toMatchObject({ next: command });
  expect((await connector(...command.split(' --config')[0].split(' ').slice(2), '--yes')).code).toBe(0);
  await approved('add', { text: 'c' });
  await connector('reset', 'notes');
  expect((await approved('add', { text: 'd' })).code).toBe('dry_run');
  expect(lines('effects')).toEqual(['{"text":"c"}']);
});

test.each(['~', '~/.interlock', `--root=${homedir()}`])('a server that is given %s can reach the store', (folder) => {
  const entry = { name: 'files', server: { cwd: tmpdir(), args: [folder] } };
  expect(risks({ entry, tools: [] }, [join(homedir(), '.interlock', 'live.db')])).toEqual([
    expect.stringContaining('could bypass the guard'),
  ]);
});
