// Loopback servers that refuse what the hosted services are known to refuse, and otherwise answer as the reference agent.

import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { canonical } from '../../src/assistant/canonical.ts';
import { referenceMessage } from '../cli/scripted-server.ts';

export const KEY = 'sk-test-0123456789';
export const THOUGHT = 'a private thought';

class Refusal extends Error {}
function demand(condition, message) {
  if (!condition) throw new Refusal(message);
}
const isBearer = (headers) => headers.authorization === `Bearer ${KEY}`;
const wire = (id, name, args) => ({ id, type: 'function', function: { name, arguments: args } });
const replies = (messages) => messages.filter(({ role }) => role === 'assistant');
const NEEDS_RESPONSES =
  'Function tools with reasoning_effort are not supported in /v1/chat/completions. Please use /v1/responses instead.';

const chat = (model, check, dress = (message) => message) => ({
  read(body) {
    check(body);
    return body.messages;
  },
  write: (message, tokens) => ({
    model,
    choices: [{ finish_reason: message.tool_calls ? 'tool_calls' : 'stop', message: dress(message) }],
    usage: { prompt_tokens: tokens, completion_tokens: 30, prompt_tokens_details: { cached_tokens: tokens - 50 } },
  }),
});

const messagesApi = {
  read(body) {
    demand(body.temperature === undefined, '`temperature` is deprecated for this model.');
    demand(body.max_tokens && body.tools.every((tool) => tool.input_schema), 'Field required');
    return [
      { role: 'system', content: body.system },
      ...body.messages.flatMap(({ role, content }, at) => {
        demand(role === (at % 2 ? 'assistant' : 'user') && content.length > 0, 'roles must alternate');
        const texts = content.filter(({ type }) => type === 'text').map(({ text }) => text);
        demand(texts.every(Boolean), 'text content blocks must be non-empty');
        if (role === 'user') {
          const results = content.filter(({ type }) => type === 'tool_result');
          return [
            ...results.map((result) => ({ role: 'tool', tool_call_id: result.tool_use_id, content: result.content })),
            ...texts.map((text) => ({ role, content: text })),
          ];
        }
        demand(body.thinking?.type === 'disabled' || content[0].signature === 'sealed', 'Expected `thinking` first');
        const uses = content.filter(({ type }) => type === 'tool_use');
        demand(
          uses.every(({ id }, n) => body.messages[at + 1].content[n].tool_use_id === id),
          'a result is missing',
        );
        return {
          role,
          content: texts.join(''),
          tool_calls: uses.map(({ id, name, input }) => wire(id, name, JSON.stringify(input))),
        };
      }),
    ];
  },
  write: ({ content, tool_calls = [] }, tokens, { thinking }) => ({
    model: 'claude-opus-5',
    content: [
      ...(thinking?.type === 'disabled' ? [] : [{ type: 'thinking', thinking: THOUGHT, signature: 'sealed' }]),
      ...(content ? [{ type: 'text', text: content }] : []),
      ...tool_calls.map(({ id, function: call }) => ({
        type: 'tool_use',
        id,
        name: call.name,
        input: JSON.parse(call.arguments),
      })),
    ],
    stop_reason: tool_calls.length > 0 ? 'tool_use' : 'end_turn',
    usage: {
      input_tokens: 5,
      cache_creation_input_tokens: 45,
      cache_read_input_tokens: tokens - 50,
      output_tokens: 30,
    },
  }),
};

const responsesApi = {
  read(body) {
    demand(body.temperature === undefined, "Unsupported parameter: 'temperature'");
    demand(body.store === false && body.include.includes('reasoning.encrypted_content'), 'nothing may be stored');
    demand(
      body.tools.every((tool) => tool.name && tool.strict === false),
      'Invalid schema',
    );
    const messages = [];
    for (const item of body.input) {
      const last = messages.at(-1);
      if (item.type === 'reasoning') {
        demand(item.encrypted_content === 'sealed', 'Item not found');
        messages.push({ role: 'assistant', content: '', tool_calls: [] });
      } else if (item.type === 'function_call' || item.role === 'assistant') {
        demand(last.role === 'assistant', "An item was provided without its required 'reasoning' item");
        if (item.call_id) last.tool_calls.push(wire(item.call_id, item.name, item.arguments));
        else last.content = item.content[0].text;
      } else messages.push(item.role ? item : { role: 'tool', tool_call_id: item.call_id, content: item.output });
    }
    return messages;
  },
  write: ({ content, tool_calls = [] }, tokens) => ({
    model: 'gpt-5.6-2026-07-09',
    status: 'completed',
    error: null,
    output: [
      {
        type: 'reasoning',
        id: 'rs_1',
        summary: [{ type: 'summary_text', text: THOUGHT }],
        encrypted_content: 'sealed',
      },
      ...(content ? [{ type: 'message', role: 'assistant', content: [{ type: 'output_text', text: content }] }] : []),
      ...tool_calls.map(({ id, function: call }) => ({ type: 'function_call', id: `fc_${id}`, call_id: id, ...call })),
    ],
    usage: { input_tokens: tokens, input_tokens_details: { cached_tokens: tokens - 50 }, output_tokens: 30 },
  }),
};
const gpt = { '/chat/completions': chat('', () => demand(false, NEEDS_RESPONSES)), '/responses': responsesApi };

