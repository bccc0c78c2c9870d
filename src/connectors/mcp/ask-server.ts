import { type Client, ProtocolError, ProtocolErrorCode, type ResultTypeMap } from '@modelcontextprotocol/client';
import type { Caller } from './caller.ts';
import type { RequestMeta } from './link.ts';
import { hiddenIn } from './secrets.ts';
import type { Upstream } from './upstream.ts';

/** Sends a request that changes nothing. The server's own error keeps its code, and loses the entry's secrets. */
async function askServer<T>(
  upstream: Upstream,
  ask: (client: Client, meta: RequestMeta) => Promise<T>,
  caller: Caller = {},
): Promise<T> {
  const link = await upstream.connected();
  return upstream
    .send(link, ({ client }, meta) => ask(client, meta), caller)
    .catch((error) => {
      if (error instanceof ProtocolError)
        throw new ProtocolError(
          error.code,
          link.explain(error),
          error.data && hiddenIn(error.data, link.hide.inErrors),
        );
      if (!caller.signal?.aborted) upstream.suspectChange();
      const message = `The server "${upstream.entry.name}" gave no usable answer: ${link.explain(error)}`;
      throw new ProtocolError(ProtocolErrorCode.InternalError, message);
    });
}

export function requestFrom<Method extends 'resources/read' | 'prompts/get' | 'completion/complete'>(
  upstream: Upstream,
  method: Method,
  params: Record<string, unknown>,
  caller: Caller,
): Promise<ResultTypeMap[Method]> {
  const options = { signal: caller.signal, timeout: upstream.entry.settings.timeoutSeconds * 1000 };
  return askServer(
    upstream,
    (client, meta) => client.request({ method, params: { ...params, ...meta } }, options),
    caller,
  );
}

/** Fetches one of the server's lists. A failure is also reported on standard error, since a list has no place for it. */
export function listFrom<T>(
  upstream: Upstream,
  fetch: (client: Client, options: { timeout: number; cacheMode: 'bypass' }) => Promise<T>,
): Promise<T> {
  const options = { timeout: upstream.entry.settings.startSeconds * 1000, cacheMode: 'bypass' as const };
  return askServer(upstream, (client) => fetch(client, options)).catch((error) => {
    if (error.code !== ProtocolErrorCode.MethodNotFound)
      upstream.listeners.onStderr?.(`interlock: A list of "${upstream.entry.name}" is left out: ${error.message}\n`);
    throw error;
  });
}

export function subscribeAt(
  upstream: Upstream,
  uri: string,
  onUpdated: (uri: string) => void,
): Promise<() => Promise<void>> {
  return askServer(upstream, (client) => upstream.subscriptions.add(client, uri, onUpdated));
}
