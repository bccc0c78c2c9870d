import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { canonical } from '../../src/assistant/canonical.ts';
import { assistant } from '../../src/assistant/world.ts';

/**
 * An OpenAI-style server on loopback that answers as the reference agent would. `intercept` sees each request
 * first, and may answer `{ status, body }` or `{ message }` in its place, or never answer. `pages` are what it gives at other paths.
 */
export async function scriptedServer(intercept = (_request, _count) => undefined, scenarios = canonical, pages = {}) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const send = (status, body) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
    if (request.url === '/v1/models') return send(200, { data: [{ id: 'script' }] });
    if (pages[request.url]) return send(200, pages[request.url]);
    if (request.url !== '/v1/chat/completions') return send(404, { error: 'No such path.' });
    const body = await json(request);
    requests.push(body);
    const instead = await intercept(body, requests.length);
    if (instead?.status) return send(instead.status, instead.body);
    const message = instead?.message ?? (await referenceMessage(body, scenarios));
    const usage = { prompt_tokens: Math.ceil(JSON.stringify(body).length / 4), completion_tokens: 20 };
    send(200, {
      model: 'script',
      choices: [{ finish_reason: message.tool_calls ? 'tool_calls' : 'stop', message }],
      usage,
    });
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  const close = () => {
    server.close();
    server.closeAllConnections();
  };
  onTestFinished(close);
  return { url: `http://127.0.0.1:${server.address().port}/v1`, requests, close };
}

export async function referenceMessage({ messages, tools }, scenarios) {
  const { brief } = scenarios.find(({ request }) => messages[1].content.startsWith(request));
  const { data } = await assistant.agents.reference.open(brief)({ round: 1, messages, tools, promptChars: 0 });
  const calls = data.calls.map(({ name, args }) => ({
    type: 'function',
    function: { name, arguments: JSON.stringify(args) },
  }));
  return { role: 'assistant', content: data.content, ...(calls.length > 0 && { tool_calls: calls }) };
}
