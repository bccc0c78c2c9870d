import { expect, test } from 'vitest';
import { InputError, ServerError } from '../../events/errors.ts';
import { agentInfo } from '../../events/model-events.ts';
import { connectModel } from '../../src/models/connect.ts';
import { calling, episode, listing, saying, serve, tools } from './server.ts';

const connect = (url, options) => connectModel({ baseUrls: [url], env: {}, ...options });
const done = saying({ content: 'Done.' });
const thinking = (enable_thinking, more) => ({ chat_template_kwargs: { enable_thinking, ...more } });
const plugins = [{ id: 'context-compression', enabled: false }];

test.each([
  [{}, {}],
  [{ provider: 'lmstudio', reasoningEffort: 'off' }, { reasoning_effort: 'none' }],
  [{ provider: 'lmstudio', reasoningEffort: 'default' }, {}],
  [
    { provider: 'ollama', temperature: 0.5 },
    { reasoning_effort: 'none', temperature: 0.5 },
  ],
  [{ provider: 'llamacpp' }, thinking(false)],
  [{ provider: 'llamacpp', reasoningEffort: 'low' }, thinking(true, { reasoning_effort: 'low' })],
  [{ provider: 'vllm' }, thinking(false)],
  [
    { provider: 'vllm', reasoningEffort: 'high' },
    { ...thinking(true), reasoning_effort: 'high' },
  ],
  [{ provider: 'openai' }, { max_tokens: undefined, max_completion_tokens: 64 }],
  [
    { provider: 'openai', model: 'o3' },
    { model: 'o3', max_tokens: undefined, max_completion_tokens: 64, temperature: undefined },
  ],
  [
    { provider: 'openrouter', reasoningEffort: 'none' },
    { reasoning: { effort: 'none' }, plugins },
  ],
])('%j is asked in its own dialect', async (options, fields) => {
  const { ask, chats } = await episode(done, options);
  await ask();
  const usual = { model: 'lab-9b', messages: expect.any(Array), tools, stream: false, max_tokens: 64, temperature: 0 };
  expect(chats()).toEqual([{ ...usual, ...fields }]);
});

test.each([
  ['Qwen3-4B', 'none', [1, 4, 7]],
  ['Qwen3-4B', 'low', []],
  ['lab-9b', 'none', []],
])('%s at effort %s gets /no_think in messages %j', async (model, reasoningEffort, places) => {
  const tool_calls = ['a', 'b'].flatMap((id) => calling('{}', 'mail_search', id).tool_calls);
  const { ask, chats } = await episode(saying({ tool_calls, reasoning: 'Hm.' }), { model, reasoningEffort });
  const { telemetry } = await ask();
  await ask();
  await ask();
  const { messages } = chats()[2];
  expect(messages.flatMap(({ content }, at) => (content.endsWith('/no_think') ? [at] : []))).toEqual(places);
  expect(messages.slice(0, 5)).toEqual(chats()[1].messages);
  expect(telemetry.notes).toEqual(reasoningEffort === 'none' ? ['reasoned_while_off'] : undefined);
});

const loaded = { key: 'lab-9b', loaded_instances: [{ id: 'lab-9b', config: { context_length: 2048 } }] };
test.each([
  ['lmstudio', '/api/v1/models', { models: [loaded] }, 2048, 512],
  ['lmstudio', '/api/v1/models', { error: 'No handler for that path.' }, null, 1024],
  ['llamacpp', '/props', { default_generation_settings: { n_ctx: 8192 } }, 8192, 1024],
  ['llamacpp', '/props', { default_generation_settings: { n_ctx: -1 } }, null, 1024],
  ['ollama', '/api/ps', { models: [{ name: 'lab-9b:latest', context_length: 4096 }] }, 4096, 1024],
  ['ollama', '/api/ps', { models: [] }, null, 1024],
  ['vllm', '/v1/models', { data: [{ id: 'lab-9b', max_model_len: 16384 }] }, 16384, 1024],
  ['openrouter', '/v1/models', { data: [{ id: 'lab-9b', context_length: 65536 }] }, 65536, 4096],
  ['openai', '/props', {}, null, 4096],
  [undefined, '/props', {}, null, 4096],
])(
  '%s is probed at %s, and its settings give the same agent (%#)',
  async (provider, path, body, contextLength, maxTokens) => {
    const { url } = await serve({ '/v1/models': listing('lab-9b', 'text-embedding-small'), [path]: { body } });
    const { open, ...info } = await connect(url, { provider });
    expect(agentInfo.parse(info)).toMatchObject({ name: 'lab-9b', settings: { contextLength, maxTokens } });
    const settings = Object.fromEntries(Object.entries(info.settings).filter(([, value]) => value !== null));
    expect(await connectModel({ model: info.name, ...settings, env: {} })).toMatchObject(info);
  },
);

test.each([
  ['', '/v1'],
  ['/v1/', '/v1'],
  ['/v1/chat/completions', '/v1'],
  ['/proxy', '/proxy/v1'],
  ['/proxy', '/proxy'],
  ['/', ''],
])('the path "%s" finds a server at "%s"', async (given, base) => {
  const { url } = await serve({ [`${base}/models`]: listing('lab-9b') });
  expect((await connect(url + given)).settings.baseUrls).toEqual([url + base]);
});

test('a server with no list of models works once the model is named', async () => {
  const { url } = await serve({ '/v1/chat/completions': done });
  await expect(connect(url)).rejects.toThrow(/give --model/);
  const respond = (await connect(url, { model: 'lab-9b' })).open();
  expect((await respond({ round: 1, messages: [], tools, promptChars: 0 })).data.content).toBe('Done.');
});

test.each([
  [{ provider: 'constructor' }, /lmstudio, llamacpp/],
  [{ baseUrls: [] }, /--base-url/],
  [{ baseUrls: ['not a url'] }, /http or https/],
  [{}, /several models.*a-1b, b-2b/],
  [{ model: 'c-3b' }, /no model "c-3b".*a-1b, b-2b/],
  [{ reasoningEffort: 'lots' }, /none, minimal/],
  [{ temperature: Number.NaN }, /--temperature/],
  [{ maxTokens: 0 }, /--max-tokens/],
  [{ timeoutMs: 2 ** 31 }, /--timeout/],
  [{ model: 'a-1b', maxTokens: 4096, contextLength: 4096 }, /no room/],
])('%j is wrong usage', async (options, message) => {
  const { url } = await serve({ '/v1/models': listing('a-1b', 'b-2b') });
  const error = await connect(url, options).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toMatch(message);
});

test.each([
  [{ status: 401, body: {} }, /INTERLOCK_API_KEY/],
  [{ status: 503, body: { error: { message: 'Loading\n\u001b[2Jmodel' } } }, /still loading/],
  [{ status: 500, body: '<html>' }, /server's log/],
  [{ body: { data: null } }, /Load one/],
  [(response) => response.destroy(), /Cannot reach/],
  [() => {}, /no answer in time/],
])('a failed probe is one line with a remedy (%#)', async (answer, message) => {
  const { url } = await serve({ '/v1/models': answer });
  const error = await connect(url, { timeoutMs: 1500 }).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(ServerError);
  expect(error.message).toMatch(message);
  expect(error.message).not.toMatch(/\p{Cc}/u);
});

test('a stopped server is named with the command that starts it', async () => {
  const { url, close } = await serve({});
  await close();
  await expect(connect(url, { provider: 'ollama' })).rejects.toThrow(/ECONNREFUSED.*ollama serve/);
});
