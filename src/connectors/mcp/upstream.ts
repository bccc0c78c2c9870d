import { setTimeout as delay } from 'node:timers/promises';
import type { Tool as Listed, ServerCapabilities } from '@modelcontextprotocol/client';
import { InputError, ServerError } from '../../../events/errors.ts';
import { sentence } from '../../../events/text.ts';
import { NotAppliedError } from '../../guard/tool.ts';
import type { ServerEntry } from '../config.ts';
import { offersTool } from '../config-schema.ts';
import { accountOf } from './account.ts';
import type { Caller } from './caller.ts';
import { Link, type RequestMeta } from './link.ts';
import type { ClientRoots } from './roots.ts';
import type { Hide } from './secrets.ts';
import { Subscriptions } from './subscriptions.ts';
import { fetchTools, usableTools } from './tool-list.ts';
import { ForgottenError } from './transports.ts';

export type Listeners = {
  /** Its tools may have changed. */
  onChanged?(): void;
  onListChanged?(list: 'prompts' | 'resources'): void;
  onStderr?(text: string): void;
  /** The roots to give a server that asks. Without them, it is told that there are none to ask for. */
  roots?: ClientRoots;
};

/** Listing a remote server's tools before every read would double the time of each. */
const REMOTE_LIST_MS = 10_000;

/** How long calls on a forgotten connection get to hear so too, before it is closed under them. */
const FORGOTTEN_CALLS_MS = 1000;

/** A server behind the proxy. It is started when it is needed, and again after it has died or hung. */
export class Upstream {
  /** The digest of the entry's `env` or `headers`, if it has any. It is known once the tools have been listed. */
  account?: string;
  /** What the server said of itself when it last started. */
  about: { capabilities: ServerCapabilities; instructions?: string } = { capabilities: {} };
  /** The names of the tools that are too odd to offer. */
  leftOut: string[] = [];
  /** The resources that its results have linked to, which it need not list. */
  readonly linked = new Set<string>();
  readonly entry: ServerEntry;
  readonly subscriptions: Subscriptions;
  readonly listeners: Listeners;
  #link?: Link;
  #tools: Listed[] = [];
  #toolsAsSent = '';
  #listing?: Promise<Listed[]>;
  /** Counts notices of change and failed calls. The tool list is current if it was fetched after the last of them. */
  #possibleChanges = 0;
  #changesListed = 0;
  #listedAt = 0;
  #closed = false;
  readonly #closing = new Set<Promise<void>>();

  constructor(entry: ServerEntry, listeners: Listeners) {
    this.entry = entry;
    this.listeners = listeners;
    this.subscriptions = new Subscriptions(entry.settings.startSeconds * 1000);
  }

