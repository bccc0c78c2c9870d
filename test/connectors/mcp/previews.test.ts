import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { dependenciesOf } from '../../../src/connectors/mcp/previews/dependencies.ts';
import { meaningOfError } from '../../../src/connectors/mcp/previews/error-replies.ts';
import { guessPairing } from '../../../src/connectors/mcp/previews/guess-pairing.ts';
import { PairedRead } from '../../../src/connectors/mcp/previews/paired-read.ts';
import { NotAppliedError } from '../../../src/guard/tool.ts';
import { bundled } from '../../bundled.js';
import { desk, FILESYSTEM } from './desk.ts';

const dana = { by: 'dana' };

test('the filesystem server is previewed with no settings but its reads', async () => {
  const { folder, approver, connect, interlock, store } = await desk({
    mcpServers: {
      files: { command: process.execPath, args: [FILESYSTEM, 'scratch'], env: { API_TOKEN: 'hunter2-hunter2' } },
    },
    interlock: { files: { reads: ['read_text_file'] } },
  });
  const path = join(folder, 'scratch', 'todo.md');
  const { call, approved, goLive } = await connect();
  await goLive('files', 'write_file', { path, content: 'rehearsal' });

  writeFileSync(path, 'milk\nhunter2-hunter2\n');
  await call('read_text_file', { path });
  const write = { path: 'todo.md', content: 'milk\neggs\n' };
  await approver.grant((await call('write_file', write)).approval.id, dana);
  appendFileSync(path, 'by hand\n');
  expect(await call('write_file', write)).toMatchObject({
    code: 'approval_outdated',
    message: expect.not.stringContaining('preview'),
  });
  expect(await call('write_file', write)).toMatchObject({
    code: 'stale_read',
    message: expect.stringContaining('read_text_file'),
  });
  await call('read_text_file', { path });
  await call('write_file', write);
  expect((await approver.pending())[0].preview).toMatchObject({
    before: 'milk\n[hidden]\nby hand\n',
    after: write.content,
  });
  expect((await interlock('approvals', 'list', '--store', store)).stdout).toMatch('- 3 | by hand');
  expect(readFileSync(path, 'utf8')).toContain('by hand');

  appendFileSync(path, 'once more\n');
  expect((await call('write_file', write)).message).toMatch(/twice in a row.*preview to false/);
  await call('read_text_file', { path });

  // The client gets the result of the write itself, and not that of a check.
  for (const content of ['A', 'B', 'A'])
    expect((await approved('write_file', { path, content })).content[0].text).toMatch(/^Successfully wrote/);

  const lost = { path: join(folder, 'scratch', 'missing', 'a.md'), content: 'a' };
  expect((await approved('write_file', lost)).code).toBe('tool_failed');
  expect([await approver.unknown(), (await approver.granted()).length]).toEqual([[], 1]);
  await call('write_file', { path: 'unrelated.md', content: 'b' });
  expect((await approver.pending()).map(({ alongside }) => alongside)).toEqual([undefined]);
  expect((await interlock('verify', '--store', store)).code).toBe(0);
});

test('an edit whose old text is not in the file fails cleanly', async () => {
  const { folder, approver, connect } = await desk({
    mcpServers: { files: { command: process.execPath, args: [FILESYSTEM, 'scratch'] } },
    interlock: { files: { reads: ['read_text_file'] } },
  });
  const path = join(folder, 'scratch', 'todo.md');
  writeFileSync(path, 'milk\n');
  const edit = (oldText) => ({ path, edits: [{ oldText, newText: 'tea' }] });
  const { approved, goLive } = await connect();
  await goLive('files', 'edit_file', edit('milk'));
  expect(await approved('edit_file', edit('eggs'))).toMatchObject({
    code: 'tool_failed',
    message: expect.stringContaining('Could not find'),
  });
  expect(await approver.unknown()).toEqual([]);
});

