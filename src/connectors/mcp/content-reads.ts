import { AsyncLocalStorage } from 'node:async_hooks';
import { ProtocolError, ProtocolErrorCode } from '@modelcontextprotocol/server';
import { z } from 'zod';
import type { Guard } from '../../guard/guard.ts';
import type { Tool } from '../../guard/tool.ts';
import { requestFrom } from './ask-server.ts';
import { currentCaller } from './caller.ts';
import type { Upstream } from './upstream.ts';

// A resource or a prompt shows the model a server's data, as a read does. So each is fetched as a read of the guard,
// which the log records and users' rules see. Clients are not offered these reads as tools.

const INPUTS = {
  'resources/read': z.object({ uri: z.string() }),
  'prompts/get': z.object({ name: z.string(), arguments: z.record(z.string(), z.string()).optional() }),
};
type Method = keyof typeof INPUTS;
type Params<M extends Method> = z.infer<(typeof INPUTS)[M]>;

/** Carries the server's own error past the guard, which keeps only its message. */
const failure = new AsyncLocalStorage<{ error?: unknown }>();

/**
 * The reads for what this server offers. Each has a resource of its own, so it clears no write's staleness. Nobody can
 * tell which tools give the same data, so each `mayShow` that of all the tools that may be reads.
 */
export function contentReads(upstream: Upstream, taken: string[], mayShow: string[]): Tool[] {
  const { resources, prompts } = upstream.about.capabilities;
  const methods: Method[] = [
    ...(resources ? ['resources/read' as const] : []),
    ...(prompts ? ['prompts/get' as const] : []),
  ];
  return methods.map((method) => ({
    name: readName(method, taken),
    input: INPUTS[method],
    reads: () => ({ resource: method }),
    mayShow,
    async run(params, { repeated }) {
      try {
        const { _meta, ...result } = await requestFrom(
          upstream,
          method,
          Object(params),
          repeated ? {} : currentCaller(),
        );
        return result;
      } catch (error) {
        if (!repeated) Object.assign(failure.getStore() ?? {}, { error });
        throw error;
      }
    },
  }));
}

/** A server may have a tool of the same name, and that keeps it. */
function readName(method: Method, taken: string[]): string {
  let name = method.replace('/', '_');
  while (taken.includes(name)) name += '_';
  return name;
}

/** Gives the server's result only once the log has the read. */
export async function readContent<M extends Method>(
  { guard, listed }: { guard: Guard; listed: { name: string }[] },
  method: M,
  params: Params<M>,
): Promise<unknown> {
  const failed: { error?: unknown } = {};
  const taken = listed.map(({ name }) => name);
  const result = await failure.run(failed, () => guard.agent.call(readName(method, taken), params));
  if (result.ok) return result.value;
  throw failed.error ?? new ProtocolError(ProtocolErrorCode.InternalError, result.message);
}
