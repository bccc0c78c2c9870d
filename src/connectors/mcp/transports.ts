import type { FetchLike } from '@modelcontextprotocol/client';
import { StdioClientTransport, type StdioServerParameters } from '@modelcontextprotocol/client/stdio';
import { lineMarker, MAX_MESSAGE_BYTES, markResponse } from '../exact-messages.ts';

/** The endpoint turned a call away before any tool saw it. */
export class TurnedAwayError extends Error {}

const TURNED_AWAY = new Map([
  [401, 'The user must check the credentials in its entry'],
  [403, 'The user must check what the credentials in its entry allow'],
  [429, 'It has had too many calls, so call again later'],
]);

/** The `fetch` of both HTTP transports. The SDK reports a status in several ways, and over SSE only in words. */
export const fetchFromServer: FetchLike = async (url, init) => {
  const response = await fetch(url, init);
  const advice = TURNED_AWAY.get(response.status);
  if (advice && typeof init?.body === 'string' && JSON.parse(init.body).method === 'tools/call') {
    await response.body?.cancel().catch(() => {});
    throw new TurnedAwayError(`HTTP ${response.status}. ${advice}`);
  }
  return markResponse(response);
};

export function stdioTransport(server: StdioServerParameters): StdioClientTransport {
  const transport = new StdioClientTransport({ ...server, stderr: 'pipe', maxBufferSize: MAX_MESSAGE_BYTES });
  // The SDK has no public way to see a server's output before it is parsed. A test fails if this field goes.
  const buffer: { append(chunk: Buffer): void } = Reflect.get(transport, '_readBuffer');
  const [append, mark] = [buffer.append.bind(buffer), lineMarker()];
  buffer.append = (chunk) => append(mark(chunk));
  return transport;
}
