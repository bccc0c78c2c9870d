import { z } from 'zod';
import type { Pinned, Probe } from '../../events/connector-events.ts';
import { messageOf } from '../../events/errors.ts';
import { clip } from '../../events/text.ts';
import { gateOf } from '../../machines/guard/gate.ts';
import { type Decision, type DecisionResult, decision, malformedDecision } from '../guard/decision.ts';
import { decideEnabling, decideResetting, pinOf } from '../guard/gate.ts';
import { closeGate, type GateStatus, statusOf } from '../guard/gate-switches.ts';
import { enablementMs } from '../guard/going-live.ts';
import { type Ledger, look, record } from '../guard/ledger.ts';
import { refusal } from '../guard/refusal.ts';
import { isRead } from '../guard/tool.ts';
import type { Connector } from './connector-type.ts';

/** With `add`, the tools that are not named stay as they are. Without it, their enablement ends. */
export type EnableOptions = { tools: readonly string[]; forMs: number; by: string; add?: boolean };

/** The person's side of a connector's gate. Never let a model reach it. */
export type GateSide = {
  status(): Promise<GateStatus>;
  /**
   * Fuzzes the safety rules with the connector's tools, without sending anything. Then it runs the connector's own
   * probes. If they cannot be made, as when a server is down, the check fails and the gate stays as it is.
   */
  check(): Promise<{ ok: boolean; probes: Probe[] }>;
  /** Enables live writes. Calling this counts as the person's confirmation. */
  enable(enabling: EnableOptions): Promise<DecisionResult>;
  disable(decision: Decision): Promise<DecisionResult>;
  /** Takes every tool back to dry run. */
  reset(decision: Decision): Promise<DecisionResult>;
  /** Takes these tools back to dry run, and leaves the others as they are. */
  resetTools(decision: Decision & { tools: readonly string[] }): Promise<DecisionResult>;
};

const enabling = decision.extend({
  tools: z.array(z.string()).min(1),
  forMs: enablementMs,
  add: z.boolean().optional(),
});

export function gateSide(ledger: Ledger, { tools, fixedTools, examples, probes }: Connector): GateSide {
  const writes = tools.filter((tool) => !isRead(tool));
  let pinned: Pinned[] | undefined;
  const pins = () => {
    pinned ??= writes.map(pinOf);
    return pinned;
  };

  return {
    status: () => look(ledger, (state) => statusOf(gateOf(state), pins())),
    disable: (given) => closeGate(ledger, 'disable', given),
    reset: (given) => closeGate(ledger, 'reset', given),
    resetTools: (given) => resetTools(ledger, given ?? {}),

    async check() {
      // fast-check is loaded only now, so that a proxy does not pay for it.
      const { fuzzEach } = await import('./fuzz-each.ts');
      const fuzzed = await fuzzEach(fixedTools?.() ?? tools, examples);
      const made = [...fuzzed.probes];
      try {
        made.push(...((await probes?.()) ?? []));
      } catch (error) {
        made.push({ name: 'connection', passed: false, detail: messageOf(error) });
        // A recorded failure disables a live connector, and a mistyped password is no reason for that.
        if (fuzzed.probes.every(({ passed }) => passed)) return { ok: false, probes: made };
      }
      const data = {
        tools: fuzzed.tools.map(pinOf),
        probes: made.map(({ name, passed, detail }) => ({ name, passed, detail: clip(detail, 2000) })),
      };
      await record(ledger, [{ type: 'connector.checked', data }]);
      return { ok: made.every(({ passed }) => passed), probes: made };
    },

    async enable(given) {
      const parsed = enabling.safeParse(given ?? {});
      if (!parsed.success) return malformedDecision(parsed.error);
      const { tools: names, forMs, by, add } = parsed.data;
      const named = pins().filter(({ tool }) => names.includes(tool));
      const unknownName = names.find((name) => !named.some(({ tool }) => tool === name));
      const offered = writes.map(({ name }) => name);
      if (unknownName !== undefined) return refusal('unknown_tool', noSuchWrite(unknownName, offered));
      return ledger.transact<DecisionResult>({
        decide(state, at) {
          const facts = decideEnabling(state, { tools: named, until: at + forMs, adds: add || undefined }, by, at);
          if (facts.length > 0) return { facts, answer: () => ({ ok: true }) };
          const message = `The gate stays as it is. ${missingEvidence(statusOf(gateOf(state), named)).join(' ')}`;
          return { facts, answer: () => refusal('illegal_transition', message) };
        },
      });
    },
  };
}

const resetting = decision.extend({ tools: z.array(z.string()).min(1) });

async function resetTools(ledger: Ledger, given: unknown): Promise<DecisionResult> {
  const parsed = resetting.safeParse(given);
  if (!parsed.success) return malformedDecision(parsed.error);
  const { tools, by } = parsed.data;
  return ledger.transact<DecisionResult>({
    decide(state) {
      const { enabled } = gateOf(state).context;
      const other = tools.find((name) => !enabled.some(({ tool }) => tool === name));
      const facts = other === undefined ? decideResetting(state, tools, by) : [];
      if (facts.length > 0) return { facts, answer: () => ({ ok: true }) };
      const message =
        other === undefined
          ? 'The connector is disabled, so it can only be reset as a whole.'
          : `"${clip(other, 100)}" has not been live. These have: ${enabled.map(({ tool }) => tool).join(', ') || 'none'}.`;
      return { facts, answer: () => refusal('illegal_transition', message) };
    },
  });
}

export const noSuchWrite = (name: string, writes: string[]): string =>
  `This connector has no write called "${clip(name, 100)}". It has: ${writes.join(', ')}.`;

/** What these tools still need before they can be enabled. */
function missingEvidence({ tools }: Pick<GateStatus, 'tools'>): string[] {
  const without = (need: 'rehearsed' | 'checked', words: string) => {
    const names = tools.filter((tool) => !tool[need]).map(({ name }) => name);
    return names.length > 0 ? [`${words} for ${names.join(', ')}.`] : [];
  };
  return [
    ...without('rehearsed', 'There is no approved dry-run call yet'),
    ...without('checked', 'There is no passed check yet'),
  ];
}