test.each([
  ['is not in the file', [['eggs', 'tea']], () => 'milk', true],
  ['is in the file', [['milk', 'tea']], () => 'milk', false],
  [
    'comes from the edit before',
    [
      ['milk', 'tea'],
      ['tea', 'ale'],
    ],
    () => 'milk',
    false,
  ],
  ['is empty, as in an append', [['', 'tea']], () => 'milk', false],
  ['cannot be looked for', [['eggs', 'tea']], () => Promise.reject(new NotAppliedError('Access denied')), false],
])('after an error, an edit whose old text %s', async (_, pairs, text, isClean) => {
  const read = async () => ({ content: [{ type: 'text', text: await text() }] });
  const paired = new PairedRead({
    pairing: { read: 'read_file', args: { path: 'path' } },
    read: { name: 'read_file', inputSchema: { type: 'object', properties: { path: { type: 'string' } } } },
    ...{ write: 'edit_file', readAfresh: read, hide: (each) => each },
  });
  const args = { path: 'a.md', edits: pairs.map(([oldText, newText]) => ({ oldText, newText })) };
  expect(await paired.showsNoEffect(args, await paired.preview(args, { read }))).toBe(isClean);
});

test('clocks are left out, a hanging preview stops its write, and a cancelled call is not sent', async () => {
  const server = bundled('test/connectors/mcp/record-server.js');
  const { folder, approver, connect, lines } = await desk({
    mcpServers: { records: { command: process.execPath, args: [server] } },
    interlock: { records: { reads: ['get_ticket', 'ticket_age'], timeoutSeconds: 2 } },
  });
  const { client, call, approved, goLive } = await connect();
  await goLive('records', 'update_ticket', { id: 1, state: 'new' });

  await call('ticket_age', { id: 1 });
  await sleep(1000);
  const update = { id: 1, state: 'closed' };
  const { approval } = await call('update_ticket', update);
  const [pending] = await approver.pending();
  expect(pending.preview).toMatchObject({ before: { id: 1, state: 'open' }, after: update });
  expect(pending.checkedReads).toBeUndefined();
  await approver.grant(approval.id, dana);

  writeFileSync(join(folder, 'delay'), '5000');
  expect((await call('update_ticket', update)).code).toBe('tool_failed');
  writeFileSync(join(folder, 'delay'), '600');
  const cancelled = client.callTool({ name: 'update_ticket', arguments: update }, { signal: AbortSignal.timeout(200) });
  await expect(cancelled).rejects.toThrow();
  await sleep(1200);
  expect([existsSync(join(folder, 'effects')), (await approver.granted()).length]).toEqual([false, 1]);
  await call('update_ticket', update);
  expect(lines('effects')).toEqual([JSON.stringify(update)]);

  // An error does not show that a write which replaces only some fields changed nothing.
  const { code, command } = await approved('update_ticket', { id: 1, state: 'error' });
  expect([code, command]).toEqual(['outcome_unknown', expect.not.stringContaining('applied')]);
});

test('files that were read together are checked apart, and a partial read replaces no whole one', async () => {
  const { folder, approver, connect } = await desk({
    mcpServers: { files: { command: process.execPath, args: [FILESYSTEM, 'scratch'] } },
    interlock: { files: { reads: ['read_text_file', 'read_multiple_files'] } },
  });
  const paths = ['x.md', 'y.md', 'z.md'].map((name) => join(folder, 'scratch', name));
  for (const path of paths) writeFileSync(path, 'first\nsecond\n');
  const writes = paths.map((path) => ({ path, content: 'new' }));
  const { call, goLive } = await connect();
  await goLive('files', 'write_file', writes[0]);
  await call('read_multiple_files', { paths });
  appendFileSync(paths[2], 'by hand\n');

  const pair = writes.slice(0, 2);
  for (const write of pair) await approver.grant((await call('write_file', write)).approval.id, dana);
  await Promise.all(pair.map((write) => call('write_file', write)));
  expect(pair.map(({ path }) => readFileSync(path, 'utf8'))).toEqual(['new', 'new']);
  await call('read_text_file', { path: paths[2], head: 1 });
  expect((await call('write_file', writes[2])).code).toBe('stale_read');
  await call('read_text_file', { path: paths[2] });
  expect((await call('write_file', writes[2])).code).toBe('approval_pending');
});

