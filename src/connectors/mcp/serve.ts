import { setTimeout as delay } from 'node:timers/promises';
import { Server } from '@modelcontextprotocol/server';
import type { Store } from '../../../events/stores/store.ts';
import type { ConnectorEntry } from '../config.ts';
import { IDENTITY, listenOnStdio } from '../serve-stdio.ts';
import type { FormatCommand } from './advice.ts';
import { onBehalfOf } from './caller.ts';
import { ChatApproval, type MakeCall } from './chat-approval.ts';
import { type ChatWording, openChatQuestions } from './chat-questions.ts';
import { type ClientConnection, followRoots, noteFirstMessage } from './client-side.ts';
import { passingThrough, type Relay } from './passing.ts';
import { openProxy } from './proxy.ts';
import { ClientRoots } from './roots.ts';
import { greetingOf } from './servers.ts';

/** Serves the proxy on stdio, in the older or the newer protocol, until the client leaves. */
export async function serveProxy(
  entries: ConnectorEntry[],
  store: Store,
  formatCommand: FormatCommand,
  wording: ChatWording,
): Promise<void> {
  const questions = await openChatQuestions(entries, store, wording);
  /** It is set once the client has finished connecting, and may be sent notices. */
  let connected: Server | undefined;
  const leaving = new AbortController();
  const running = new Set<Promise<unknown>>();
  const track = (work: Promise<unknown>) => {
    running.add(work);
    work.finally(() => running.delete(work)).catch(() => {});
  };
  const onListChanged = (list: string) => {
    connected?.notification({ method: `notifications/${list}/list_changed` }).catch(() => {});
  };
  const roots = new ClientRoots();
  const proxy = openProxy(entries, store, formatCommand, { onListChanged, roots }, { leaving: leaving.signal, track });
  const passing = passingThrough(proxy.connectors, (uri) => connected?.sendResourceUpdated({ uri }).catch(() => {}));
  const onRootsChanged = () => {
    for (const { upstream } of proxy.connectors.all) upstream?.link?.rootsChanged();
  };

  async function serverFor({ era }: Pick<ClientConnection, 'era'>): Promise<Server> {
    // The SDK's higher-level server would check arguments before the guard does, and refuse in its own words.
    const server = new Server(IDENTITY, await greetingOf(proxy.connectors));
    const { fetchRoots, askForRoots } = followRoots({ server, era }, roots, onRootsChanged);
    connected = era === 'modern' ? server : undefined;
    server.oninitialized = () => {
      connected = server;
      fetchRoots();
    };
    const relay: Relay = async (context, answer) => (await askForRoots(context)) ?? onBehalfOf(context, answer);
    server.setRequestHandler('tools/list', async () => ({ tools: await proxy.list() }));
    const chat = questions && new ChatApproval({ server, era }, questions);
    server.setRequestHandler('tools/call', ({ params }, context) => {
      const makeCall: MakeCall = async (onWait, stop) => {
        const signal = AbortSignal.any([context.mcpReq.signal, leaving.signal, ...(stop ? [stop] : [])]);
        const call = proxy.call(params.name, params.arguments ?? {}, signal, onWait);
        track(call);
        return server.projectCallToolResult(await call, proxy.outputSchemaOf(params.name));
      };
      return relay(context, () => (chat ? chat.call(params, context, makeCall) : makeCall()));
    });
    passing.serve(server, relay);
    return server;
  }
  const { gone, close } = listenOnStdio(serverFor, (message) => {
    noteFirstMessage(message, roots);
    return passing.noteListening(message);
  });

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
