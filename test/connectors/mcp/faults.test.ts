import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { scratchFolder } from '../../events/locations.ts';
import { desk, notes } from './desk.ts';
import { answer, TOOLS } from './notes-server.js';

test('a write that meets a fault is unknown and is sent once, and a changed tool loses its standing', async () => {
  const { folder, approver, connect, lines } = await desk({
    mcpServers: { notes: { ...notes, env: { TOKEN: 'very-secret' } }, gone: { command: './no-such-program' } },
    interlock: {
      notes: { reads: ['look'], timeoutSeconds: 1, startSeconds: 4, stale: ['moved'], notApplied: [-32050] },
    },
  });
  const { client, call, approved, goLive } = await connect();
  await goLive('notes', 'add', { text: 'first' });
  const faults = ['error', 'nonsense', 'die', 'freeze'];
  for (const text of faults) {
    expect((await approved('add', { text })).code).toBe('outcome_unknown');
    expect((await call('add', { text })).command).toContain('approvals resolve w_');
  }
  expect(lines('effects')).toEqual(faults.map((text) => JSON.stringify({ text })));
  await approver.resolve((await approver.unknown())[0].id, { by: 'dana', applied: false });
  expect((await call('add', { text: 'error' })).code).toBe('approval_pending');
  expect(await approved('add', { text: 'code' })).toMatchObject({
    code: 'tool_failed',
    message: expect.stringContaining('for [hidden]'),
  });
  expect((await approved('add', { text: 'error: moved' })).code).toBe('stale_read');
  await call('look', {});

  const { approval } = await call('add', { text: 'last' });
  await approver.grant(approval.id, { by: 'dana' });
  const changed = { name: 'add', inputSchema: { type: 'object', properties: { text: { type: 'string' } } } };
  writeFileSync(join(folder, 'tools.json'), JSON.stringify([changed, { ...TOOLS[1], name: 'new' }]));
  expect((await call('add', { text: 'last' })).code).toBe('connector_disabled');
  expect((await call('interlock_execute', { id: approval.id })).code).toBe('connector_disabled');
  expect((await call('new', { text: 'last' })).message).toContain('new is in dry run');
  expect(lines('effects').join()).not.toContain('last');
  await client.close();
  for (const pid of lines('pids')) expect(() => process.kill(Number(pid), 0)).toThrow();
});

test('an HTTP server stands beside a stdio one, and their clashing tools are renamed', async () => {
  const remote = scratchFolder();
  const server = createServer(async (request, response) => {
    const message = request.method === 'POST' ? await json(request) : undefined;
    if (message?.id === undefined) return response.writeHead(message ? 202 : 405).end();
    const reply = { jsonrpc: '2.0', id: message.id, ...(await answer(remote, message)) };
    response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(reply));
  }).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const { connect } = await desk({
    mcpServers: { near: notes, far: { url: `http://127.0.0.1:${server.address().port}/mcp` } },
    interlock: { near: { reads: ['look'] }, far: { reads: ['look'] } },
  });
  const { client, call } = await connect();
  const names = (await client.listTools()).tools.map(({ name }) => name);
  expect(names).toEqual(['near__add', 'near__look', 'far__add', 'far__look', 'interlock_execute']);
  expect((await call('far__look', {})).content[0].text).toBe('fine');
  server.close().closeAllConnections();
  expect((await call('far__add', { text: 'a' })).code).toBe('tool_failed');
  expect((await call('near__look', {})).content[0].text).toBe('fine');
  await expect(call('nothing', {})).rejects.toThrow('There is no tool');
});

test('a late answer settles a write, an announced change shuts it, and a mute server can be disabled', async () => {
  const { folder, approver, connector, connect, lines } = await desk({
    mcpServers: {
      notes: { ...notes, args: [...notes.args, 'announces'] },
      mute: { command: process.execPath, args: ['-e', 'process.stdin.resume()'] },
    },
    interlock: { notes: { timeoutSeconds: 1 }, mute: { startSeconds: 0.5 } },
  });
  const { call, approved, goLive } = await connect();
  await goLive('notes', 'add', { text: 'first' });
  expect((await approved('add', { text: 'late' })).code).toBe('outcome_unknown');
  await expect.poll(() => approver.unknown()).toEqual([]);
  expect((await call('add', { text: 'late' })).code).toBe('already_done');
  expect(lines('effects')).toHaveLength(1);

  const inputSchema = { type: 'object', properties: { text: { type: 'string' } } };
  writeFileSync(join(folder, 'tools.json'), JSON.stringify([{ name: 'add', inputSchema }]));
  await expect.poll(async () => (await call('add', { text: 'b' })).code).toBe('connector_disabled');
  expect((await connector('disable', 'mute')).code).toBe(0);
});