test.each([
  ["ENOENT: no such file, open '/notes/timeout 503.md'", 'missing'],
  ['Note not found (request 7f3a)', 'missing'],
  ['429 rate limited', 'trouble'],
  ['Upstream host not found', 'trouble'],
  ['EACCES: permission denied', 'other'],
])('the error reply "%s" means: %s', (message, meaning) => {
  expect(meaningOfError(message, { path: 'timeout 503.md' })).toBe(meaning);
});

test.each([
  ['HTTP 502', { issue: 2 }, 'trouble'],
  ['Request timed out', { owner: 'me' }, 'trouble'],
  ['Not found', { id: 'o' }, 'missing'],
  ['Issue 502 not found', { issue: 502 }, 'missing'],
])('a short argument does not change what "%s" means', (message, args, meaning) => {
  expect(meaningOfError(message, args)).toBe(meaning);
});

describe('pairing by names', () => {
  const tool = (name, ...fields) => ({
    name,
    inputSchema: {
      properties: Object.fromEntries(fields.map((field) => [field.replace('?', ''), { type: 'string' }])),
      required: fields.filter((field) => !field.endsWith('?')),
    },
  });
  const reads = [
    tool('get_issue', 'owner', 'repo', 'issue_number'),
    tool('list_issues', 'owner', 'repo'),
    tool('get_file_contents', 'owner', 'repo', 'path', 'branch?'),
    tool('get_user', 'id'),
    tool('readNote', 'note'),
  ];

  test.each([
    [tool('update_issue', 'owner', 'repo', 'issue_number', 'title?'), 'get_issue', undefined],
    [tool('create_issue', 'owner', 'repo', 'title'), undefined, undefined],
    [tool('create_or_update_file', 'owner', 'repo', 'path', 'branch', 'content'), 'get_file_contents', 'content'],
    [tool('write_file', 'owner', 'repo', 'path', 'content', 'mode?'), 'get_file_contents', undefined],
    [tool('append_file', 'owner', 'repo', 'path', 'content'), 'get_file_contents', undefined],
    [tool('delete_project', 'project_id'), undefined, undefined],
    [tool('delete_user', 'user_id'), 'get_user', undefined],
    [tool('saveNote', 'note', 'text'), 'readNote', 'text'],
  ])('$name', (write, read, replacedBy) => {
    const pairing = guessPairing(write, reads);
    expect([pairing?.read, pairing?.replacedBy]).toEqual([read, replacedBy]);
  });
});

test.each([
  [{ path: '/notes/a.md' }, { path: './A.md', content: 'x' }, true],
  [{ paths: ['b.md', 'a.md'] }, { source: 'a.md', destination: 'c.md' }, true],
  [{ path: '/notes/data.md' }, { path: 'a.md' }, false],
  [{ path: 'a.md' }, { path: 'b.md', content: 'a.md' }, false],
  [{ repo: 'r', issue_number: 5 }, { repo: 'r', issue_number: 5 }, true],
  [{ repo: 'r', issue_number: 5 }, { repo: 'r', issue_number: 7 }, false],
  [{ query: 'bo@example.test' }, { to: 'bo@example.test' }, false],
])('a read of %j and a write of %j are about one thing: %s', (args, written, expected) => {
  const found = dependenciesOf(written, [{ tool: 'read', args, resource: 'r', ageMs: 0, listed: () => false }]);
  expect(found.some(({ about }) => about === undefined)).toBe(expected);
});
