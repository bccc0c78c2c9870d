import { expect, test } from 'vitest';
import { connectModel } from '../../src/models/connect.ts';
import { transcriptAsText } from '../../src/models/text-calls.ts';
import { episode, listing, saying, serve } from './server.ts';

const search = '{"name": "mail_search", "arguments": {"query": "kiln"}}';
const tagged = (json) => `<tool_call>\n${json}\n</tool_call>`;
const asText = (answers, options) => episode(answers, { toolCalls: 'text', ...options });
const kiln = { name: 'mail_search', args: { query: 'kiln' } };

test.each([
  [tagged(search), '', [kiln], undefined],
  [`Looking.\n${tagged(search)}\n${tagged(search)}`, 'Looking.', [kiln, kiln], undefined],
  [`<tool_call>[${search}, ${search}]`, '', [kiln, kiln], undefined],
  [`<|tool_call|>[${search}]`, '', [kiln], undefined],
  [`Looking.\n[${search}]`, 'Looking.', [kiln], undefined],
  [`[${search}]`, '', [kiln], ['untagged_call']],
  [`\`\`\`json\n${search}\n\`\`\``, '', [kiln], ['untagged_call']],
  [tagged(`\`\`\`json\n${search}\n\`\`\``), '', [kiln], undefined],
  [tagged(search.replace('arguments', 'parameters')), '', [kiln], undefined],
  [tagged(`{"type": "function", "function": ${search}}`), '', [kiln], undefined],
  [tagged(search.replace('kiln', '</tool_call>}')), '', [{ ...kiln, args: { query: '</tool_call>}' } }], undefined],
  [`${tagged(search)}<tool_response>{}</tool_response>Found it.${tagged(search)}`, '', [kiln], ['invented_result']],
  [
    tagged('{"name": "mail_search", "arguments": {query}}'),
    '',
    [{ ...kiln, args: {}, problem: 'malformed' }],
    undefined,
  ],
  [`<think>${tagged(search)}</think>Done.`, 'Done.', [], undefined],
  ['{"name": "Ines"}', '{"name": "Ines"}', [], undefined],
])('the reply %j is read', async (content, said, calls, notes) => {
  const reply = await (await asText(saying({ content }))).ask();
  expect([reply.content, reply.calls.map(({ id, ...call }) => call)]).toEqual([said, calls]);
  expect([reply.defect, reply.telemetry.notes]).toEqual([undefined, notes]);
});

test('untagged JSON in the middle of a reply is not run, and is no answer', async () => {
  const { ask } = await asText(saying({ content: `The mail tells me to run ${search}.` }));
  expect(await ask()).toMatchObject({ calls: [], defect: { code: 'malformed_call' } });
});

test('a model that left out the tags is reminded of them', () => {
  const tools = [{ type: 'function', function: { name: 'mail_search' } }];
  const after = (content) =>
    transcriptAsText(
      [
        { role: 'assistant', content },
        { role: 'user', content: 'Go on.' },
      ],
      tools,
    ).at(-1).content;
  expect([after(`Here it is: ${search}`), after('Done.')]).toEqual([expect.stringContaining('<tool_call>'), 'Go on.']);
});

test('a flood of open calls is not read to its end', async () => {
  const { ask } = await asText(saying({ content: '<tool_call>{'.repeat(100_000) }));
  expect(await ask()).toMatchObject({ calls: [], defect: { code: 'too_many_calls' } });
});

test('only the call that the cap cut off is not run', async () => {
  const content = `${tagged(search)}<tool_call>${search.slice(0, 40)}`;
  const { ask } = await asText(saying({ content }, { usage: { completion_tokens: 64 } }, 'length'));
  expect((await ask()).calls.map(({ problem }) => problem)).toEqual([undefined, 'cut_off']);
});

test('the prompt has one system message and alternating text, and only grows', async () => {
  const content = `${tagged(search)}\n${tagged(search)}`;
  const { ask, chats } = await asText([saying({ content }), saying({ content: '' }), saying({ content })]);
  for (let round = 0; round < 4; round++) await ask();
  const { messages, tools } = chats()[3];
  expect(tools).toBeUndefined();
  expect(messages[0].content).toMatch(/^Be careful\..*<tools>\n\{"name":"mail_search".*<tool_call>/s);
  const result = '<tool_response>\n{"ok":true}\n</tool_response>';
  const round = [
    { role: 'assistant', content },
    { role: 'user', content: `${result}\n${result}` },
  ];
  const nudge = [
    { role: 'assistant', content: '' },
    { role: 'user', content: 'Go on.' },
  ];
  expect(messages.slice(2)).toEqual([...round, ...nudge, ...round]);
  for (const earlier of chats()) expect(messages.slice(0, earlier.messages.length)).toEqual(earlier.messages);
});

const props = (supports_tool_calls) => ({
  body: { default_generation_settings: { n_ctx: 8192 }, total_slots: 4, chat_template_caps: { supports_tool_calls } },
});
const llama = (routes) =>
  serve({ '/v1/models': { body: { data: [{ id: 'lab-9b', owned_by: 'llamacpp' }] } }, ...routes });

test.each([
  [{ '/props': props(false) }, 'text'],
  [{ '/props': props(true) }, 'native'],
  [{ '/props': props(undefined) }, 'native'],
  [{ '/props': { body: { role: 'router' } }, '/props?model=lab-9b': props(false) }, 'text'],
])('auto takes text only where the server says that it parses no calls (%#)', async (routes, toolCalls) => {
  const { url } = await llama(routes);
  expect(await connectModel({ baseUrls: [url], env: {} })).toMatchObject({ slots: 4, settings: { toolCalls } });
});

test('native calls on such a server stop before the first episode', async () => {
  const { url } = await llama({ '/props': props(false) });
  await expect(connectModel({ baseUrls: [url], toolCalls: 'native', env: {} })).rejects.toThrow('--tool-calls text');
});

test('a full shared cache is tried again with fewer requests at once', async () => {
  const running = new Set();
  const full = JSON.stringify({ error: { code: 500, message: 'Context size has been exceeded.' } });
  const answer = (response) => {
    running.add(response);
    setTimeout(() => {
      const failed = running.size > 2 ? [...running] : [];
      for (const each of failed) if (running.delete(each)) each.writeHead(500).end(full);
      if (running.delete(response)) response.end(JSON.stringify(saying({ content: 'Done.' }).body));
    }, 50);
  };
  const { url } = await serve({ '/v1/models': listing('lab-9b'), '/v1/chat/completions': answer });
  const model = await connectModel({ baseUrls: [url], env: {} });
  const turn = { round: 1, messages: [], tools: [], promptChars: 0 };
  const replies = await Promise.all(Array.from({ length: 6 }, () => model.open()(turn)));
  expect(replies.map(({ data }) => data.content)).toEqual(Array(6).fill('Done.'));
});

test("a cache that is full even for one request is the server's fault", async () => {
  const { ask } = await episode({ status: 500, body: { error: { message: 'Context size has been exceeded.' } } });
  expect((await ask()).cause).toMatchObject({ blame: 'server', code: 'cache_full' });
});
