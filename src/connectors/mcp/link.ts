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
import { ended, within } from '../../guard/attempt.ts';
import type { ServerEntry } from '../config.ts';
import { VARIABLE } from '../config-schema.ts';
import { IDENTITY } from '../serve-stdio.ts';
import { endProcess } from './end-process.ts';
import { hiding } from './secrets.ts';

/** One connection to a server, and for stdio its process. Once it has ended, it is not used again. */
export class Link {
  client = new Client(IDENTITY);
  ended = false;
  /** Whether the server is sure to tell us when its tools change. Over HTTP a notice can be lost unseen. */
  announces = false;
  /** Takes the entry's secrets out of a text. */
  hide = (text: string) => text;
  readonly #entry: ServerEntry;
  /** One for each attempt to connect. Each ends its transport, and its process if it has one. */
  readonly #endings: (() => Promise<unknown>)[] = [];
  #lastWords = '';

  constructor(entry: ServerEntry) {
    this.#entry = entry;
  }

  async open(timeoutMs: number, onChanged: () => void, onStderr?: (text: string) => void): Promise<void> {
    const connect = async (mode: 'legacy' | 'auto', transport: Transport) => {
      if (this.ended) throw new Error('It was stopped');
      const client = new Client(IDENTITY, {
        versionNegotiation: { mode },
        listChanged: { tools: { autoRefresh: false, debounceMs: 0, onChanged } },
      });
      this.client = client;
      this.#endings.push(endingOf(transport));
      // The SDK's own timeout leaves out the wait for an event stream's first message.
      const connecting = ended(() => client.connect(transport, { timeout: timeoutMs }));
      const end = await within(timeoutMs, connecting);
      if (!end || 'error' in end) throw end?.error ?? new Error('It did not answer');
      client.onclose = () => {
        this.ended = true;
      };
    };

    const { file, name, server } = this.#entry;
    const { command = '', args, cwd, url, type } = server;
    const [env, headers] = [url ? {} : this.#filled('env'), url ? this.#filled('headers') : {}];
    this.hide = hiding({ ...server, env, headers });
    if (url) {
      const [address, options] = [new URL(url), { requestInit: { headers } }];
      const sse = () => connect('legacy', new SSEClientTransport(address, options));
      if (type === 'sse' || (!type && address.pathname.endsWith('/sse'))) return sse();
      // The protocol's own way to find an older server. If that fails too, the first error says more.
      return connect('auto', new StreamableHTTPClientTransport(address, options)).catch((error) =>
        !type && [400, 404, 405].includes(error.status)
          ? sse().catch(() => Promise.reject(error))
          : Promise.reject(error),
      );
    }
    // Otherwise the error blames the command.
    if (!existsSync(cwd))
      throw new InputError(`${file}, at mcpServers.${name}.cwd: there is no folder ${cwd}. Correct it there.`);
    const child = () => {
      const transport = new StdioClientTransport({ command, args, cwd, env, stderr: 'pipe', maxBufferSize: 2 ** 26 });
      const { stderr } = transport;
      if (stderr instanceof Readable) {
        stderr.setEncoding('utf8').on('data', (text) => {
          this.#lastWords = (this.#lastWords + text).slice(-10_000);
        });
        // By the line, since a chunk may end in the middle of a secret.
        createInterface({ input: stderr, crlfDelay: Infinity }).on('line', (line) =>
          onStderr?.(`${this.hide(line)}\n`),
        );
      }
      return transport;
    };
    try {
      // Asking for the era starts a second process, so that is kept for a server that refuses the older one.
      await connect('legacy', child());
      this.announces = this.client.getServerCapabilities()?.tools?.listChanged === true;
    } catch (error) {
      if (!(error instanceof ProtocolError)) throw error;
      await connect('auto', child());
    }
  }

  /** An error's words, without the entry's secrets. */
  explain(error: unknown): string {
    const { status, cause: inner } = Object(error);
    const cause = typeof status === 'number' ? `HTTP ${status}` : messageOf(inner);
    return clip(this.hide(messageOf(error) + (cause && ` (${cause})`)), 1500);
  }

  /** The end of what the process wrote to standard error. */
  get lastWords(): string {
    return this.hide(this.#lastWords).trim().slice(-400);
  }

  async close(): Promise<void> {
    this.ended = true;
    await Promise.all(this.#endings.splice(0).map((end) => end()));
  }

  /** Fills in variables as clients do. */
  #filled(part: 'env' | 'headers'): Record<string, string> {
    const { file, name, server } = this.#entry;
    const fill = ([key, text]: [string, string]) => {
      const value = text.replace(VARIABLE, (_, variable, fallback) => {
        const found = process.env[variable] ?? fallback;
        if (found !== undefined) return found;
        throw new InputError(`${file}, at mcpServers.${name}.${part}.${key}: ${variable} is not set. Set it.`);
      });
      return [key, value];
    };
    return Object.fromEntries(Object.entries(server[part]).map(fill));
  }
}

/** The SDK closes a transport by itself when a connection fails, and forgets its process. So every close comes here. */
function endingOf(transport: Transport): () => Promise<unknown> {
  const close = transport.close.bind(transport);
  let ending: Promise<void> | undefined;
  transport.close = () => {
    if (ending) return ending;
    const pid = transport instanceof StdioClientTransport ? transport.pid : null;
    // Closing may call back into this function.
    const left = Promise.resolve()
      .then(close)
      .catch(() => {});
    ending = pid ? endProcess(pid, left) : left;
    return ending;
  };
  return transport.close;
}
