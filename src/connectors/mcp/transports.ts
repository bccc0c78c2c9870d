import type { FetchLike } from '@modelcontextprotocol/client';
import { StdioClientTransport, type StdioServerParameters } from '@modelcontextprotocol/client/stdio';
import { lineMarker, MAX_MESSAGE_BYTES, markResponse } from '../exact-messages.ts';

/** The endpoint turned a call away before any tool saw it. */
export class TurnedAwayError extends Error {}

/** The server has forgotten this connection, as it does when it restarts. So it has not run the request. */
export class ForgottenError extends Error {}

const TURNED_AWAY = new Map([
  [401, 'The user must check the credentials in its entry'],
  [403, 'The user must check what the credentials in its entry allow'],
  [429, 'It has had too many calls, so call again later'],
]);

/** The `fetch` of an HTTP transport. The SDK reports a status in several ways, and over SSE only in words. */
export const fetchFromServer =
  (transport: 'sse' | 'http'): FetchLike =>
  async (url, init) => {
    const response = await fetch(url, init);
    const advice = TURNED_AWAY.get(response.status);
    // Only where a request names a connection does MCP give 404 this meaning. Over SSE, its address does.
    const namesConnection = () => transport === 'sse' || new Headers(init?.headers).has('mcp-session-id');
    const forgotten = response.status === 404 && init?.method === 'POST' && !response.redirected && namesConnection();
    const turnedAway = advice && typeof init?.body === 'string' && JSON.parse(init.body).method === 'tools/call';
    if (!forgotten && !turnedAway) return markResponse(response);
    await response.body?.cancel().catch(() => {});
    throw forgotten ? new ForgottenError('HTTP 404') : new TurnedAwayError(`HTTP ${response.status}. ${advice}`);
  };

export function stdioTransport(server: StdioServerParameters): StdioClientTransport {
  const transport = new StdioClientTransport({ ...server, stderr: 'pipe', maxBufferSize: MAX_MESSAGE_BYTES });
  // The SDK has no public way to see a server's output before it is parsed. A test fails if this field goes.
  const buffer: { append(chunk: Buffer): void } = Reflect.get(transport, '_readBuffer');
  const [append, mark] = [buffer.append.bind(buffer), lineMarker()];
  buffer.append = (chunk) => append(mark(chunk));
  return transport;
}
