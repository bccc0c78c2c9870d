import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { desk, FILESYSTEM } from './desk.ts';

test('a write goes from dry run to live once, across two eras, two proxies and a restart', async () => {
  const { folder, store, approver, connector, connect } = await desk({
    mcpServers: { files: { type: 'stdio', command: process.execPath, args: [FILESYSTEM, 'scratch'], autoApprove: [] } },
    interlock: { files: { reads: ['read_text_file'] } },
  });
  const note = { path: join(folder, 'scratch', 'a.txt'), content: 'hello' };
  const [old, modern] = await Promise.all([connect(), connect({ pin: '2026-07-28' })]);
  expect([old, modern].map(({ client }) => client.getProtocolEra())).toEqual(['legacy', 'modern']);
  expect((await modern.client.listTools()).tools.map(({ name }) => name)).toContain('write_file');
  expect((await old.call('read_text_file', { path: note.path })).content[0].text).toMatch(/^ENOENT/);
  expect((await old.call('write_file', { ...note, approved: true })).code).toBe('invalid_arguments');
  const edit = { path: note.path, edits: [{ oldText: 'a', newText: 'b', all: true }] };
  expect((await old.call('edit_file', edit)).message).toContain('edits.0.all');
  expect((await connector('enable', 'files', '--tools', 'write_file', '--for', '7d', '--yes')).code).toBe(1);
  await old.goLive('files', 'write_file', note, { check: true });
  expect(existsSync(note.path)).toBe(false);

  const { approval, command } = await old.call('write_file', note);
  expect(command).toBe(`interlock approvals grant ${approval.id} --store ${store}`);
  await old.client.close();
  await approver.grant(approval.id, { by: 'dana' });
  const again = await connect();
  const both = await Promise.all([again, modern].map(({ call }) => call('interlock_execute', { id: approval.id })));
  expect(both.filter(({ content }) => content)).toHaveLength(1);
  expect(readFileSync(note.path, 'utf8')).toBe('hello');

  const repeat = await modern.call('write_file', note);
  expect(repeat).toMatchObject({
    code: 'already_done',
    command: expect.stringContaining(`reopen files ${approval.id}`),
  });
  expect(await approver.pending()).toEqual([]);
  rmSync(note.path);
  await modern.call('read_text_file', { path: note.path });
  const reopen = async (id) => JSON.parse((await connector('reopen', 'files', id, '--json')).stdout).approval.id;
  const rejected = await reopen(approval.id);
  await approver.reject(rejected, { by: 'dana' });
  expect((await again.call('write_file', note)).code).toBe('approval_rejected');
  expect(await approver.pending()).toEqual([]);
  await approver.grant(await reopen(rejected), { by: 'dana' });
  expect((await connector('disable', 'files')).code).toBe(0);
  expect((await again.call('write_file', note)).command).toContain('connector enable files --tools write_file');
  expect(existsSync(note.path)).toBe(false);
});
