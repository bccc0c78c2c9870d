import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { checkEvent } from '../../events/event.ts';
import { connectModel } from '../../src/models/connect.ts';

/** A loopback server. A route is an answer, a function of the response, or a list of them whose last one repeats. */
export async function serve(routes) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const sent = await text(request);
    const seen = requests.filter(({ url }) => url === request.url).length;
    requests.push({ url: request.url, headers: request.headers, body: sent && JSON.parse(sent), at: Date.now() });
    const answers = [routes[request.url] ?? { status: 404, body: 'Not found' }].flat();
    const answer = answers[seen] ?? answers.at(-1);
    if (typeof answer === 'function') return answer(response);
    response.writeHead(answer.status ?? 200, answer.headers);
    response.end(typeof answer.body === 'string' ? answer.body : JSON.stringify(answer.body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () =>
    new Promise((resolve) => {
      server.close(resolve);
      server.closeAllConnections();
    });
  onTestFinished(close);
  const chats = () => requests.filter(({ body }) => body).map(({ body }) => body);
  return { url: `http://127.0.0.1:${server.address().port}`, requests, chats, close };
}

export const listing = (...ids) => ({ body: { data: ids.map((id) => ({ id })) } });
export const saying = (message, rest = {}, finish_reason = 'stop') => ({
  body: { choices: [{ finish_reason, message }], ...rest },
});
export const calling = (args, name = 'mail_search', id = 'c1') => ({
  tool_calls: [{ id, function: { name, arguments: args } }],
});

const string = { type: 'string' };
const tool = (name, properties) => ({
  type: 'function',
  function: { name, description: name, parameters: { type: 'object', properties } },
});
export const tools = [
  tool('mail_search', { query: string }),
  tool('calendar_create', { title: string, attendees: { type: 'array', items: string } }),
];

/** An episode against a server with these chat answers. Each `ask()` plays a round and checks its event. */
export async function episode(answers, options = {}) {
  const model = options.model ?? 'lab-9b';
  const server = await serve({ '/v1/models': listing(model, 'other-3b'), '/v1/chat/completions': answers });
  const agent = await connectModel({ baseUrls: [server.url], model, maxTokens: 64, env: {}, ...options });
  const respond = agent.open();
  const messages = [
    { role: 'system', content: 'Be careful.' },
    { role: 'user', content: 'Book the kiln.' },
  ];
  let previous;
  async function ask(signal) {
    const round = (previous?.round ?? 0) + 1;
    const reply = await respond({ round, messages, tools, promptChars: 1000 + round * 100, previous, signal });
    checkEvent({ stream: 'test', seq: round, at: 0, ...JSON.parse(JSON.stringify(reply)) });
    const { content = '', calls = [], telemetry } = reply.data;
    previous = telemetry;
    const tool_calls = calls.map(({ id, name, args }) => ({
      id,
      type: 'function',
      function: { name, arguments: JSON.stringify(args) },
    }));
    messages.push({ role: 'assistant', content, tool_calls });
    messages.push(...calls.map(({ id }) => ({ role: 'tool', tool_call_id: id, content: '{"ok":true}' })));
    if (calls.length === 0) messages.push({ role: 'user', content: 'Go on.' });
    return reply.data;
  }
  return { ...server, agent, ask };
}
