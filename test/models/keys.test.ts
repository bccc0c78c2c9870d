import { expect, test } from 'vitest';
import { resolveAddress } from '../../src/models/address.ts';
import { connectModel } from '../../src/models/connect.ts';
import { calling, episode, saying, serve } from './server.ts';

const key = 'sk-test/0123456789abcdef';
const env = { INTERLOCK_API_KEY: key };
const vendors = { OPENAI_API_KEY: 'for-openai', OPENROUTER_API_KEY: 'for-openrouter' };

// These go through resolveAddress, which opens no socket, so that no vendor is contacted.
test.each([
  ['openai', undefined, 'for-openai'],
  ['openrouter', undefined, 'for-openrouter'],
  [undefined, 'https://api.openai.com', 'for-openai'],
  ['openai', 'https://openrouter.ai/api/v1', 'for-openrouter'],
  ['openai', 'http://api.openai.com/v1', undefined],
  ['openai', 'https://api.openai.com.example.test/v1', undefined],
  ['openai', 'https://api.openai.com:8443/v1', undefined],
  ['ollama', undefined, undefined],
])('%s at %s takes the key %s', (provider, url, expected) => {
  expect(resolveAddress(provider, url, vendors).key).toBe(expected);
  expect(resolveAddress(provider, url, { ...vendors, ...env }).key).toBe(key);
});

test('a missing or broken key is named by its variable', () => {
  expect(() => resolveAddress('openai', undefined, {})).toThrow(/OPENAI_API_KEY/);
  expect(() => resolveAddress('vllm', undefined, { INTERLOCK_API_KEY: 'a\nb' })).toThrow(/^INTERLOCK_API_KEY holds/);
});

test.each([
  [env, `Bearer ${key}`],
  [vendors, undefined],
])('another address gets only our own key (%#)', async (env, header) => {
  const { ask, requests, agent } = await episode(saying({ content: 'Done.' }), { provider: 'openai', env });
  await ask();
  expect(requests.map(({ headers }) => headers.authorization)).toEqual([header, header]);
  expect(JSON.stringify(agent)).not.toContain(key);
});

test.each([
  { status: 400, body: { error: `bad header: Bearer ${key}` } },
  { status: 400, body: { error: `${'x'.repeat(180)}${key}` } },
  { status: 400, body: `{"error":"${key.replace('s', '\\u0073')}"}` },
  { status: 401, body: { error: 'Wrong key sk-test/01***ef' } },
  saying({ content: key, ...calling({ query: key }) }, { model: key }),
  saying({ content: key, ...calling({ query: key }) }),
])('a key that the server repeats reaches no event (%#)', async (answer) => {
  const { ask } = await episode(answer, { env });
  expect(JSON.stringify(await ask())).not.toContain('sk-test');
});

test('a key in a failed probe or in the URL reaches no message', async () => {
  const { url, requests } = await serve({ '/v1/models': { status: 500, body: `no ${key}` } });
  await expect(connectModel({ baseUrls: [url], env })).rejects.toThrow('"no [key]"');
  for (const secret of [url.replace('//', '//me:hunter2@'), `${url}/v1?key=hunter2`]) {
    await expect(connectModel({ baseUrls: [secret], env })).rejects.toThrow(/^(?!.*hunter2).*INTERLOCK_API_KEY/);
  }
  expect(requests).toHaveLength(1);
});

test('a redirect is not followed', async () => {
  const elsewhere = await serve({});
  const redirect = { status: 307, headers: { location: elsewhere.url }, body: '' };
  const { url } = await serve({ '/v1/models': redirect });
  await expect(connectModel({ baseUrls: [url], env })).rejects.toThrow(/Redirects/);
  const { ask } = await episode(redirect, { env });
  expect(await ask()).toMatchObject({ cause: { code: 'redirected' }, fatal: true });
  expect(elsewhere.requests).toEqual([]);
});
