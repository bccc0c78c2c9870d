import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import {
  createMcpHandler,
  hostHeaderValidationResponse,
  localhostAllowedHostnames,
  originValidationResponse,
  readRequestBody,
  type Server,
} from '@modelcontextprotocol/server';
import { timingSafeEqual } from 'hono/utils/buffer';
import { parseJson } from '../../../events/json.ts';
import { MAX_MESSAGE_BYTES, markMessage } from '../../connectors/exact-messages.ts';
import { type Hide, hiderOf } from '../../connectors/mcp/secrets.ts';

export const LOOPBACK = '127.0.0.1';

export type Endpoint = { url: string; hideToken: Hide; close(): Promise<void> };

/**
 * Serves both the older and the newer MCP protocol over Streamable HTTP, on a port and behind a token of its own.
 * `hide` is applied to all that a client sends, so that no secret reaches the log.
 */
export async function listenOnHttp(factory: () => Server, hide: Hide): Promise<Endpoint> {
  const token = randomBytes(24).toString('hex');
  const path = `/${token}/mcp`;
  const hideToken = hiderOf([token]);
  const mcp = createMcpHandler(factory);

  async function answer(request: Request): Promise<Response> {
    // The first check stops DNS rebinding. The second stops every web page, since no origin is allowed.
    const refusal =
      hostHeaderValidationResponse(request, localhostAllowedHostnames()) ?? originValidationResponse(request, []);
    if (refusal) return refusal;
    if (!(await timingSafeEqual(path, new URL(request.url).pathname)))
      return refuse(404, 'The token is missing or old. Use the whole of INTERLOCK_MCP_URL.');
    if (request.method !== 'POST') return mcp.fetch(request);
    const body = await readRequestBody(request, MAX_MESSAGE_BYTES);
    if (body.tooLarge) return refuse(413, `A message may hold at most ${MAX_MESSAGE_BYTES} bytes.`);
    const parsedBody = parseJson(markMessage(hide(hideToken(body.text))));
    return parsedBody === undefined ? refuse(400, 'The body is not valid JSON.') : mcp.fetch(request, { parsedBody });
  }

  const server = createServer(getRequestListener(answer, { overrideGlobalObjects: false }));
  // A model may think for minutes between two calls. If we closed the idle connection, the next call could be lost.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, LOOPBACK), 'listening');
  // A server on a TCP port has an address of this type.
  const { port } = server.address() as AddressInfo;
  return {
    url: `http://${LOOPBACK}:${port}${path}`,
    hideToken,
    close() {
      server.close().closeAllConnections();
      return mcp.close();
    },
  };
}

const refuse = (status: number, message: string) =>
  Response.json({ jsonrpc: '2.0', id: null, error: { code: -32000, message } }, { status });
