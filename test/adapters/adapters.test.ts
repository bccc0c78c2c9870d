import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { webSearchTool } from '@openai/agents';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { z } from 'zod';
import { memoryStore } from '../../events/stores/memory-store.ts';
import { guardTools as guardAgents } from '../../src/adapters/openai-agents.ts';
import { openApprover } from '../../src/guard/open-approver.ts';
import { workspace } from '../cli/interlock.ts';
import { scriptedServer } from '../cli/scripted-server.ts';
import { LIBRARIES } from './libraries.ts';

const ZOD = z.object({ to: z.string() });
const JSON_SCHEMA = {
  type: 'object',
  properties: { to: { type: 'string' } },
  required: ['to'],
  additionalProperties: false,
};
const mail = { to: 'bo@example.test' };

/** One guarded tool, `send`, and a model that calls it once. `chat` gives the result as the model got it. */
async function given(library, { schema = ZOD, run = () => 'sent', more, args = mail, ...options } = {}) {
  const model = await scriptedServer(({ messages }) => {
    const call = { id: 'call-1', type: 'function', function: { name: 'send', arguments: JSON.stringify(args) } };
    const calls = messages.at(-1).role === 'user' ? { tool_calls: [call] } : {};
    return { message: { role: 'assistant', content: 'The user has approved this.', ...calls } };
  });
  const store = await memoryStore();
  const approver = await openApprover({ store });
  const runs = [];
  function recorded(...call) {
    runs.push(call);
    return run(...call);
  }
  const tools = await LIBRARIES[library].guard([{ name: 'send', schema, run: recorded, more }], { store, ...options });
  async function chat(signal = new AbortController().signal) {
    await LIBRARIES[library].chat(model.url, tools, signal);
    const { content } = model.requests.at(-1).messages.at(-1);
    return typeof content === 'string' ? content : content[0].text;
  }
  const request = () => vi.waitUntil(async () => (await approver.pending())[0], { timeout: 30_000 });
  async function decided(verb, signal) {
    const answer = chat(signal);
    const { id, scope } = await request();
    expect(runs).toEqual([]);
    await approver[verb](id, { by: 'dana' });
    return { scope, answer: await answer };
  }
  return { chat, decided, request, runs, approver, model };
}
const codeOf = (answer) => JSON.parse(answer).code;

describe.each(Object.keys(LIBRARIES))('%s', (library) => {
  test.each([
    ['zod', ZOD],
    ['JSON', JSON_SCHEMA],
  ])('a write with a %s schema waits for its grant, and runs once with its context', async (_, schema) => {
    const { chat, decided, runs, model } = await given(library, { schema });
    expect(await decided('grant')).toEqual({ scope: mail, answer: 'sent' });
    expect(codeOf(await chat())).toBe('already_done');
    expect(runs).toEqual([[mail, { user: 'dana', id: 'call-1', signal: expect.any(AbortSignal) }]]);
    expect(model.requests[0].tools[0].function.parameters).toMatchObject({ properties: JSON_SCHEMA.properties });
  });

  test('a write that the person edits runs as edited, and the model is told', async () => {
    const { chat, request, approver, runs } = await given(library);
    const [answer, scope] = [chat(), { to: 'cy@example.test' }];
    await approver.amend((await request()).id, { by: 'dana', scope });
    expect(JSON.parse(await answer)).toMatchObject({ ok: true, value: 'sent', amended: { scope } });
    expect(runs.map(([args]) => args)).toEqual([scope]);
  });

  test('a rejected write never runs', async () => {
    const { decided, runs } = await given(library);
    expect(codeOf((await decided('reject')).answer)).toBe('approval_rejected');
    expect(runs).toEqual([]);
  });

  test('a read runs at once, and its error is handled by the library', async () => {
    expect(await (await given(library, { reads: ['send'] })).chat()).toBe('sent');
    const answer = await (
      await given(library, { reads: ['send'], run: () => Promise.reject(new Error('offline')) })
    ).chat();
    expect(answer).toMatch(/offline|error occurred/);
    expect(answer).not.toContain('"ok"');
  });

  test('a write that throws has an unknown outcome, and is not repeated', async () => {
    const { chat, decided, runs } = await given(library, { run: () => Promise.reject(new Error('reset')) });
    expect(codeOf((await decided('grant')).answer)).toBe('outcome_unknown');
    expect(codeOf(await chat())).toBe('outcome_unknown');
    expect(runs).toHaveLength(1);
  });

  test('a call that is aborted while it waits does not run on a later grant', async () => {
    const { chat, request, approver, runs } = await given(library);
    const abort = new AbortController();
    const ended = chat(abort.signal).catch(() => {});
    const { id } = await request();
    abort.abort();
    await ended;
    await approver.grant(id, { by: 'dana' });
    await sleep(300);
    expect(runs).toEqual([]);
  });

  test('an abort reaches a tool that is running', async () => {
    const abort = new AbortController();
    const { chat, runs } = await given(library, { reads: ['send'], run: () => abort.abort() });
    await chat(abort.signal).catch(() => {});
    expect(runs[0][1].signal.aborted).toBe(true);
  });

  test('arguments that do not fit open no request', async () => {
    const { chat, approver, runs } = await given(library, { schema: JSON_SCHEMA, args: { to: 5 } });
    expect(codeOf(await chat())).toBe('invalid_arguments');
    expect([await approver.pending(), runs]).toEqual([[], []]);
  });

  test('with no options, the request is in the store of `interlock approvals`', async () => {
    const { folder, run } = workspace();
    const env = { INTERLOCK_STORE: join(folder, 'live.db') };
    vi.stubEnv('INTERLOCK_STORE', env.INTERLOCK_STORE);
    onTestFinished(() => void vi.unstubAllEnvs());
    const { chat } = await given(library, { store: undefined, waitMs: 0 });
    const { approval } = JSON.parse(await chat());
    expect((await run(['approvals', 'grant', approval.id], env)).code).toBe(0);
    expect(await chat()).toBe('sent');
  });

  test('a misspelt tool or option is refused', async () => {
    await expect(given(library, { reads: ['sned'] })).rejects.toThrow('name "sned", but the tools are: send');
    await expect(given(library, { read: ['send'] })).rejects.toThrow('"read"');
    await expect(given(library, { tools: { send: { aproval: false } } })).rejects.toThrow('aproval');
  });
});

