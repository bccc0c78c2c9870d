import { z } from 'zod';
import type { Pinned } from '../../events/connector-events.ts';
import { utc } from '../../events/time.ts';
import { gateOf, isInDryRun } from '../../machines/guard/gate.ts';
import { findPin, type Gate, hasPin, liveTools } from '../../machines/guard/gate-machine.ts';
import type { Conversation } from '../../snapshots/conversation.ts';
import { hasUsedGate } from '../../snapshots/topics.ts';
import { type Decision, type DecisionResult, decision, malformedDecision } from './decision.ts';
import { decideClosing, decideEnabling } from './gate.ts';
import { enablementMs } from './going-live.ts';
import type { Ledger } from './ledger.ts';
import { refusal } from './refusal.ts';

// A connector's gate as its log knows it. Nothing here needs the connector's tools or its server.

export type GateStatus = {
  state: 'dry-run' | 'live' | 'lapsed' | 'disabled';
  /** The latest end date of any tool. */
  until?: string;
  tools: ToolStatus[];
};

type ToolStatus = {
  name: string;
  /** A tool is `refused` once its enablement has ended, if it has changed since, and while the connector is disabled. */
  state: 'dry-run' | 'live' | 'refused';
  /** The end date of a live tool. */
  until?: string;
  /** Whether a person has approved a dry-run call of it, whether it has passed a check, and whether it is live. */
  rehearsed: boolean;
  checked: boolean;
  enabled: boolean;
};

export function statusOf(gate: Gate, pins: readonly Pinned[]): GateStatus {
  const { value, context } = gate;
  const dated = { live: liveTools(context), lapsed: context.enabled, dryRun: [], disabled: [] }[value];
  return {
    state: value === 'dryRun' ? 'dry-run' : value,
    until: dated.length > 0 ? utc(Math.max(...dated.map(({ until }) => until))) : undefined,
    tools: pins.map((pin) => {
      const live = findPin(liveTools(context), pin);
      return {
        name: pin.tool,
        state: live ? 'live' : isInDryRun(gate, pin) ? 'dry-run' : 'refused',
        ...(live && { until: utc(live.until) }),
        rehearsed: hasPin(context.rehearsed, pin),
        checked: hasPin(context.checked, pin),
        enabled: live !== undefined,
      };
    }),
  };
}

/** The status of the tools that have been rehearsed. It is undefined for a conversation that has made no use of its gate. */
export function loggedStatusOf(state: Conversation): GateStatus | undefined {
  const gate = gateOf(state);
  const isUsed = hasUsedGate(state) || state.live.all().some(({ context }) => context.dryRun);
  return isUsed ? statusOf(gate, gate.context.rehearsed) : undefined;
}

/** Disables the gate, or takes it back to dry run. If it is in that state already, this succeeds and records nothing. */
export async function closeGate(ledger: Ledger, how: 'disable' | 'reset', given: Decision): Promise<DecisionResult> {
  const parsed = decision.safeParse(given ?? {});
  if (!parsed.success) return malformedDecision(parsed.error);
  return ledger.transact<DecisionResult>({
    decide: (state) => ({ facts: decideClosing(state, how, parsed.data.by), answer: () => ({ ok: true }) }),
  });
}

const toolEnabling = decision.extend({ tool: z.string(), forMs: enablementMs });
export type ToolEnabling = z.infer<typeof toolEnabling>;

/** Takes one tool live as it was rehearsed, or renews it. The other tools stay as they are. */
export async function enableTool(ledger: Ledger, given: ToolEnabling): Promise<DecisionResult> {
  const parsed = toolEnabling.safeParse(given ?? {});
  if (!parsed.success) return malformedDecision(parsed.error);
  const { tool, forMs, by } = parsed.data;
  const notReady = () =>
    refusal('illegal_transition', 'The gate stays as it is: a tool needs an approved dry run and a passed check.');
  return ledger.transact<DecisionResult>({
    decide(state, at) {
      const tools = gateOf(state).context.rehearsed.filter((pin) => pin.tool === tool);
      const facts = decideEnabling(state, { tools, until: at + forMs, adds: true }, by, at);
      return { facts, answer: () => (facts.length > 0 ? { ok: true } : notReady()) };
    },
  });
}
