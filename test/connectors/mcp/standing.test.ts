import { copyFileSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readConfig } from '../../../src/connectors/config.ts';
import { serverOffer } from '../../../src/connectors/mcp/offer.ts';
import { Upstream } from '../../../src/connectors/mcp/upstream.ts';
import { workspace } from '../../cli/interlock.ts';
import { desk, FILESYSTEM, notes } from './desk.ts';
import { echoOverHttp } from './echo.ts';
import { TOOLS } from './notes-server.js';

const dana = { by: 'dana' };

test.for(['env', 'headers'])('a grant and an open gate hold for one account in %s', async (part) => {
  const http = await echoOverHttp('json');
  // biome-ignore lint/suspicious/noTemplateCurlyInString: the proxy fills it in.
  const values = { ACCOUNT: '${ACCOUNT:-test}' };
  const [server, tool, field] = part === 'env' ? [notes, 'add', 'text'] : [http.entry, 'put', 'result'];
  const args = { [field]: '{"content":[{"type":"text","text":"sent"}]}' };
  const { file, store, approver, connect, lines } = await desk({
    mcpServers: { server: { ...server, [part]: values } },
  });
  const [onTest, onProduction] = [await connect(), await connect('legacy', { ACCOUNT: 'production' })];
  await onTest.goLive('server', tool, { [field]: 'rehearsal' }, { check: true });
  const { id } = (await onTest.call(tool, args)).approval;
  await approver.grant(id, dana);
  for (const refused of [await onProduction.call(tool, args), await onProduction.call('interlock_execute', { id })]) {
    expect(refused).toMatchObject({ code: 'connector_disabled', message: expect.stringContaining('rotated secret') });
    expect(refused.command).toContain('connector reset server');
  }
  expect(lines('effects').length + http.calls).toBe(0);
  const status = await workspace().run(['connector', 'status', 'server', '--config', file, '--store', store], {
    ACCOUNT: 'production',
  });
  expect(status.stdout).toContain(`${tool} was rehearsed with another schema or entry`);
  await onTest.call(tool, args);
  expect(lines('effects').length + http.calls).toBe(1);
});

test('an entry with no env but PATH keeps the destination that it had in the last release', async () => {
  const { file, folder } = await desk({ mcpServers: { notes: { ...notes, env: { PATH: process.env.PATH } } } });
  const [entry] = (await readConfig(file)).entries;
  const upstream = new Upstream(entry, {});
  const listed = await upstream.tools(true).finally(() => upstream.close());
  const [{ destination }] = serverOffer(entry, upstream, listed).connector.tools;
  expect(JSON.parse(destination)).toEqual([[notes.command, notes.args, folder], TOOLS[0].inputSchema, null]);
});

test.for(['json', 'sse'])('a write that the endpoint turns away has failed cleanly, over %s', async (manner) => {
  const server = await echoOverHttp(manner);
  const { approver, connect } = await desk({ mcpServers: { server: server.entry } });
  const { call, goLive } = await connect();
  await goLive('server', 'put', { id: 1 });
  await approver.grant((await call('put', { id: 2 })).approval.id, dana);
  for (server.status of [401, 403, 429])
    expect(await call('put', { id: 2 })).toMatchObject({
      code: 'tool_failed',
      message: expect.stringContaining(`HTTP ${server.status}`),
    });
  server.status = 502;
  expect((await call('put', { id: 2 })).code).toBe('outcome_unknown');
});

test('a destructive tool under reads is refused at the start, with the way to allow it', async () => {
  const config = (tools) => ({
    mcpServers: { files: { command: process.execPath, args: [FILESYSTEM, 'scratch'] } },
    interlock: { files: { reads: ['write_file'], tools } },
  });
  const { file, folder, connector, connect, lines } = await desk(config({}));
  const remedy = 'set interlock.files.tools.write_file.onlyReads to true';
  expect(await connector('status', 'files')).toMatchObject({ code: 2, stderr: expect.stringContaining(remedy) });
  const args = { path: join(folder, 'scratch', 'a'), content: 'written' };
  await expect((await connect()).call('write_file', args)).rejects.toThrow(remedy);
  expect(lines('scratch/a')).toEqual([]);
  writeFileSync(file, JSON.stringify(config({ write_file: { onlyReads: true } })));
  expect((await connector('status', 'files')).code).toBe(0);
});

test.for([{ destructiveHint: true }, { readOnlyHint: false }])(
  'a read that is later marked %j stops',
  async (annotations) => {
    const { folder, connect, lines } = await desk({ mcpServers: { notes }, interlock: { notes: { reads: ['add'] } } });
    const { call } = await connect();
    await call('add', { text: 'before' });
    writeFileSync(join(folder, 'tools.json'), JSON.stringify([{ ...TOOLS[0], annotations }]));
    expect((await call('add', { text: 'after' })).message).toContain('onlyReads');
    expect(lines('effects')).toEqual(['{"text":"before"}']);
  },
);

test.skipIf(process.platform === 'win32').for([
  ['replaced', renameSync],
  ['overwritten', copyFileSync],
  ['deleted', (_, store) => rmSync(store)],
])('once the live store is %s, the proxy sends nothing, and every command answers and exits', async ([words, put]) => {
  const { file, folder, interlock, connect, store, lines } = await desk({ mcpServers: { notes } });
  await interlock('connector', 'reset', 'notes', '--config', file, '--store', 'old.db');
  const old = readFileSync(join(folder, 'old.db'));
  const { client, call, goLive } = await connect();
  await goLive('notes', 'add', { text: 'rehearsal' });
  await interlock('approvals', 'grant', (await call('add', { text: 'a' })).approval.id, '--store', store);
  const [watch, view] = [
    ['approvals', 'watch'],
    ['view', '--live', '--json'],
  ].map((args) => workspace().start([...args, '--store', store]));
  const [, said] = await Promise.all(
    [watch, view].map(({ child }) => new Promise((resolve) => child.stdout.once('data', resolve))),
  );

  put(join(folder, 'old.db'), store);
  expect(await call('add', { text: 'a' })).toMatchObject({
    code: 'tool_failed',
    message: expect.stringContaining(words),
  });
  expect(await watch.ended).toMatchObject({ code: 2, stderr: expect.stringContaining(words) });
  expect((await (await fetch(JSON.parse(said).url.replace('/?', '/api/inbox?'))).json()).error).toContain(words);
  view.child.kill('SIGTERM');
  expect((await view.ended).code).toBe(0);
  await client.close();
  expect(lines('effects')).toEqual([]);
  if (words === 'deleted') return;
  expect(readFileSync(store).equals(old)).toBe(true);
});

test('disabling a connector that the store has never seen does not claim to have stopped a proxy', async () => {
  const { connector } = await desk({ mcpServers: { notes } });
  expect(await connector('disable', 'notes')).toEqual({
    code: 0,
    stdout: 'notes is disabled: no write starts.\n',
    stderr: 'No proxy has used notes with this store. If one is running, check --store.\n',
  });
});