  /**
   * The server's tools. It is the same array for as long as they do not change. A server that does not announce
   * changes is asked again, since a read may have become a write. Without `mustBeCurrent`, it is not asked if that
   * would be slow: while it is busy with a call, or if it is remote and was asked a moment ago.
   */
  async tools(mustBeCurrent: boolean): Promise<Listed[]> {
    const link = this.#link;
    const slowToAsk =
      link?.calls.size || (this.entry.server.url && performance.now() - this.#listedAt < REMOTE_LIST_MS);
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
    if (!this.#link) throw new ServerError(`The server "${this.entry.name}" has just stopped. Try again.`);
    return this.#link.hide.inResults(text);
  };

  /** It waits for running calls, since a write that is cut off has an unknown outcome. */
  async restart(): Promise<Listed[]> {
    while (this.#link?.calls.size) await Promise.all(this.#link.calls);
    this.#drop();
    return this.tools(true);
  }

  async #list(): Promise<Listed[]> {
    const startMs = this.entry.settings.startSeconds * 1000;
    const ask = async (link: Link, timeout: number) => {
      const possibleChanges = this.#possibleChanges;
      this.#keepTools(await fetchTools(link.client, timeout));
      this.#changesListed = possibleChanges;
      this.#listedAt = performance.now();
      return this.#tools;
    };
    while (this.#link && !this.#link.ended) {
      const link = this.#link;
      try {
        return await ask(link, startMs / 2);
      } catch (error) {
        if (error instanceof ForgottenError) link.ended = true;
      }
      if (link.ended || link.calls.size === 0) break;
      // A server that handles one request at a time may only be busy. A restart would interrupt its write, so wait.
      await Promise.all(link.calls);
    }
    const calls = this.#link?.calls;
    if (calls?.size) await Promise.race([Promise.all(calls), delay(FORGOTTEN_CALLS_MS)]);
    this.#drop();
    if (this.#closed) throw new ServerError('The proxy is stopping.');
    const link = new Link(this.entry, this.listeners.roots);
    this.#link = link;
    const onListChanged = (list: 'tools' | 'prompts' | 'resources') => {
      if (list !== 'tools') return this.listeners.onListChanged?.(list);
      this.#possibleChanges++;
      this.listeners.onChanged?.();
    };
    const onUpdated = (uri: string) => this.subscriptions.updated(uri);
    try {
      // Callers give up sooner, but a first start may have a package to download.
      const opening = link.open(6 * startMs, { onListChanged, onUpdated, onStderr: this.listeners.onStderr });
      [this.account] = await Promise.all([this.account ?? accountOf(this.entry), opening]);
      const { client } = link;
      this.about = { capabilities: client.getServerCapabilities() ?? {}, instructions: client.getInstructions() };
      const [tools] = await Promise.all([ask(link, startMs), this.subscriptions.renew(client)]);
      for (const list of ['prompts', 'resources'] as const) if (this.about.capabilities[list]) onListChanged(list);
      return tools;
    } catch (error) {
      this.#drop();
      if (error instanceof InputError) throw error;
      const { name, file } = this.entry;
      const words = link.stderrTail && ` It wrote: ${sentence(link.stderrTail)}`;
      throw new ServerError(
        `The server "${name}" cannot be reached: ${sentence(link.explain(error))}${words} Check its entry in ${file}.`,
      );
    }
  }

  #keepTools(sent: unknown[]): void {
    const text = JSON.stringify(sent);
    if (text === this.#toolsAsSent) return;
    const wanted = sent.filter((tool) => offersTool(this.entry.server, Object(tool).name));
    ({ tools: this.#tools, leftOut: this.leftOut } = usableTools(wanted));
    this.#toolsAsSent = text;
  }

  get link(): Link | undefined {
    return this.#link;
  }

  /** Whether this tool is still offered, unchanged. */
  offers(tool: Listed): boolean {
    return this.#tools.includes(tool);
  }

  /** After a request has failed, the tools are listed again before the next call, which also finds a hung server. */
  suspectChange(): void {
    this.#possibleChanges++;
  }

  /** Sends a request. If the server has forgotten the connection, it has run nothing, and gets it on a new one. */
  async send<T>(
    link: Link,
    send: (link: Link, meta: RequestMeta) => Promise<T>,
    caller: Caller,
    write?: AbortSignal,
  ): Promise<T> {
    const sendOn = async (each: Link) => {
      await each.roots?.applied();
      return each.running((meta) => send(each, meta), caller, write);
    };
    try {
      return await sendOn(link);
    } catch (error) {
      // Many servers say it with 400 instead. That is no proof that nothing ran, so only a read is sent again.
      const mayBeForgotten = !write && [400, 404].includes(Object(error).status);
      if (!(error instanceof ForgottenError) && !mayBeForgotten) throw error;
      link.ended = true;
    }
    const fresh = await this.connected().catch((error) => Promise.reject(new NotAppliedError(error.message)));
    return sendOn(fresh);
  }

  async connected(): Promise<Link> {
    await this.#listing?.catch(() => {});
    if (!this.#link || this.#link.ended) await this.tools(true);
    if (this.#link) return this.#link;
    throw new ServerError(`The server "${this.entry.name}" has just stopped. Try again.`);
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
