import { setTimeout as delay } from 'node:timers/promises';
import { Server } from '@modelcontextprotocol/server';
import type { Store } from '../../../events/stores/store.ts';
import type { ConnectorEntry } from '../config.ts';
import { IDENTITY, listenOnStdio } from '../serve-stdio.ts';
import type { FormatCommand } from './advice.ts';
import { openProxy } from './proxy.ts';

/** Serves the proxy on stdio, in the older or the newer protocol, until the client leaves. */
export async function serveProxy(entries: ConnectorEntry[], store: Store, formatCommand: FormatCommand): Promise<void> {
  let listening: Server | undefined;
  const leaving = new AbortController();
  const running = new Set<Promise<unknown>>();
  const track = (work: Promise<unknown>) => {
    running.add(work);
    work.finally(() => running.delete(work)).catch(() => {});
  };
  const onListChanged = () => void listening?.sendToolListChanged().catch(() => {});
  const proxy = openProxy(entries, store, formatCommand, onListChanged, { leaving: leaving.signal, track });

  function server(): Server {
    // The SDK's higher-level server would check arguments before the guard does, and refuse in its own words.
    const made = new Server(IDENTITY, { capabilities: { tools: { listChanged: true } } });
    made.setRequestHandler('tools/list', async () => {
      const tools = await proxy.list();
      listening = made;
      return { tools };
    });
    made.setRequestHandler('tools/call', async ({ params: { name, arguments: args } }, context) => {
      const call = proxy.call(name, args ?? {}, AbortSignal.any([context.mcpReq.signal, leaving.signal]));
      track(call);
      const result = await call;
      return made.projectCallToolResult(result, proxy.outputSchemaOf(name));
    });
    return made;
  }
  const { gone, close } = listenOnStdio(server);

  await gone;
  // A write that has not started by now is not made, since nobody would hear of it.
  leaving.abort();
  // Wait briefly for running writes to finish. After closing, wait again so that the rest are recorded as unknown.
  const settled = () => Promise.race([Promise.allSettled(running), delay(500, undefined, { ref: false })]);
  await settled();
  await proxy.close();
  await settled();
  await close();
}
