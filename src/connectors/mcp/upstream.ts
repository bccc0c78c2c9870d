import { type CallToolResult, type Tool as Listed, ProtocolError } from '@modelcontextprotocol/client';
import { InputError, ServerError } from '../../../events/errors.ts';
import { sentence } from '../../../events/text.ts';
import { NotAppliedError } from '../../guard/tool.ts';
import type { ServerEntry } from '../config.ts';
import { offersTool } from '../config-schema.ts';
import { accountOf } from './account.ts';
import { Link } from './link.ts';
import { type Hide, hiddenIn } from './secrets.ts';
import { TurnedAwayError } from './transports.ts';

export type Listeners = { onChanged?(): void; onStderr?(text: string): void };

/** Every text of `result` must go through `hide` before it is stored. */
type UpstreamAnswer = { result: CallToolResult; hide: Hide };

/**
 * The server itself answered that a call failed. A timeout or a broken connection is not this error. No
 * configured value is left in it.
 */
export class UpstreamCallError extends Error {
  code?: number;
  result?: CallToolResult;
}

/** A write stays open this long after its caller was told "unknown", since a late result still settles it. */
const LATE_RESULT_MS = 600_000;
/** Listing a remote server's tools before every read would double the time of each. */
const REMOTE_LIST_MS = 10_000;

/** A server behind the proxy. It is started when it is needed, and again after it has died or hung. */
export class Upstream {
  /** The digest of the entry's `env` or `headers`, if it has any. It is known once the tools have been listed. */
  account?: string;
  readonly #entry: ServerEntry;
  readonly #listeners: Listeners;
  #link?: Link;
  #tools: Listed[] = [];
  #listing?: Promise<Listed[]>;
  /** Counts notices of change and failed calls. The tool list is current if it was fetched after the last of them. */
  #possibleChanges = 0;
  #changesListed = 0;
  #listedAt = 0;
  #closed = false;
  /** Calls that are running and have not timed out. Each settles when it ends or its time is up. */
  readonly #calls = new Set<Promise<unknown>>();
  readonly #closing = new Set<Promise<void>>();

  constructor(entry: ServerEntry, listeners: Listeners) {
    this.#entry = entry;
    this.#listeners = listeners;
  }

  /**
   * The server's tools. It is the same array for as long as they do not change. A server that does not announce
   * changes is asked again, since a read may have become a write. Without `mustBeCurrent`, it is not asked if that
   * would be slow: while it is busy with a call, or if it is remote and was asked a moment ago.
   */
  async tools(mustBeCurrent: boolean): Promise<Listed[]> {
    const link = this.#link;
    const slowToAsk =
      this.#calls.size > 0 || (this.#entry.server.url && performance.now() - this.#listedAt < REMOTE_LIST_MS);
    const lastListWillDo = link?.announcesChanges || (slowToAsk && !mustBeCurrent);
    const known = link && !link.ended && this.#possibleChanges === this.#changesListed && lastListWillDo;
    if (known && !this.#listing) return this.#tools;
    this.#listing ??= this.#list().finally(() => {
      this.#listing = undefined;
    });
    return this.#listing;
  }

  /** Takes the entry's credentials out of a result's text. */
  readonly hide: Hide = (text) => {
    if (!this.#link) throw new ServerError(`The server "${this.#entry.name}" has just stopped. Try again.`);
    return this.#link.hide.inResults(text);
  };

  restart(): Promise<Listed[]> {
    this.#drop();
    return this.tools(true);
  }

  async #list(): Promise<Listed[]> {
    const startMs = this.#entry.settings.startSeconds * 1000;
    const ask = async (link: Link, timeout: number) => {
      const possibleChanges = this.#possibleChanges;
      const listed = await link.client.listTools(undefined, { timeout, cacheMode: 'refresh' });
      const tools = listed.tools.filter(({ name }) => offersTool(this.#entry.server, name));
      if (JSON.stringify(tools) !== JSON.stringify(this.#tools)) this.#tools = tools;
      this.#changesListed = possibleChanges;
      this.#listedAt = performance.now();
      return this.#tools;
    };
    while (this.#link && !this.#link.ended) {
      const tools = await ask(this.#link, startMs / 2).catch(() => undefined);
      if (tools) return tools;
      if (this.#calls.size === 0) break;
      // A server that handles one request at a time may only be busy. A restart would interrupt its write, so wait.
      await Promise.all(this.#calls);
    }
    this.#drop();
    if (this.#closed) throw new ServerError('The proxy is stopping.');
    const link = new Link(this.#entry);
    this.#link = link;
    const changed = () => {
      this.#possibleChanges++;
      this.#listeners.onChanged?.();
    };
    try {
      // Callers give up sooner, but a first start may have a package to download.
      const opening = link.open(6 * startMs, changed, this.#listeners.onStderr);
      [this.account] = await Promise.all([this.account ?? accountOf(this.#entry), opening]);
      return await ask(link, startMs);
    } catch (error) {
      this.#drop();
      if (error instanceof InputError) throw error;
      const { name, file } = this.#entry;
      const words = link.stderrTail && ` It wrote: ${sentence(link.stderrTail)}`;
      throw new ServerError(
        `The server "${name}" cannot be reached: ${sentence(link.explain(error))}${words} Check its entry in ${file}.`,
      );
    }
  }

  /** Sends a call once, and only to a server that still offers the tool as it was when the guard checked the call. */
  async call(tool: Listed, args: Record<string, unknown>, write?: AbortSignal): Promise<UpstreamAnswer> {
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
      this.#possibleChanges++;
      release();
    });
    let result: CallToolResult;
    try {
      result = await link.client.callTool(
        { name: tool.name, arguments: args },
        {
          timeout: settings.timeoutSeconds * 1000 + (write ? LATE_RESULT_MS : 0),
          // Given a definition, the SDK never sends a call again. Our own client validates the output.
          toolDefinition: { ...tool, outputSchema: undefined },
        },
      );
    } catch (error) {
      if (error instanceof TurnedAwayError)
        throw new NotAppliedError(`The server "${name}" turned the call away with ${error.message}`);
      if (error instanceof ProtocolError)
        throw Object.assign(new UpstreamCallError(link.explain(error)), { code: error.code });
      this.#possibleChanges++;
      throw new Error(`The server "${name}" gave no usable answer: ${link.explain(error)}`);
    } finally {
      release();
    }
    if (!result.isError) return { result, hide: link.hide.inResults };
    const text = result.content.map((part) => (part.type === 'text' ? part.text : '')).join(' ');
    throw Object.assign(new UpstreamCallError(link.explain(text)), {
      result: withoutSecrets(result, link.hide.inErrors),
    });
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

/** An error result. Its own field names are left alone, since a setting may happen to spell one. */
const withoutSecrets = ({ content, structuredContent }: CallToolResult, hide: Hide): CallToolResult => ({
  isError: true,
  content: content.map((part) =>
    part.type === 'text' ? { type: 'text', text: hide(part.text) } : hiddenIn(part, hide),
  ),
  ...(structuredContent !== undefined && { structuredContent: hiddenIn(structuredContent, hide) }),
});
