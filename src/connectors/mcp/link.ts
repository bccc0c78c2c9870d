import { existsSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import {
  Client,
  ProtocolError,
  SSEClientTransport,
  StreamableHTTPClientTransport,
  type Transport,
} from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { InputError, messageOf } from '../../../events/errors.ts';
import { clip } from '../../../events/text.ts';
import { runToCompletion, withTimeout } from '../../guard/attempt.ts';
import type { ServerEntry } from '../config.ts';
import { IDENTITY } from '../serve-stdio.ts';
import { endProcess } from './end-process.ts';
import { filledServer } from './filled-server.ts';
import { secretHiders } from './secrets.ts';
import { fetchFromServer, stdioTransport } from './transports.ts';

/** One connection to a server, and for stdio its process. Once it has ended, it is not used again. */
export class Link {
  client = new Client(IDENTITY);
  ended = false;
  /** Whether the server is sure to tell us when its tools change. Over HTTP such a notice can get lost. */
  announcesChanges = false;
  readonly hide: ReturnType<typeof secretHiders>;
  readonly #entry: ServerEntry;
  /** One for each attempt to connect. Each closes its transport, and its process if it has one. */
  readonly #closers: (() => Promise<unknown>)[] = [];
  #stderrTail = '';

  constructor(entry: ServerEntry) {
    this.#entry = { ...entry, server: filledServer(entry) };
    this.hide = secretHiders(this.#entry.server);
  }

  async open(timeoutMs: number, onChanged: () => void, onStderr?: (text: string) => void): Promise<void> {
    const connect = async (mode: 'legacy' | 'auto', transport: Transport) => {
      if (this.ended) throw new Error('It was stopped');
      const client = new Client(IDENTITY, {
        versionNegotiation: { mode },
        listChanged: { tools: { autoRefresh: false, debounceMs: 0, onChanged } },
      });
      this.client = client;
      this.#closers.push(closerOf(transport));
      // The SDK's own timeout does not cover the wait for an event stream's first message.
      const connecting = runToCompletion(() => client.connect(transport, { timeout: timeoutMs }));
      const end = await withTimeout(timeoutMs, connecting);
      if (!end || 'error' in end) throw end?.error ?? new Error('It did not answer');
      client.onclose = () => {
        this.ended = true;
      };
    };

    const { file, name, server } = this.#entry;
    const { command = '', args, cwd, env, url, headers, type } = server;
    if (url) {
      const [address, options] = [new URL(url), { requestInit: { headers }, fetch: fetchFromServer }];
      const sse = () => connect('legacy', new SSEClientTransport(address, options));
      if (type === 'sse' || (!type && address.pathname.endsWith('/sse'))) return sse();
      // MCP says to fall back to SSE for an older server. If that fails too, the first error is the more useful.
      return connect('auto', new StreamableHTTPClientTransport(address, options)).catch((error) =>
        !type && [400, 404, 405].includes(error.status)
          ? sse().catch(() => Promise.reject(error))
          : Promise.reject(error),
      );
    }
    // Without this check, Node's error would say that the command was not found.
    if (!existsSync(cwd))
      throw new InputError(`${file}, at mcpServers.${name}.cwd: there is no folder ${cwd}. Correct it there.`);
    const child = () => {
      const transport = stdioTransport({ command, args, cwd, env });
      const { stderr } = transport;
      if (stderr instanceof Readable) {
        stderr.setEncoding('utf8').on('data', (text) => {
          this.#stderrTail = (this.#stderrTail + text).slice(-10_000);
        });
        // Secrets are hidden line by line, since a chunk may end in the middle of a secret.
        createInterface({ input: stderr, crlfDelay: Infinity }).on('line', (line) =>
          onStderr?.(`${this.hide.inErrors(line)}\n`),
        );
      }
      return transport;
    };
    try {
      // Negotiating the protocol version starts a second process. So it is done only if the server refuses the older
      // one.
      await connect('legacy', child());
      this.announcesChanges = this.client.getServerCapabilities()?.tools?.listChanged === true;
    } catch (error) {
      if (!(error instanceof ProtocolError)) throw error;
      await connect('auto', child());
    }
  }

  /** An error's message, without the entry's secrets. */
  explain(error: unknown): string {
    const { status, cause: inner } = Object(error);
    const cause = typeof status === 'number' ? `HTTP ${status}` : messageOf(inner);
    return clip(this.hide.inErrors(messageOf(error) + (cause && ` (${cause})`)), 1500);
  }

  /** The end of what the process wrote to standard error. */
  get stderrTail(): string {
    return this.hide.inErrors(this.#stderrTail).trim().slice(-400);
  }

  async close(): Promise<void> {
    this.ended = true;
    await Promise.all(this.#closers.splice(0).map((end) => end()));
  }
}

/**
 * Replaces a transport's `close` with one that also ends its process. When a connection fails, the SDK calls `close` by
 * itself and then forgets the process.
 */
function closerOf(transport: Transport): () => Promise<unknown> {
  const close = transport.close.bind(transport);
  let closing: Promise<void> | undefined;
  transport.close = () => {
    if (closing) return closing;
    const pid = transport instanceof StdioClientTransport ? transport.pid : null;
    // Closing may call back into this function.
    const closed = Promise.resolve()
      .then(close)
      .catch(() => {});
    closing = pid ? endProcess(pid, closed) : closed;
    return closing;
  };
  return transport.close;
}
