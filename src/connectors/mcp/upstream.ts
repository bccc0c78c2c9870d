import { type CallToolResult, type Tool as Listed, ProtocolError } from '@modelcontextprotocol/client';
import { InputError, ServerError } from '../../../events/errors.ts';
import { sentence } from '../../../events/text.ts';
import { NotAppliedError } from '../../guard/tool.ts';
import type { ServerEntry } from '../config.ts';
import { Link } from './link.ts';

export type Listeners = { onChanged?(): void; onStderr?(text: string): void };

type Answer = { result: CallToolResult; hide(text: string): string };

/** The server's own word that a call failed, as opposed to silence or a broken connection. */
export class Declined extends Error {
  code?: number;
  result?: CallToolResult;
}

/** A write stays open this long after its caller was told "unknown", since a late result still settles it. */
const LATE_MS = 600_000;

/** A server behind the proxy. It is started when it is needed, and again after it has died or hung. */
export class Upstream {
  readonly #entry: ServerEntry;
  readonly #listeners: Listeners;
  #link?: Link;
  #tools: Listed[] = [];
  #listing?: Promise<Listed[]>;
  /** A notice of change or a failed call raises `doubts`, and a listing begun after that answers them. */
  #doubts = 0;
  #answered = 0;
  #closed = false;
  /** Calls that still have time. Each settles when it ends or its time is up. */
  readonly #calls = new Set<Promise<unknown>>();
  readonly #closing = new Set<Promise<void>>();

  constructor(entry: ServerEntry, listeners: Listeners) {
    this.#entry = entry;
    this.#listeners = listeners;
  }

  /** The same array for as long as nothing changes. With `sure`, a server that may change in silence is asked. */
  async tools(sure: boolean): Promise<Listed[]> {
    const link = this.#link;
    const known = link && !link.ended && this.#doubts === this.#answered && (link.announces || !sure);
    if (known && !this.#listing) return this.#tools;
    this.#listing ??= this.#list().finally(() => {
      this.#listing = undefined;
    });
    return this.#listing;
  }

  restart(): Promise<Listed[]> {
    this.#drop();
    return this.tools(true);
  }

  async #list(): Promise<Listed[]> {
    const startMs = this.#entry.settings.startSeconds * 1000;
    const ask = async (link: Link, timeout: number) => {
      const doubts = this.#doubts;
      const { tools } = await link.client.listTools(undefined, { timeout, cacheMode: 'refresh' });
      if (JSON.stringify(tools) !== JSON.stringify(this.#tools)) this.#tools = tools;
      this.#answered = doubts;
      return this.#tools;
    };
    while (this.#link && !this.#link.ended) {
      const tools = await ask(this.#link, startMs / 2).catch(() => undefined);
      if (tools) return tools;
      if (this.#calls.size === 0) break;
      // A server that does one thing at a time is busy, not hung. A restart would cut its write short.
      await Promise.all(this.#calls);
    }
    this.#drop();
    if (this.#closed) throw new ServerError('The proxy is stopping.');
    const link = new Link(this.#entry);
    this.#link = link;
    const changed = () => {
      this.#doubts++;
      this.#listeners.onChanged?.();
    };
    try {
      // Callers give up sooner, but a first start may have a package to download.
      await link.open(6 * startMs, changed, this.#listeners.onStderr);
      return await ask(link, startMs);
    } catch (error) {
      this.#drop();
      if (error instanceof InputError) throw error;
      const { name, file } = this.#entry;
      const words = link.lastWords && ` It wrote: ${sentence(link.lastWords)}`;
      throw new ServerError(
        `The server "${name}" cannot be reached: ${sentence(link.explain(error))}${words} Check its entry in ${file}.`,
      );
    }
  }

  /** Sends a call once, and only to a server that still offers the tool as it was when the call was judged. */
  async call(tool: Listed, args: Record<string, unknown>, write?: AbortSignal): Promise<Answer> {
    const link = this.#link;
    const { name, settings } = this.#entry;
    if (!link || link.ended || (write && !this.#tools.includes(tool)))
      throw new NotAppliedError(`The server "${name}" has just stopped or changed, so nothing was sent. Call again`);
    let release = () => {};
    const running = new Promise<void>((resolve) => {
      release = () => {
        this.#calls.delete(running);
        resolve();
      };
    });
    this.#calls.add(running);
    write?.addEventListener('abort', () => {
      this.#doubts++;
      release();
    });
    let result: CallToolResult;
    try {
      result = await link.client.callTool(
        { name: tool.name, arguments: args },
        {
          timeout: settings.timeoutSeconds * 1000 + (write ? LATE_MS : 0),
          // Given a definition, the SDK never sends a call again. The output is for our own client to judge.
          toolDefinition: { ...tool, outputSchema: undefined },
        },
      );
    } catch (error) {
      if (error instanceof ProtocolError) throw Object.assign(new Declined(link.explain(error)), { code: error.code });
      this.#doubts++;
      throw new Error(`The server "${name}" gave no usable answer: ${link.explain(error)}`);
    } finally {
      release();
    }
    if (!result.isError) return { result, hide: link.hide };
    const text = result.content.map((part) => (part.type === 'text' ? part.text : '')).join(' ');
    throw Object.assign(new Declined(link.explain(text)), { result });
  }

  #drop(): void {
    const closing = this.#link?.close();
    this.#link = undefined;
    if (!closing) return;
    this.#closing.add(closing);
    closing.then(() => this.#closing.delete(closing));
  }

  async close(): Promise<void> {
    this.#closed = true;
    this.#drop();
    await Promise.all(this.#closing);
  }
}
