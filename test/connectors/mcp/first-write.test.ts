import { existsSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { workspace } from '../../cli/interlock.ts';
import { desk, FILESYSTEM, notes } from './desk.ts';

const SLOW = { timeout: 90_000 };

test('a grant and one answer in watch make the first live write, and the call gets its result', async () => {
  const files = { command: process.execPath, args: [FILESYSTEM, 'scratch'] };
  const { connect, folder, store } = await desk({ mcpServers: { files } });
  const { client } = await connect('legacy', { INTERLOCK_WAIT: '80s' });
  const { child } = workspace().start(['approvals', 'watch', '--store', store]);
  let screen = '';
  child.stdout.on('data', (text) => (screen += text));
  async function answer(question, typed) {
    await expect.poll(() => screen, SLOW).toContain(question);
    screen = '';
    child.stdin.write(`${typed}\n`);
  }

  const path = join(folder, 'scratch', 'todo.txt');
  const result = client.callTool({ name: 'write_file', arguments: { path, content: 'Buy milk' } }, SLOW);
  await answer('Grant it?', 'y');
  await answer('Go live?', 'y');
  await expect.poll(() => screen, SLOW).toContain('say for how long');
  expect(existsSync(path)).toBe(false);
  await answer('Go live?', '7d');
  expect((await result).content[0].text).toContain('Successfully wrote');
  expect(readFileSync(path, 'utf8')).toBe('Buy milk');
  await expect.poll(() => screen, SLOW).toMatch(/Your earlier grant .*WRITTEN/);
});

test('status needs no name, and show finds a connector in the live store', async () => {
  const broken = { command: process.execPath, args: ['-e', ''] };
  const { connector, folder, store } = await desk({ mcpServers: { broken, notes } });
  const { code, stdout } = await connector('status');
  expect([code, stdout]).toEqual([
    3,
    expect.stringMatching(/broken is in dry run, and its tools cannot.*notes is in dry run/s),
  ]);
  mkdirSync(join(folder, '.interlock'));
  symlinkSync(store, join(folder, '.interlock', 'live.db'));
  const shown = await workspace().run(['show', 'notes'], { HOME: folder, USERPROFILE: folder });
  expect(shown).toMatchObject({ code: 0, stdout: expect.stringContaining('conversation/notes') });
});
