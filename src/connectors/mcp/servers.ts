import { setTimeout as delay } from 'node:timers/promises';
import type { CacheableRequestOptions, Client } from '@modelcontextprotocol/client';
import type { ServerCapabilities } from '@modelcontextprotocol/server';
import { listFrom } from './ask-server.ts';
import type { GuardedConnector, OpenedConnector } from './guarded-connector.ts';
import type { Upstream } from './upstream.ts';

export type StartedServer = { guarded: GuardedConnector; upstream: Upstream };

/** The connectors of a proxy. `tryOpen` reports a failure on standard error, and gives undefined. */
export type Connectors = {
  all: GuardedConnector[];
  tryOpen(guarded: GuardedConnector, relist?: boolean): Promise<OpenedConnector | undefined>;
};

/** Some clients give a server only ten seconds to answer their first message. */
const GREETING_MS = 8000;

const openAll = ({ all, tryOpen }: Connectors) => Promise.all(all.map((one) => one.last ?? tryOpen(one)));

const started = ({ all }: Connectors): StartedServer[] =>
  all.flatMap((guarded) => (guarded.last && guarded.upstream ? { guarded, upstream: guarded.upstream } : []));

/** The servers that have this capability, once each has started or failed to. */
export async function serversWith(connectors: Connectors, wanted: 'prompts' | 'resources'): Promise<StartedServer[]> {
  await openAll(connectors);
  return started(connectors).filter(({ upstream }) => upstream.about.capabilities[wanted]);
}

/** Asks each server for a list. One that fails hides nothing of the others'. */
export async function listFromEach<Listed>(
  servers: StartedServer[],
  list: (client: Client, options: CacheableRequestOptions) => Promise<Listed[]>,
): Promise<(StartedServer & { listed: Listed })[]> {
  const lists = servers.map(async (server) => {
    const items = await listFrom(server.upstream, list).catch(() => []);
    return items.map((listed) => ({ ...server, listed }));
  });
  return (await Promise.all(lists)).flat();
}

/** What the proxy says of itself as a client connects. MCP has no way to change it later. */
export async function greetingOf(
  connectors: Connectors,
): Promise<{ capabilities: ServerCapabilities; instructions?: string }> {
  await Promise.race([openAll(connectors), delay(GREETING_MS, undefined, { ref: false })]);
  const servers = started(connectors);
  // A server that has not started yet may turn out to have anything.
  const someUnknown = connectors.all.some(({ upstream, last }) => upstream && !last);
  const any = (has: (capabilities: ServerCapabilities) => unknown) =>
    someUnknown || servers.some(({ upstream }) => has(upstream.about.capabilities));
  const instructions = servers.flatMap(({ guarded, upstream: { about } }) => {
    if (!about.instructions) return [];
    return connectors.all.length === 1 ? about.instructions : `# ${guarded.name}\n\n${about.instructions}`;
  });
  return {
    instructions: instructions.join('\n\n') || undefined,
    capabilities: {
      tools: { listChanged: true },
      ...(any((has) => has.prompts) && { prompts: { listChanged: true } }),
      ...(any((has) => has.completions) && { completions: {} }),
      ...(any((has) => has.resources) && {
        resources: { listChanged: true, subscribe: any((has) => has.resources?.subscribe) },
      }),
    },
  };
}
