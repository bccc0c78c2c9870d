import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { connectModel } from '../../src/models/connect.ts';
import { proxyFor } from '../../src/models/proxy.ts';
import { workspace } from '../cli/interlock.ts';
import { scriptedServer } from '../cli/scripted-server.ts';
import { episode, listing, saying, serve } from './server.ts';

const PROXY = 'http://127.0.0.1:3128';

test.each([
  ['https://models.test', { HTTPS_PROXY: PROXY }, PROXY],
  ['https://models.test', { https_proxy: '127.0.0.1:3128' }, PROXY],
  ['http://models.test', { HTTP_PROXY: PROXY }, PROXY],
  ['http://models.test', { HTTPS_PROXY: PROXY }, undefined],
  ['https://a.models.test', { HTTPS_PROXY: PROXY, NO_PROXY: 'other.test, .models.test' }, undefined],
  ['https://models.test', { HTTPS_PROXY: PROXY, no_proxy: 'models.test:443' }, undefined],
  ['https://ourmodels.test', { HTTPS_PROXY: PROXY, NO_PROXY: 'models.test' }, PROXY],
  ...['localhost', '127.0.0.2', '[::1]'].map((host) => [`http://${host}:8080`, { HTTP_PROXY: PROXY }, undefined]),
])('%s with %j goes through %s', (url, env, proxy) => {
  expect(proxyFor(new URL(url), env)).toBe(proxy);
});

test('a proxy that cannot be used is named by its variable alone', () => {
  const env = { HTTPS_PROXY: 'socks5://me:hunter2@127.0.0.1:1080' };
  expect(() => proxyFor(new URL('https://models.test'), env)).toThrow(/^HTTPS_PROXY(?!.*hunter2)/);
});

test('requests go through the proxy', async () => {
  const { url } = await serve({ '/v1/models': listing('lab-9b') });
  const tunnels = [];
  // Whatever name it is asked for, this proxy connects to the server above.
  const proxy = createServer().on('connect', (request, socket) => {
    tunnels.push(request.url);
    onTestFinished(() => void socket.destroy());
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    socket.pipe(connect(new URL(url).port, '127.0.0.1')).pipe(socket);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void proxy.close());
  const env = { HTTP_PROXY: `http://127.0.0.1:${proxy.address().port}` };
  expect((await connectModel({ baseUrls: ['http://models.invalid'], env })).name).toBe('lab-9b');
  expect(tunnels).toEqual(['models.invalid:80']);
});

const done = saying({ content: 'Done.' });

test.each([502, 504, 529])('a %i is waited out', async (status) => {
  const { ask } = await episode([{ status, body: '<html>' }, done]);
  expect(await ask()).toMatchObject({ content: 'Done.', telemetry: { attempts: 2 } });
});

test('20 seconds of 429 with no Retry-After are waited out', async () => {
  const until = Date.now() + 20_000;
  const { ask } = await episode((response) =>
    Date.now() < until ? response.writeHead(429).end() : response.end(JSON.stringify(done.body)),
  );
  expect((await ask()).content).toBe('Done.');
});

test('64 episodes at once give no warning', async () => {
  let release;
  const allAsked = new Promise((resolve) => (release = resolve));
  const { url } = await scriptedServer((_, count) => (count === 64 ? release() : allAsked));
  const flags = ['--base-url', url, '--only', 'draft-reply', '--repeat', '64', '--concurrency', '64'];
  const { code, stderr } = await workspace().interlock('run', ...flags);
  expect([code, /Warning/.test(stderr)]).toEqual([0, false]);
});
