import type { Probe } from '../../events/connector-events.ts';
import { type Guard, type GuardOptions, guardOver, openConversation } from '../guard/guard.ts';
import { isRead, type Tool } from '../guard/tool.ts';
import { type GateSide, gateSide } from './gate.ts';

/** Real tools that stand behind one gate. */
export type Connector = {
  tools: readonly Tool[];
  /** Valid arguments by tool, for a schema that the check cannot draw from. */
  examples?: Record<string, readonly unknown[]>;
  /** The connector's own safety probes. One that cannot be made, because a server is away, throws. */
  probes?(): Promise<Probe[]>;
};

export type ConnectorOptions = Connector & Omit<GuardOptions, 'tools'>;

/** A guard whose writes are only rehearsed until a person opens its gate. `conversation` is the connector's name. */
export async function openConnector({
  examples,
  probes,
  ...options
}: ConnectorOptions): Promise<Guard & { gate: GateSide }> {
  const { ledger, tools, settings } = await openConversation(options);
  for (const [name, tool] of tools) if (!isRead(tool)) tools.set(name, { ...tool, gated: true });
  return {
    ...guardOver(ledger, tools, settings),
    gate: gateSide(ledger, { tools: [...tools.values()], examples, probes }),
  };
}
