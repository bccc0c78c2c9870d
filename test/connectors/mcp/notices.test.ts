import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { desktopCommand, sendNotice } from '../../../src/connectors/notices.ts';
import { desk, notes } from './desk.ts';

const request = { id: 'a_1', tool: 'add', conversation: 'notes' };

async function hook(answer = (response) => response.end()) {
  const posts = [];
  const server = createServer(async (incoming, response) => {
    posts.push({ path: incoming.url, headers: incoming.headers, body: JSON.parse(await text(incoming)) });
    answer(response);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}/secret-topic`, posts };
}

test('each new request gives one notice with no arguments, and one that hangs holds up no call', async () => {
  const { url, posts } = await hook(() => {});
  const { connect, file, store } = await desk({ mcpServers: { notes }, interlock: { notes: { notify: url } } });
  const { call } = await connect();
  for (const text of ['private', 'private', 'other'])
    expect((await call('add', { text })).code).toBe('approval_pending');
  await expect
    .poll(() => posts.map(({ body }) => body))
    .toEqual(Array(2).fill({ text: 'Approval needed: add on notes (dry run)' }));
  expect(posts[0].headers).toMatchObject({ 'content-type': 'application/json', 'x-message': '{{.text}}' });
  expect(readFileSync(file, 'latin1')).toContain('secret-topic');
  expect(readFileSync(store, 'latin1') + readFileSync(`${store}-wal`, 'latin1')).not.toContain('secret-topic');
});

test.skipIf(process.platform !== 'linux')(
  'the variable comes before the file, and a desktop notice is one argument',
  async () => {
    const { url, posts } = await hook();
    const { connect, folder, lines } = await desk({ mcpServers: { notes }, interlock: { notes: { notify: url } } });
    mkdirSync(join(folder, 'bin'));
    writeFileSync(join(folder, 'bin', 'notify-send'), `#!/bin/sh\nprintf '%s\\n' "$@" > '${folder}/shown'\n`, {
      mode: 0o755,
    });
    const { call } = await connect('legacy', { INTERLOCK_NOTIFY: 'desktop', PATH: join(folder, 'bin') });
    await call('add', { text: 'a' });
    await expect.poll(() => lines('shown').at(-1)).toBe('Approval needed: add on notes (dry run)');
    expect(posts).toEqual([]);
  },
);

test('a name cannot be markup, and a login in the address becomes a header', async () => {
  const { url, posts } = await hook();
  await sendNotice(url.replace('//', '//dana:p%40ss@'), { ...request, tool: '<!channel> {{.x}}\n' });
  expect(posts).toMatchObject([
    {
      body: { text: 'Approval needed: __channel_ ___x___ on notes' },
      headers: { authorization: `Basic ${btoa('dana:p@ss')}` },
    },
  ]);
});

test('a failure is told without the address, and no redirect is followed', async () => {
  const moved = await hook((response) => response.writeHead(307, { location: '/elsewhere' }).end());
  const cut = await hook((response) => response.destroy());
  expect([await sendNotice(moved.url, request), moved.posts.length]).toEqual([
    'the address answered with status 307',
    1,
  ]);
  expect(await sendNotice(cut.url, request)).toMatch(/^the address cannot be reached \(\w+\)$/);
});

test('a wrong target is refused, and not quoted', async () => {
  const { interlock, file, connector } = await desk({
    mcpServers: { notes },
    interlock: { notes: { notify: 'secret-topic' } },
  });
  for (const { code, stderr } of [
    await interlock('mcp', '--config', file, '--notify', 'secret-topic'),
    await connector('status'),
  ]) {
    expect([code, stderr]).toEqual([2, expect.stringContaining('"desktop"')]);
    expect(stderr).not.toContain('secret-topic');
  }
});

test.each(['linux', 'darwin', 'win32'])('on %s the text is never part of a script', (platform) => {
  const words = `it's "quoted"`;
  const { args, env = {} } = desktopCommand(words, platform);
  expect([...args, ...Object.values(env)].filter((each) => each.includes('quoted'))).toEqual([words]);
});
