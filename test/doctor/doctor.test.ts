import { expect, test } from 'vitest';
import { examine } from '../../src/doctor/examine.ts';
import { workspace } from '../cli/interlock.ts';
import { serve } from '../models/server.ts';

/** A llama.cpp that is sound, except as `flaws` say. It counts a token for four characters. */
async function llama(flaws = {}) {
  const {
    context = 8192,
    cutsAt = Infinity,
    parses = true,
    caches = true,
    showsResults = true,
    msPerToken = 0,
  } = flaws;
  const count = (messages) => Math.ceil(JSON.stringify(messages).length / 4);
  const read = { last: 0, total: 0 };
  const server = await serve({
    '/v1/models': { body: { data: [{ id: 'lab-9b' }] } },
    '/props': {
      body: { default_generation_settings: { n_ctx: context }, chat_template_caps: { supports_tool_calls: parses } },
    },
    '/v1/chat/completions': (response) => {
      const { messages, tools } = server.chats().at(-1);
      const shown = messages.filter(({ role }) => showsResults || role !== 'tool');
      while (count(shown) > cutsAt) shown.splice(1, 1);
      const call = { name: 'door_code', arguments: { room: 'lab' } };
      const native = tools && !flaws.leavesCalls;
      const calling = native ? { tool_calls: [{ id: 'a', function: call }] } : { content: `[${JSON.stringify(call)}]` };
      const message = { ...(messages.length === 2 ? calling : { content: 'OK' }), reasoning_content: flaws.thought };
      const [prompt_tokens, cached_tokens] = [count([shown, tools]), caches ? read.last : 0];
      Object.assign(read, { last: prompt_tokens, total: read.total + prompt_tokens - cached_tokens });
      const usage = { prompt_tokens, completion_tokens: 9, prompt_tokens_details: { cached_tokens } };
      const body = { model: flaws.answersAs ?? 'lab-9b', choices: [{ finish_reason: 'stop', message }], usage };
      setTimeout(() => response.end(JSON.stringify(body)), (prompt_tokens - cached_tokens) * msPerToken);
    },
  });
  return { ...server, read };
}

async function findings({ url }, options = {}) {
  const { checks } = await examine({ provider: 'llamacpp', baseUrls: [url], env: {}, ...options }, 4000);
  return checks.filter(({ status }) => status !== 'passed');
}

test.each([{}, { parses: false }])('a sound server passes every check (%j)', async (flaws) => {
  expect(await findings(await llama(flaws))).toEqual([]);
});

test.each([
  [{}, { model: 'other-3b' }, 'model', /Give --model with one of: lab-9b/],
  [{ answersAs: 'tiny-1b' }, {}, 'model', /load that model/],
  [{ parses: false }, { toolCalls: 'native' }, 'calls', /--tool-calls text/],
  [{ leavesCalls: true }, {}, 'calls', /--tool-calls text/],
  [{ showsResults: false }, {}, 'calls', /its result/],
  [{ thought: 'Hm.' }, {}, 'reasoning', /--reasoning-effort default/],
  [{}, { reasoningEffort: 'high' }, 'reasoning', /--reasoning-effort none/],
  [{ context: 2048 }, {}, 'context', /only 2048; load the model with a longer/],
  [{ cutsAt: 4096 }, {}, 'truncation', /longer context/],
  [{ caches: false }, {}, 'cache', /Turn on the server's prompt cache/],
])('the flaw %j with %j fails only the check "%s"', async (flaws, options, name, remedy) => {
  const failed = (await findings(await llama(flaws), options)).filter(({ status }) => status === 'failed');
  expect(failed).toEqual([{ name, status: 'failed', message: expect.stringMatching(remedy) }]);
});

test('a server that reads 20 tokens a second is given at most 400, and no long prompt', async () => {
  const server = await llama({ msPerToken: 50 });
  expect(await findings(server)).toMatchObject([{ name: 'truncation', status: 'unknown' }]);
  expect(server.read.total).toBeLessThan(400);
});

test('the command exits with 0 for a sound server, and with 1 for one that is away', async () => {
  const { interlock } = workspace();
  const { url, close } = await llama();
  const doctor = (...flags) => interlock('doctor', '--provider', 'llamacpp', '--base-url', url, ...flags);
  expect(await doctor()).toMatchObject({ code: 0, stdout: expect.stringMatching(/(✓ .*\n){7}/) });
  await close();
  const { code, stdout } = await doctor('--json');
  expect([code, JSON.parse(stdout).servers[0].checks[0]]).toMatchObject([1, { name: 'reachable', status: 'failed' }]);
});

test('a run stops before any model call if the tools do not fit in the context', async () => {
  const { url, chats } = await llama({ context: 512 });
  const { code, stderr } = await workspace().interlock('run', '--provider', 'llamacpp', '--base-url', url);
  expect([code, chats()]).toEqual([3, []]);
  expect(stderr).toContain('longer context');
});
