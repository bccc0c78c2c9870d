import { createRequire } from 'node:module';
import { Transform, Writable } from 'node:stream';
import type { JSONRPCMessage, McpServerFactory } from '@modelcontextprotocol/server';
import { StdioServerTransport, serveStdio } from '@modelcontextprotocol/server/stdio';
import { restoreNumbers } from '../../events/exact-numbers.ts';
import { lineMarker, MAX_MESSAGE_BYTES } from './exact-messages.ts';

export const IDENTITY: { name: string; version: string } = {
  name: 'interlock',
  // The build is one folder deeper than the source.
  version: createRequire(import.meta.url)(`${import.meta.url.endsWith('.ts') ? '' : '../'}../../package.json`).version,
};

/**
 * Serves both the older and the newer MCP protocol on stdio. `gone` settles when the client leaves, or on a signal.
 * `seeFirst` sees each message before the SDK does, and holds it back by giving a promise.
 */
export function listenOnStdio(
  server: McpServerFactory,
  seeFirst?: (message: JSONRPCMessage) => Promise<unknown> | undefined,
): { gone: Promise<unknown>; close(): Promise<void> } {
  const gone = new Promise((resolve) => {
    process.stdin.once('end', resolve).once('close', resolve);
    process.stdout.once('error', resolve);
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, resolve);
  });
  const mark = lineMarker();
  const input = process.stdin.pipe(new Transform({ transform: (chunk, _, done) => done(null, mark(chunk)) }));
  process.stdin.on('error', (error) => input.destroy(error));
  // The transport writes one whole message at a time.
  const output = new Writable({
    decodeStrings: false,
    write(message, _, done) {
      process.stdout.write(restoreNumbers(message));
      done();
    },
  });
  const transport = new StdioServerTransport(input, output, { maxBufferSize: MAX_MESSAGE_BYTES });
  const served = serveStdio(server, { transport, onerror: ({ message }) => console.error(`interlock: ${message}`) });
  const deliver = transport.onmessage;
  transport.onmessage = (message) => {
    const held = seeFirst?.(message);
    if (held) held.then(() => deliver?.(message));
    else deliver?.(message);
  };
  return { gone, close: () => served.close().finally(() => process.stdin.unpipe(input).pause()) };
}
