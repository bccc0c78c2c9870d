// Servers made with the official SDKs, each with one tool: `modern` speaks only the 2026 revision, and `sse` the oldest transport.
import { appendFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { SSEServerTransport } from '@modelcontextprotocol/sdk/server/sse.js';

const fine = () => ({ content: [{ type: 'text', text: 'fine' }] });

/** A request handler. The stream is at any path, and wants the token. */
export function sse(token) {
  const sessions = new Map();
  return async (request, response) => {
    if (request.headers.authorization !== `Bearer ${token}`) return response.writeHead(401).end();
    if (request.method === 'POST') {
      const session = sessions.get(request.url.split('sessionId=')[1]);
      return session ? session.handlePostMessage(request, response) : response.writeHead(405).end();
    }
    const transport = new SSEServerTransport('/messages', response);
    sessions.set(transport.sessionId, transport);
    const server = new McpServer({ name: 'old', version: '1' });
    server.registerTool('ping', {}, fine);
    await server.connect(transport);
  };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const modern = await import('@modelcontextprotocol/server');
  const { serveStdio } = await import('@modelcontextprotocol/server/stdio');
  appendFileSync('pids', `${process.pid}\n`);
  // Like many real servers, it outlives its input.
  setTimeout(() => {}, 90_000);
  serveStdio(
    () => {
      const server = new modern.McpServer({ name: 'new', version: '1' });
      server.registerTool('ping', {}, fine);
      return server;
    },
    { legacy: 'reject' },
  );
}
