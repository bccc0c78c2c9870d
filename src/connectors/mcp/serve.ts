import { setTimeout as delay } from 'node:timers/promises';
import { Server } from '@modelcontextprotocol/server';
import type { Store } from '../../../events/stores/store.ts';
import type { Entry } from '../config.ts';
import { IDENTITY, listenOnStdio } from '../serve-stdio.ts';
import type { Spell } from './advice.ts';
import { openProxy } from './proxy.ts';

/** Serves the proxy on stdio, in either era of the protocol, until the client goes. */
export async function serveProxy(entries: Entry[], store: Store, spell: Spell): Promise<void> {
  let listening: Server | undefined;
  const proxy = openProxy(entries, store, spell, () => void listening?.sendToolListChanged().catch(() => {}));
  const running = new Set<Promise<unknown>>();

  function server(): Server {
    // The SDK's higher-level server would check arguments and word refusals itself, ahead of the guard.
    const made = new Server(IDENTITY, { capabilities: { tools: { listChanged: true } } });
    made.setRequestHandler('tools/list', async () => {
      const tools = await proxy.list();
      listening = made;
      return { tools };
    });
    made.setRequestHandler('tools/call', async ({ params: { name, arguments: args } }) => {
      const call = proxy.call(name, args);
      running.add(call);
      const result = await call.finally(() => running.delete(call));
      return made.projectCallToolResult(result, proxy.outputSchemaOf(name));
    });
    return made;
  }
  const { gone, close } = listenOnStdio(server);

  await gone;
  // A write in flight gets a moment to finish, and then one to be recorded as unknown.
  const settled = () => Promise.race([Promise.allSettled(running), delay(500, undefined, { ref: false })]);
  await settled();
  await proxy.close();
  await settled();
  await close();
}
