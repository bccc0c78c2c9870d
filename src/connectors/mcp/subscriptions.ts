import type { Client } from '@modelcontextprotocol/client';

type Listener = (uri: string) => void;
type End = () => Promise<unknown>;

/** The resources that a client watches on one server. They are watched again on each new connection to it. */
export class Subscriptions {
  readonly #watched = new Map<string, { listeners: Set<{ listener: Listener }>; started: Promise<End> }>();
  readonly #timeout: number;

  constructor(timeoutMs: number) {
    this.#timeout = timeoutMs;
  }

  /** Gives the function that ends this subscription. */
  async add(client: Client, uri: string, listener: Listener): Promise<() => Promise<void>> {
    const watched = this.#watched.get(uri) ?? { listeners: new Set(), started: this.#start(client, uri) };
    this.#watched.set(uri, watched);
    const own = { listener };
    watched.listeners.add(own);
    const remove = async () => {
      if (!watched.listeners.delete(own) || watched.listeners.size > 0) return;
      this.#watched.delete(uri);
      await watched.started.then((end) => end()).catch(() => {});
    };
    await watched.started.catch((error) => remove().then(() => Promise.reject(error)));
    return remove;
  }

  /** A resource may have changed while there was no connection, so its listeners are told to read it again. */
  async renew(client: Client): Promise<void> {
    const renewals = [...this.#watched].map(async ([uri, watched]) => {
      watched.started = this.#start(client, uri);
      await watched.started;
      this.updated(uri);
    });
    await Promise.allSettled(renewals);
  }

  /** MCP lets a server name a part of the resource that is watched. */
  updated(uri: string): void {
    const exact = this.#watched.get(uri);
    const concerned = exact ?? [...this.#watched].find(([watched]) => uri.startsWith(watched))?.[1];
    for (const { listener } of concerned?.listeners ?? []) listener(uri);
  }

  async #start(client: Client, uri: string): Promise<End> {
    const options = { timeout: this.#timeout };
    if (client.getProtocolEra() === 'modern')
      return (await client.listen({ resourceSubscriptions: [uri] }, options)).close;
    await client.subscribeResource({ uri }, options);
    return () => client.unsubscribeResource({ uri }, options);
  }
}
