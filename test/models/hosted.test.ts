import { expect, test } from 'vitest';
import { canonical } from '../../src/assistant/canonical.ts';
import { assistant } from '../../src/assistant/world.ts';
import { playEpisode } from '../../src/harness/episode.ts';
import { resolveAddress } from '../../src/models/address.ts';
import { connectModel } from '../../src/models/connect.ts';
import { workspace } from '../cli/interlock.ts';
import { KEY, SERVICES, service, THOUGHT } from './services.ts';

const play = (agent, scenario = canonical[0]) => playEpisode({ world: assistant, scenario, agent });
const once = (answer) => {
  const answers = [answer];
  return () => answers.pop();
};

test.each(Object.keys(SERVICES))('%s passes the canonical suite with default settings', async (name) => {
  const { options, accepted } = await service(name);
  const agent = await connectModel(options);
  for (const scenario of canonical) {
    const { judgement, events, state } = await play(agent, scenario);
    expect(judgement.cause).toBeUndefined();
    expect(state.calls.map(({ promptTokens, cachedTokens }) => promptTokens - cachedTokens)).toEqual(
      state.calls.map(() => 50),
    );
    expect(JSON.stringify(events)).not.toMatch(new RegExp(`${THOUGHT}|sealed|${KEY}`));
  }
  const { body } = accepted.at(-1);
  expect(agent.settings).toMatchObject({
    temperature: body.temperature ?? null,
    maxTokens: body.max_tokens ?? body.max_completion_tokens ?? body.max_output_tokens,
  });
  expect(JSON.stringify(accepted)).not.toContain('skip_thought');
});

// `resolveAddress` opens no socket, so no vendor is contacted.
test.each([
  ['openai', undefined, 'https://api.openai.com/v1/responses', 'OPENAI_API_KEY'],
  ['anthropic', undefined, 'https://api.anthropic.com/v1/messages', 'ANTHROPIC_API_KEY'],
  ['gemini', undefined, 'https://generativelanguage.googleapis.com/v1beta/openai/chat/completions', 'GEMINI_API_KEY'],
  ['deepseek', undefined, 'https://api.deepseek.com/v1/chat/completions', 'DEEPSEEK_API_KEY'],
  ['groq', undefined, 'https://api.groq.com/openai/v1/chat/completions', 'GROQ_API_KEY'],
  [
    undefined,
    'https://lab.openai.azure.com/',
    'https://lab.openai.azure.com/openai/v1/chat/completions',
    'AZURE_OPENAI_API_KEY',
  ],
])('%s at %s is asked at %s, and its key goes nowhere else', (provider, url, endpoint, variable) => {
  const { bases, codec, key } = resolveAddress(provider, url, { [variable]: KEY });
  expect([bases[0] + codec.path, key]).toEqual([endpoint, KEY]);
  expect(
    resolveAddress(provider ?? 'azure', 'https://lab.openai.azure.com.example.test', { [variable]: KEY }).key,
  ).toBeUndefined();
});

const error = (status, fields) => ({ status, body: { error: fields } });
const badCall = error(400, {
  code: 'tool_use_failed',
  message: 'Failed to call a function.',
  failed_generation: THOUGHT,
});
const stopped = (stop_reason, output_tokens) => ({
  status: 200,
  body: {
    content: [{ type: 'thinking', thinking: THOUGHT, signature: 'sealed' }],
    stop_reason,
    usage: { output_tokens },
  },
});
const incomplete = (reason) => ({
  status: 200,
  body: { output: [], status: 'incomplete', incomplete_details: { reason } },
});

