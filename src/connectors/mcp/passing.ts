import type { InputRequiredResult, JSONRPCMessage, Server, ServerContext } from '@modelcontextprotocol/server';
import { requestFrom } from './ask-server.ts';
import { Prompts } from './prompts.ts';
import { Resources } from './resources.ts';
import type { Connectors } from './servers.ts';

/** Wraps the answer to a request that reaches a server's own code, with its roots, progress and cancellation. */
export type Relay = <T>(context: ServerContext, answer: () => Promise<T>) => Promise<T | InputRequiredResult>;

/** Passes on what is not a tool: prompts, resources, and completions for both. */
export function passingThrough(connectors: Connectors, onUpdated: (uri: string) => void) {
  const prompts = new Prompts(connectors);
  const resources = new Resources(connectors);
  /** How to end each subscription: by its URI for an older client, and by its request's id for a newer one. */
  const subscriptions = new Map<unknown, Promise<() => Promise<unknown>>>();
  /** Several of a newer client's requests may watch one URI, and the SDK sends one notice on to each of them. */
  const justTold = new Set<string>();

  function tellOnce(uri: string): void {
    if (justTold.has(uri)) return;
    justTold.add(uri);
    queueMicrotask(() => justTold.delete(uri));
    onUpdated(uri);
  }

  async function unsubscribe(key: unknown): Promise<void> {
    const subscription = subscriptions.get(key);
    subscriptions.delete(key);
    await subscription?.then((end) => end()).catch(() => {});
  }

  function servePrompts(server: Server, relay: Relay): void {
    server.setRequestHandler('prompts/list', async () => ({ prompts: await prompts.list() }));
    server.setRequestHandler('prompts/get', ({ params }, context) => relay(context, () => prompts.get(params)));
  }

  function serveResources(server: Server, relay: Relay): void {
    server.setRequestHandler('resources/list', async () => ({ resources: await resources.list() }));
    server.setRequestHandler('resources/templates/list', async () => ({
      resourceTemplates: await resources.templates(),
    }));
    server.setRequestHandler('resources/read', ({ params }, context) =>
      relay(context, () => resources.read(params.uri)),
    );
    server.setRequestHandler('resources/subscribe', async ({ params: { uri } }) => {
      if (!subscriptions.has(uri)) subscriptions.set(uri, resources.subscribe(uri, tellOnce));
      await subscriptions.get(uri)?.catch((error) => unsubscribe(uri).then(() => Promise.reject(error)));
      return {};
    });
    server.setRequestHandler('resources/unsubscribe', ({ params: { uri } }) => unsubscribe(uri).then(() => ({})));
  }

  function serveCompletions(server: Server): void {
    server.setRequestHandler('completion/complete', async ({ params: { ref, argument, context } }, { mcpReq }) => {
      const { upstream, own } =
        ref.type === 'ref/prompt'
          ? await prompts.route(ref.name).then((route) => ({ ...route, own: { name: route.listed.name } }))
          : await resources.route(ref.uri).then((route) => ({ ...route, own: { uri: route.uri } }));
      if (!upstream.about.capabilities.completions) return { completion: { values: [] } };
      const params = { ref: { ...ref, ...own }, argument, context };
      return requestFrom(upstream, 'completion/complete', params, { signal: mcpReq.signal });
    });
  }

  return {
    /** Adds the handlers for the capabilities that this server has. */
    serve(server: Server, relay: Relay): void {
      const has = server.getCapabilities();
      if (has.prompts) servePrompts(server, relay);
      if (has.resources) serveResources(server, relay);
      if (has.completions) serveCompletions(server);
    },
    /**
     * The SDK answers a newer client's `subscriptions/listen` by itself, and tells no handler. So the message is seen
     * here first, and is held until the servers are watching.
     */
    noteListening(message: JSONRPCMessage): Promise<unknown> | undefined {
      if (!('method' in message)) return undefined;
      const { requestId, notifications } = Object(message.params);
      if (message.method === 'notifications/cancelled') void unsubscribe(`listen ${requestId}`);
      const uris = notifications?.resourceSubscriptions;
      if (message.method !== 'subscriptions/listen' || !('id' in message) || !Array.isArray(uris)) return undefined;
      const started = Promise.allSettled(uris.map((uri) => resources.subscribe(String(uri), tellOnce)));
      const ending = started.then(
        (all) => () => Promise.all(all.map((one) => one.status === 'fulfilled' && one.value())),
      );
      subscriptions.set(`listen ${message.id}`, ending);
      return ending;
    },
  };
}
