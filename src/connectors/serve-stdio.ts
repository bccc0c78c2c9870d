import { createRequire } from 'node:module';
import type { Server } from '@modelcontextprotocol/server';
import { StdioServerTransport, serveStdio } from '@modelcontextprotocol/server/stdio';

export const IDENTITY: { name: string; version: string } = {
  name: 'interlock',
  // The build is one folder deeper than the source.
  version: createRequire(import.meta.url)(`${import.meta.url.endsWith('.ts') ? '' : '../'}../../package.json`).version,
};

/** Serves both the older and the newer MCP protocol on stdio. `gone` settles when the client leaves, or on a signal. */
export function listenOnStdio(server: () => Server): { gone: Promise<unknown>; close(): Promise<void> } {
  const gone = new Promise((resolve) => {
    process.stdin.once('end', resolve).once('close', resolve);
    process.stdout.once('error', resolve);
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, resolve);
  });
  const transport = new StdioServerTransport(process.stdin, process.stdout, { maxBufferSize: 2 ** 26 });
  const served = serveStdio(server, { transport, onerror: ({ message }) => console.error(`interlock: ${message}`) });
  return { gone, close: () => served.close() };
}
