import { createRequire } from 'node:module';
import {
  Client,
  ProtocolError,
  SSEClientTransport,
  StreamableHTTPClientTransport,
  type Transport,
} from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { InputError, messageOf } from '../../../events/errors.ts';
import { clip } from '../../guard/refusal.ts';
import type { ServerEntry } from '../config.ts';

export const IDENTITY: { name: string; version: string } = {
  name: 'interlock',
  version: createRequire(import.meta.url)(
    import.meta.url.endsWith('.ts') ? '../../../package.json' : '../../../../package.json',
  ).version,
};

/** One connection to a server, and for stdio its process. Once it has ended, it is not used again. */
export class Link {
  client = new Client(IDENTITY);
  ended = false;
  /** Whether the server is sure to tell us when its tools change. Over HTTP a notice can be lost unseen. */
  announces = false;
  readonly #entry: ServerEntry;
  #transport?: Transport;
  #secrets: string[] = [];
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
      this.#transport = transport;
      await client.connect(transport, { timeout: timeoutMs });
      client.onclose = () => {
        this.ended = true;
      };
    };

    const { command = '', args, cwd, url, type } = this.#entry.server;
    if (url) {
      const address = new URL(url);
      this.#secrets.push(address.password, ...address.searchParams.values());
      const options = { requestInit: { headers: this.#filled('headers') } };
      return type === 'sse' || (!type && address.pathname.endsWith('/sse'))
        ? connect('legacy', new SSEClientTransport(address, options))
        : connect('auto', new StreamableHTTPClientTransport(address, options));
    }
    const env = this.#filled('env');
    const child = () => {
      const transport = new StdioClientTransport({ command, args, cwd, env, stderr: 'pipe', maxBufferSize: 2 ** 26 });
      transport.stderr?.on('data', (chunk) => {
        this.#lastWords = (this.#lastWords + chunk).slice(-10_000);
        onStderr?.(this.#hide(String(chunk)));
      });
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
    const cause = messageOf(Object(error).cause);
    return clip(this.#hide(messageOf(error) + (cause && ` (${cause})`)), 1500);
  }

  /** The end of what the process wrote to standard error. */
  get lastWords(): string {
    return this.#hide(this.#lastWords).trim().slice(-400);
  }

  async close(): Promise<void> {
    this.ended = true;
    const pid = this.#transport instanceof StdioClientTransport ? this.#transport.pid : null;
    // The SDK takes four seconds over a stubborn process, by when our own client has killed us.
    const timers = (['SIGTERM', 'SIGKILL'] as const).map((signal, at) =>
      setTimeout(
        () => {
          try {
            if (pid) process.kill(pid, signal);
          } catch {
            // It has just gone.
          }
        },
        750 * (at + 1),
      ),
    );
    await this.#transport?.close().catch(() => {});
    for (const timer of timers) clearTimeout(timer);
  }

  #hide(text: string): string {
    const secrets = this.#secrets.filter(({ length }) => length >= 6);
    return secrets.reduce((rest, secret) => rest.replaceAll(secret, '[hidden]'), text);
  }

  /** Fills in variables as clients do. */
  #filled(part: 'env' | 'headers'): Record<string, string> {
    const { file, name, server } = this.#entry;
    const fill = ([key, text]: [string, string]) => {
      const value = text.replace(/\$\{(?:env:)?(\w+)(?::-([^}]*))?\}/g, (_, variable, fallback) => {
        const found = process.env[variable] ?? fallback;
        if (found !== undefined) return found;
        throw new InputError(`${file}, at mcpServers.${name}.${part}.${key}: ${variable} is not set. Set it.`);
      });
      // A server may quote a token without its "Bearer".
      this.#secrets.push(value, ...(part === 'headers' ? value.split(/\s/).slice(1) : []));
      return [key, value];
    };
    return Object.fromEntries(Object.entries(server[part]).map(fill));
  }
}
