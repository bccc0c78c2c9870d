import {
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
  type InputRequiredResult,
  inputRequired,
  inputResponse,
  isSpecType,
  type JSONRPCMessage,
  type Server,
  type ServerContext,
} from '@modelcontextprotocol/server';
import type { ClientRoots } from './roots.ts';

/** The proxy's connection to its client, in one era of the protocol. */
export type ClientConnection = { server: Server; era: 'legacy' | 'modern' };

/** An older client says what it can do once, and a newer one with each request. */
export function capabilitiesOf({ server, era }: ClientConnection, { mcpReq }: ServerContext): ClientCapabilities {
  return (
    (era === 'modern' ? Object(mcpReq.envelope)[CLIENT_CAPABILITIES_META_KEY] : server.getClientCapabilities()) ?? {}
  );
}

/** Servers are started before the SDK has read the client's first message, and must be told then whether it has roots. */
export function noteFirstMessage(message: JSONRPCMessage, roots: ClientRoots): void {
  const { capabilities, _meta } = Object('params' in message && message.params);
  const declared = capabilities ?? _meta?.[CLIENT_CAPABILITIES_META_KEY];
  if (declared) roots.declare(!!declared.roots);
}

const ROOTS_TIMEOUT_MS = 10_000;

/**
 * Keeps `roots` as the client has them. `fetchRoots` asks an older client, as it connects and whenever it announces a
 * change. A newer one can be asked only in answer to a request, so each request begins with `askForRoots`.
 */
export function followRoots(connection: ClientConnection, roots: ClientRoots, onChanged: () => void) {
  const { server, era } = connection;
  const set = (given: unknown) => {
    if (roots.set(isSpecType.ListRootsResult(given) ? given.roots : roots.list)) onChanged();
  };
  let fetching: Promise<unknown> = Promise.resolve();
  const fetchRoots = () => {
    if (!server.getClientCapabilities()?.roots) return;
    const ask = () => server.listRoots(undefined, { timeout: ROOTS_TIMEOUT_MS }).catch(() => undefined);
    fetching = fetching.then(ask).then(set);
  };
  if (era === 'legacy') server.setNotificationHandler('notifications/roots/list_changed', fetchRoots);

  async function askForRoots(context: ServerContext): Promise<InputRequiredResult | undefined> {
    await fetching;
    if (era === 'legacy' || !capabilitiesOf(connection, context).roots) return undefined;
    const { inputResponses } = context.mcpReq;
    if (!inputResponses) return inputRequired({ inputRequests: { roots: inputRequired.listRoots() } });
    const response = inputResponse(inputResponses, 'roots');
    set(response.kind === 'roots' ? { roots: response.roots } : undefined);
    return undefined;
  }
  return { fetchRoots, askForRoots };
}
