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
import type { Caller } from './caller.ts';
import { endProcess } from './end-process.ts';
import { filledServer } from './filled-server.ts';
import { ownFolders } from './own-folders.ts';
import { type ClientRoots, ServerRoots } from './roots.ts';
import { secretHiders } from './secrets.ts';
import { fetchFromServer, stdioTransport } from './transports.ts';

export type RequestMeta = { _meta?: { progressToken: number } };

/** What a server tells us by itself. */
type LinkListeners = {
  onListChanged(list: 'tools' | 'prompts' | 'resources'): void;
  onUpdated(uri: string): void;
  onStderr?(text: string): void;
};

/** One connection to a server, and for stdio its process. Once it has ended, it is not used again. */
export class Link {
  client = new Client(IDENTITY);
  ended = false;
  /** Whether the server is sure to tell us when its tools change. Over HTTP such a notice can get lost. */
  announcesChanges = false;
  readonly hide: ReturnType<typeof secretHiders>;
  readonly roots?: ServerRoots;
  /** Calls that are running and have not timed out. Each settles when it ends or its time is up. */
  readonly calls = new Set<Promise<unknown>>();
  readonly #entry: ServerEntry;
  readonly #clientRoots?: ClientRoots;
  readonly #progress = new Map<unknown, Caller['onProgress']>();
  #requestsSent = 0;
  #callsWithinOwnFolders = 0;
  /** One for each attempt to connect. Each closes its transport, and its process if it has one. */
  readonly #closers: (() => Promise<unknown>)[] = [];
  #stderrTail = '';

  constructor(entry: ServerEntry, clientRoots?: ClientRoots) {
    this.#clientRoots = clientRoots;
    this.#entry = { ...entry, server: filledServer(entry) };
    this.roots = clientRoots && new ServerRoots(clientRoots, ownFolders(this.#entry.server));
    this.hide = secretHiders(this.#entry.server);
  }

  async open(timeoutMs: number, listeners: LinkListeners): Promise<void> {
    const { onStderr } = listeners;
    const hasRoots = (await this.#clientRoots?.offered) ?? false;
    const connect = async (mode: 'legacy' | 'auto', transport: Transport) => {
      if (this.ended) throw new Error('It was stopped');
      const client = this.#newClient(mode, hasRoots, listeners);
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
      const address = new URL(url);
      const options = (transport: 'sse' | 'http') => ({ requestInit: { headers }, fetch: fetchFromServer(transport) });
      const sse = () => connect('legacy', new SSEClientTransport(address, options('sse')));
      if (type === 'sse' || (!type && address.pathname.endsWith('/sse'))) return sse();
      // MCP says to fall back to SSE for an older server. If that fails too, the first error is the more useful.
      return connect('auto', new StreamableHTTPClientTransport(address, options('http'))).catch((error) =>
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

  #newClient(mode: 'legacy' | 'auto', hasRoots: boolean, { onListChanged, onUpdated }: LinkListeners): Client {
    const notice = (list: Parameters<typeof onListChanged>[0]) => ({
      autoRefresh: false,
      debounceMs: 0,
      onChanged: () => onListChanged(list),
    });
    const client = new Client(IDENTITY, {
      versionNegotiation: { mode },
      capabilities: hasRoots ? { roots: { listChanged: true } } : {},
      listChanged: { tools: notice('tools'), prompts: notice('prompts'), resources: notice('resources') },
    });
    const { roots } = this;
    if (hasRoots && roots)
      client.setRequestHandler('roots/list', () => roots.answer(this.calls.size > 0, this.#callsWithinOwnFolders > 0));
    client.setNotificationHandler('notifications/resources/updated', ({ params }) => onUpdated(params.uri));
    // The SDK's own `onprogress` loses a notice that arrives together with the result.
    client.setNotificationHandler('notifications/progress', ({ params: { progressToken, ...progress } }) =>
      this.#progress.get(progressToken)?.(progress),
    );
    return client;
  }

  /** Counts a request among `calls` until it ends or `timeUp` aborts. It must be sent with the `meta` that it is given. */
  async running<T>(send: (meta: RequestMeta) => Promise<T>, { onProgress }: Caller, timeUp?: AbortSignal): Promise<T> {
    let release = () => {};
    const call = new Promise<void>((resolve) => {
      release = () => {
        this.calls.delete(call);
        resolve();
      };
    });
    this.calls.add(call);
    timeUp?.addEventListener('abort', release);
    const progressToken = ++this.#requestsSent;
    this.#progress.set(progressToken, onProgress);
    try {
      return await send(onProgress ? { _meta: { progressToken } } : {});
    } finally {
      this.#progress.delete(progressToken);
      release();
    }
  }

  /**
   * For a write that a rule granted without knowing of any roots. If the server asks for them before it answers, it
   * gets only those that widen nothing.
   */
  withinOwnFolders<T>(answer: Promise<T>): Promise<T> {
    this.#callsWithinOwnFolders++;
    return answer.finally(() => this.#callsWithinOwnFolders--);
  }

  /** Tells a server that keeps roots of new ones. They never change under a call that is running. */
  rootsChanged(): void {
    if (this.client.getProtocolEra() !== 'legacy') return;
    this.roots?.tell(this.calls, () => this.client.sendRootsListChanged());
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