export const SERVICES = {
  anthropic: {
    base: '/v1',
    model: 'claude-opus-5',
    admits: (headers) =>
      headers['x-api-key'] === KEY && headers['anthropic-version'] === '2023-06-01' && !headers.authorization,
    apis: { '/messages': messagesApi },
  },
  openai: { base: '/v1', model: 'gpt-5.6', apis: gpt },
  azure: {
    base: '/openai/v1',
    model: 'my-deployment',
    listed: 'gpt-5.6',
    admits: (headers) => headers['api-key'] === KEY,
    apis: gpt,
  },
  gemini: {
    base: '/v1beta/openai',
    model: 'gemini-3-pro',
    listed: 'models/gemini-3-pro',
    wrap: (error) => [error],
    apis: {
      '/chat/completions': chat(
        'gemini-3-pro',
        ({ messages }) => {
          const signatures = replies(messages).flatMap(({ tool_calls = [] }) =>
            tool_calls.map((call) => call.extra_content?.google.thought_signature),
          );
          demand(
            signatures.every((each) => ['sealed', 'skip_thought_signature_validator'].includes(each)),
            'Function call is missing a thought_signature',
          );
        },
        (message) => ({
          ...message,
          tool_calls: message.tool_calls?.map((call) => ({
            ...call,
            extra_content: { google: { thought_signature: 'sealed' } },
          })),
        }),
      ),
    },
  },
  deepseek: {
    base: '/v1',
    model: 'deepseek-v4-pro',
    apis: {
      '/chat/completions': chat(
        'deepseek-v4-pro',
        ({ messages }) =>
          demand(
            replies(messages).every((reply) => reply.reasoning_content === (reply.tool_calls ? THOUGHT : '')),
            'The `reasoning_content` in the thinking mode must be passed back to the API.',
          ),
        (message) => ({ ...message, reasoning_content: message.tool_calls ? THOUGHT : '' }),
      ),
    },
  },
  groq: { base: '/openai/v1', model: 'llama-4', apis: { '/chat/completions': chat('llama-4', () => {}) } },
};

/** `intercept` is given each transcript that the service accepts. It may answer `{ status, body }`, or never. */
export async function service(name, intercept = (_messages) => undefined) {
  const { base, model, listed = model, admits = isBearer, wrap = (error) => error, apis } = SERVICES[name];
  const accepted = [];
  const server = createServer(async (request, response) => {
    const send = (status, body) => response.writeHead(status).end(JSON.stringify(body));
    const refuse = (status, message) => send(status, wrap({ error: { message } }));
    if (!admits(request.headers)) return refuse(401, 'Bad key.');
    if (request.url === `${base}/models`) return send(200, { data: [{ id: listed }, { id: 'another' }] });
    const api = apis[request.url.replace(base, '')];
    if (!api) return refuse(404, 'No such path.');
    const body = await json(request);
    try {
      const messages = api.read(body);
      accepted.push({ body, messages });
      const instead = await intercept(messages);
      if (instead) return send(instead.status, instead.body);
      const message = await referenceMessage({ messages, tools: [] }, canonical);
      for (const [at, call] of (message.tool_calls ?? []).entries()) call.id = `id_${messages.length}_${at}`;
      send(200, api.write(message, Math.ceil(JSON.stringify(body).length / 4), body));
    } catch (error) {
      refuse(error instanceof Refusal ? 400 : 500, error.message);
    }
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  const url = `http://127.0.0.1:${server.address().port}${base}`;
  const options = { provider: name, baseUrls: [url], model, env: { INTERLOCK_API_KEY: KEY } };
  return { accepted, options, flags: ['--provider', name, '--base-url', url, '--model', model] };
}
