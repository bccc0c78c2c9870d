import { once } from 'node:events';
import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { workspace } from '../cli/interlock.ts';
import { view } from './browser.ts';
import { conversationIn } from './live.ts';

const STORE = ['--store', 'test.db'];

/** Always to the viewer's own socket, whatever the headers say. */
async function send(url, path, { headers, body, token = new URL(url).searchParams.get('token') } = {}) {
  const target = new URL(path, url);
  if (token) target.searchParams.set('token', token);
  const sent = request(target, { method: body ? 'POST' : 'GET', headers }).end(body && JSON.stringify(body));
  const [response] = await once(sent, 'response');
  return { status: response.statusCode, headers: response.headers, text: await text(response) };
}

test('it serves nothing without its token, under another name, or to another page', async () => {
  const space = workspace();
  const { ask, approver } = await conversationIn(space);
  const body = { verb: 'grant', id: await ask({ to: 'dana', body: 'Hi' }) };
  const url = await view(space, '--live', ...STORE);
  const { origin, hostname, port } = new URL(url);
  const status = async (path, options) => (await send(url, path, options)).status;
  expect(hostname).toBe('127.0.0.1');

  for (const path of ['/', '/api/index', '/api/inbox', '/api/episode?conversation=work']) {
    const tries = [
      {},
      { token: '' },
      { token: 'x'.repeat(32) },
      { headers: { host: `other.test:${port}` } },
      { headers: { origin: 'http://other.test' } },
    ];
    expect(await Promise.all(tries.map((options) => status(path, options)))).toEqual([200, 401, 401, 403, 403]);
  }
  const afterRestart = await send(url, '/', { token: 'old' });
  expect(afterRestart.headers['content-type']).toContain('text/html');
  expect(afterRestart.text).toContain('Open the whole address that it printed last.');
  expect((await send(url, '/')).headers['content-security-policy']).toMatch(
    /^default-src 'none'; script-src 'sha256-[^ ]+';.*frame-ancestors 'none'$/,
  );

  expect(await status(`/api/decide?${new URLSearchParams(body)}`)).toBe(404);
  expect(await status('/api/decide', { body })).toBe(403);
  expect(await status('/api/decide', { body, headers: { origin: 'null' } })).toBe(403);
  expect(await status('/api/decide', { body, headers: { origin }, token: '' })).toBe(401);
  expect(await status('/api/decide', { body: { ...body, verb: 'markFresh' }, headers: { origin } })).toBe(400);
  expect(await approver.pending()).toHaveLength(1);
  expect((await send(url, '/api/decide', { body, headers: { origin } })).text).toBe('{"ok":true}');
  expect(await approver.pending()).toHaveLength(0);
});

test('without --live it decides nothing, and a port that is taken gets a clear message', async () => {
  const space = workspace();
  const { ask, approver } = await conversationIn(space);
  const body = { verb: 'grant', id: await ask({ to: 'dana', body: 'Hi' }) };
  const url = await view(space, ...STORE);
  const { origin, port } = new URL(url);
  expect(await send(url, '/api/decide', { body, headers: { origin } })).toMatchObject({
    status: 403,
    text: expect.stringContaining('--live'),
  });
  expect(await approver.pending()).toHaveLength(1);

  expect(await space.interlock('view', '--port', port, ...STORE)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(`Cannot listen on port ${port}`),
  });
  expect(await space.interlock('view', 'nothing', ...STORE)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('no file, run or conversation called "nothing"'),
  });
});
