import { z } from 'zod';
import type { Pinned, Probe } from '../../events/connector-events.ts';
import { clip } from '../../events/text.ts';
import { type Gate, gateOf, hasPin, LONGEST_ENABLEMENT_MS } from '../../machines/guard/gate.ts';
import { type Decision, type DecisionResult, decision, malformedDecision } from '../guard/decision.ts';
import { decideClosing, decideEnabling, pinOf } from '../guard/gate.ts';
import { type Ledger, look, record } from '../guard/ledger.ts';
import { refusal } from '../guard/refusal.ts';
import { isRead } from '../guard/tool.ts';
import type { Connector } from './connector-type.ts';

export type GateStatus = {
  state: 'dry-run' | 'live' | 'lapsed' | 'disabled';
  until?: string;
  /**
   * For each write tool: whether it has had an approved dry-run call, has passed a check, and is in the last
   * enablement.
   */
  tools: { name: string; rehearsed: boolean; checked: boolean; enabled: boolean }[];
};

export type EnableOptions = { tools: readonly string[]; forMs: number; by: string };

/** The person's side of a connector's gate. Never let a model reach it. */
export type GateSide = {
  status(): Promise<GateStatus>;
  /**
   * Fuzzes the safety rules with the connector's tools, without sending anything. Then it runs the connector's own
   * probes.
   */
  check(): Promise<{ ok: boolean; probes: Probe[] }>;
  /** Enables live writes. Calling this counts as the person's confirmation. It replaces any earlier enablement. */
  enable(enabling: EnableOptions): Promise<DecisionResult>;
  disable(decision: Decision): Promise<DecisionResult>;
  /** Goes back to dry run, to rehearse a new or changed tool. */
  reset(decision: Decision): Promise<DecisionResult>;
};

const enabling = decision.extend({
  tools: z.array(z.string()).min(1),
  forMs: z.number().positive().max(LONGEST_ENABLEMENT_MS, 'at most 366 days'),
});

export function gateSide(ledger: Ledger, { tools, examples, probes }: Connector): GateSide {
  const writes = tools.filter((tool) => !isRead(tool));
  let pinned: Pinned[] | undefined;
  const pins = () => {
    pinned ??= writes.map(pinOf);
    return pinned;
  };

  /** Builds `disable` or `reset`. If the gate is already in that state, the call succeeds and records nothing. */
  const closing = (how: 'disable' | 'reset') => async (given: Decision) => {
    const parsed = decision.safeParse(given ?? {});
    if (!parsed.success) return malformedDecision(parsed.error);
    return ledger.transact<DecisionResult>({
      decide: (state) => ({ facts: decideClosing(state, how, parsed.data.by), answer: () => ({ ok: true }) }),
    });
  };

  return {
    status: () => look(ledger, (state) => statusOf(gateOf(state), pins())),
    disable: closing('disable'),
    reset: closing('reset'),

    async check() {
      // fast-check is loaded only now, so that a proxy does not pay for it.
      const { fuzzEach } = await import('./fuzz-each.ts');
      const fuzzed = await fuzzEach(tools, examples);
      const made = [...fuzzed.probes, ...((await probes?.()) ?? [])];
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
      const { tools: names, forMs, by } = parsed.data;
      const named = pins().filter(({ tool }) => names.includes(tool));
      const unknownName = names.find((name) => !named.some(({ tool }) => tool === name));
      const offered = writes.map(({ name }) => name);
      if (unknownName !== undefined) return refusal('unknown_tool', noSuchWrite(unknownName, offered));
      return ledger.transact<DecisionResult>({
        decide(state, at) {
          const facts = decideEnabling(state, named, at + forMs, by, at);
          if (facts.length > 0) return { facts, answer: () => ({ ok: true }) };
          const message = `The gate stays as it is. ${missingEvidence(statusOf(gateOf(state), named)).join(' ')}`;
          return { facts, answer: () => refusal('illegal_transition', message) };
        },
      });
    },
  };
}

export const noSuchWrite = (name: string, writes: string[]): string =>
  `This connector has no write called "${clip(name, 100)}". It has: ${writes.join(', ')}.`;

function statusOf({ value, context: { rehearsed, checked, enabled } }: Gate, pins: readonly Pinned[]): GateStatus {
  return {
    state: value === 'dryRun' ? 'dry-run' : value,
    until: enabled && (value === 'live' || value === 'lapsed') ? new Date(enabled.until).toISOString() : undefined,
    tools: pins.map((pin) => ({
      name: pin.tool,
      rehearsed: hasPin(rehearsed, pin),
      checked: hasPin(checked, pin),
      enabled: hasPin(enabled?.tools ?? [], pin),
    })),
  };
}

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
