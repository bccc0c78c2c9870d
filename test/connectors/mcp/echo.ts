import { json } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { serve } from '../caldav/radicale.ts';
import { replyTo } from './echo-server.js';

export const echo = { command: process.execPath, args: [fileURLToPath(new URL('echo-server.js', import.meta.url))] };

/** The echo server over HTTP, replying with `json`, an `event` stream or the older `sse`. `status` turns calls away. */
export async function echoOverHttp(manner) {
  const server = { status: undefined, calls: 0 };
  const event = (reply) => `event: message\r\ndata: ${reply.replace(',', ',\r\ndata: ')}\r\n\r\n`;
  const asStream = (response) => response.writeHead(200, { 'content-type': 'text/event-stream' });
  const streams = [];
  const { origin } = await serve(async (request, response) => {
    if (request.method !== 'POST') {
      if (manner !== 'sse') return response.writeHead(405).end();
      streams.push(asStream(response));
      return response.write(`event: endpoint\ndata: /${streams.length - 1}\n\n`);
    }
    const message = await json(request);
    if (message.method === 'tools/call' && server.status) return response.writeHead(server.status).end('No');
    if (message.method === 'tools/call') server.calls++;
    const reply = replyTo(message);
    if (reply && manner === 'sse') streams[request.url.slice(1)].write(event(reply));
    if (!reply || manner === 'sse') return response.writeHead(202).end();
    if (manner === 'event') return asStream(response).end(event(reply));
    response.writeHead(200, { 'content-type': 'application/json' }).end(reply);
  });
  return Object.assign(server, { entry: { url: `${origin}/${manner}` } });
}