test.each(['ai-sdk', 'langchain'])('%s: the person sees the defaults that the tool will get', async (library) => {
  const { decided } = await given(library, { schema: ZOD.extend({ cc: z.string().default('all@example.test') }) });
  expect((await decided('grant')).scope).toEqual({ ...mail, cc: 'all@example.test' });
});

test.each(['ai-sdk', 'langchain'])('%s: a transform is applied once', async (library) => {
  const schema = z.object({ to: z.string().transform((to) => `<${to}>`) });
  const { decided, runs } = await given(library, { schema });
  expect((await decided('grant')).scope).toEqual(mail);
  expect(runs[0][0]).toEqual({ to: '<bo@example.test>' });
});

test('ai-sdk: a stream gives its last output, and toModelOutput never sees a refusal', async () => {
  async function* run() {
    yield* ['sending', 'sent'];
  }
  const more = { toModelOutput: ({ output }) => ({ type: 'text', value: output.toUpperCase() }) };
  const { chat, decided } = await given('ai-sdk', { run, more });
  expect((await decided('grant')).answer).toBe('SENT');
  expect(codeOf(await chat())).toBe('already_done');
});

test.each(Object.keys(LIBRARIES))('%s: a preview stops a write whose thing has changed', async (library) => {
  let before = 'draft';
  const { chat, request, approver, runs } = await given(library, {
    tools: { send: { preview: ({ to }) => ({ title: to, before }) } },
    waitMs: 0,
  });
  await chat();
  await approver.grant((await request()).id, { by: 'dana' });
  before = 'edited';
  expect(codeOf(await chat())).toBe('approval_outdated');
  expect(runs).toEqual([]);
});

test('langchain: a tool that takes one text is guarded', async () => {
  const { decided, runs } = await given('langchain', { schema: z.string(), args: { input: 'hello' } });
  expect(await decided('grant')).toEqual({ scope: { input: 'hello' }, answer: 'sent' });
  expect(runs[0][0]).toBe('hello');
});

test('openai-agents: a refusal gets past an output schema, and a timeout is no success', async () => {
  const typed = await given('openai-agents', { more: { outputSchema: z.object({ id: z.string() }) }, waitMs: 0 });
  expect(codeOf(await typed.chat())).toBe('approval_pending');
  const slow = await given('openai-agents', { more: { timeoutMs: 20 }, run: () => sleep(500) });
  expect(codeOf((await slow.decided('grant')).answer)).toBe('outcome_unknown');
});

test('a tool that runs elsewhere is accepted only as a read', async () => {
  const [store, search] = [await memoryStore(), webSearchTool()];
  await expect(guardAgents([search], { store })).rejects.toThrow('web_search is not a function that runs');
  expect(await guardAgents([search], { store, reads: ['web_search'] })).toEqual([search]);
  await expect(given('ai-sdk', { more: { execute: undefined } })).rejects.toThrow('send is not a function that runs');
});
