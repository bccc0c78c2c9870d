import type { Fact } from '../../events/event.ts';
import { gateOf, waitsToGoLive } from '../../machines/guard/gate.ts';
import { hasPin } from '../../machines/guard/gate-machine.ts';
import type { Conversation } from '../../snapshots/conversation.ts';
import { type Guard, type GuardOptions, guardOver, openConversation } from '../guard/guard.ts';
import { isRead, type Tool } from '../guard/tool.ts';
import type { Connector } from './connector-type.ts';
import { type GateSide, gateSide } from './gate.ts';

export type ConnectorOptions = Connector & Omit<GuardOptions, 'tools'>;

/** A guard whose writes are only rehearsed until a person opens its gate. `conversation` is the connector's name. */
export async function openConnector({
  examples,
  probes,
  fixedTools,
  ...options
}: ConnectorOptions): Promise<Guard & { gate: GateSide }> {
  let isChecking = false;
  const { ledger, tools, settings } = await openConversation(options, true, async (facts, after) => {
    if (isChecking || !callsForCheck(facts, after)) return;
    isChecking = true;
    // If the check cannot be made, the tool stays in dry run, and its next rehearsal tries again.
    await gate.check().catch(() => {});
    isChecking = false;
  });
  for (const [name, tool] of tools) tools.set(name, behindGate(tool));
  const gate = gateSide(ledger, {
    tools: [...tools.values()],
    fixedTools: fixedTools && (() => fixedTools().map(behindGate)),
    examples,
    probes,
  });
  return { ...guardOver(ledger, tools, settings), gate };
}

const behindGate = (tool: Tool): Tool => (isRead(tool) ? tool : { ...tool, gated: true });

/**
 * The check runs by itself after the rehearsal of an unchecked tool, if the call came through a toolbox or a person
 * waits for the result. A program that asks and calls by itself also checks by itself.
 */
function callsForCheck(facts: Fact[], after: Conversation): boolean {
  return facts.some(({ type, data }) => {
    if (type !== 'write.rehearsed') return false;
    const { questions, checked } = gateOf(after).context;
    const isUnchecked = hasPin(questions, data.call) && !hasPin(checked, data.call);
    return isUnchecked && (data.call.onCall !== undefined || waitsToGoLive(after, data.approval));
  });
}