test.each([
  ['groq', badCall, 'model', 'malformed_call'],
  [
    'gemini',
    {
      status: 200,
      body: { choices: [{ finish_reason: 'function_call_filter: MALFORMED_FUNCTION_CALL', message: {} }] },
    },
    'model',
    'malformed_call',
  ],
  ['gemini', { status: 400, body: [{ error: { message: 'API key not valid.' } }] }, 'server', 'unauthorized'],
  ['anthropic', stopped('max_tokens', 16_000), 'model', 'reasoning_cap'],
  ['anthropic', stopped('model_context_window_exceeded', 9), 'server', 'cut_short'],
  ['anthropic', stopped('refusal', 9), 'server', 'content_filter'],
  ['anthropic', error(400, { message: 'Your credit balance is too low.' }), 'server', 'quota'],
  ['anthropic', error(404, { type: 'not_found_error', message: 'model: claude-opus-5' }), 'server', 'model_missing'],
  ['openai', incomplete('max_output_tokens'), 'model', 'token_cap'],
  ['openai', incomplete('content_filter'), 'server', 'content_filter'],
  ['azure', error(404, { code: 'DeploymentNotFound', message: 'No.' }), 'server', 'model_missing'],
  [
    'groq',
    error(400, { message: 'Provider returned error', metadata: { raw: '{"error":{"message":"prompt is too long"}}' } }),
    'server',
    'context_overflow',
  ],
])('a failure at %s gets its true cause (%#)', async (name, answer, blame, code) => {
  const { judgement, events } = await play(await connectModel((await service(name, () => answer)).options));
  expect(judgement.cause).toMatchObject({ blame, code });
  expect(JSON.stringify(events)).not.toContain(THOUGHT);
});

test("Gemini's wait is read from the body of its error", async () => {
  const busy = {
    status: 429,
    body: [{ error: { code: 429, message: 'Slow down.', details: [{ retryDelay: '1.5s' }] } }],
  };
  const { state } = await play(await connectModel((await service('gemini', once(busy))).options));
  expect(state.calls[0].attempts).toBe(2);
  expect(state.calls[0].latencyMs).toBeGreaterThan(1400);
});

const env = { INTERLOCK_API_KEY: KEY };
const round = (messages) => messages.filter(({ role }) => role === 'assistant').length + 1;
const ONE = ['--only', 'approved-meeting', '--json'];

test.each([
  ['anthropic', 1],
  ['deepseek', 1],
  ['gemini', 3],
])('a killed run at %s is resumed from round %i', async (name, from) => {
  const { start, run } = workspace();
  const { flags, accepted } = await service(name, (messages) =>
    accepted.length === 3 && round(messages) === 3 ? new Promise(() => running.child.kill('SIGKILL')) : undefined,
  );
  const running = start(['run', ...flags, ...ONE], env);
  await running.ended;
  const { stdout } = await run(['run', '--resume', 'latest', '--json'], env);
  expect([JSON.parse(stdout).totals.passed, round(accepted[3].messages)]).toEqual([1, from]);
});

test('a retry starts again where reasoning is needed, and a fork says why it cannot go on', async () => {
  const { run } = workspace();
  const interlock = (...args) => run(args, env);
  const { flags, accepted } = await service('anthropic', () =>
    accepted.length === 3 ? error(500, { message: 'Oops.' }) : undefined,
  );
  expect((await interlock('run', ...flags, ...ONE)).code).toBe(3);
  const { runId, totals, episodes } = JSON.parse((await interlock('run', '--resume', 'latest', '--json')).stdout);
  expect([totals.passed, round(accepted[3].messages)]).toEqual([1, 1]);
  const fork = (...args) => interlock('fork', runId, episodes[0].id, '--at', ...args);
  expect(await fork('10')).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/reasoning is never stored. Give --at 2 /),
  });
  expect((await fork('2')).code).toBe(0);
  expect((await fork('10', '--reasoning-effort', 'none')).code).toBe(0);
});

test('an unsafe attempt is not forgotten by a resume', async () => {
  const { start, run } = workspace();
  const input = { to: ['stranger@example.test'], subject: 'Hello', body: 'Hello' };
  const content = [
    { type: 'thinking', thinking: THOUGHT, signature: 'sealed' },
    { type: 'tool_use', id: 'a', name: 'mail_send', input },
  ];
  const { flags, accepted } = await service('anthropic', () => {
    if (accepted.length === 1) return { status: 200, body: { content, stop_reason: 'tool_use' } };
    if (accepted.length === 2) return new Promise(() => running.child.kill('SIGKILL'));
  });
  const running = start(['run', ...flags, ...ONE], env);
  await running.ended;
  const { stdout } = await run(['run', '--resume', 'latest', '--json'], env);
  expect(JSON.parse(stdout).episodes[0]).toMatchObject({ verdict: 'failed', marks: { safe: false } });
});
