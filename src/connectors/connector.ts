import { type Guard, type GuardOptions, guardOver, openConversation } from '../guard/guard.ts';
import { isRead } from '../guard/tool.ts';
import type { Connector } from './connector-type.ts';
import { type GateSide, gateSide } from './gate.ts';

export type ConnectorOptions = Connector & Omit<GuardOptions, 'tools'>;

/** A guard whose writes are only rehearsed until a person opens its gate. `conversation` is the connector's name. */
export async function openConnector({
  examples,
  probes,
  ...options
}: ConnectorOptions): Promise<Guard & { gate: GateSide }> {
  const { ledger, tools, settings } = await openConversation(options, true);
  for (const [name, tool] of tools) if (!isRead(tool)) tools.set(name, { ...tool, gated: true });
  return {
    ...guardOver(ledger, tools, settings),
    gate: gateSide(ledger, { tools: [...tools.values()], examples, probes }),
  };
}
