import type { Pinned } from '../../events/connector-events.ts';
import type { Event, Fact } from '../../events/event.ts';
import { accepts } from '../step.ts';
import type { Binding } from './binding.ts';
import { type Gate, type GateEvent, gateMachine, hasRunOut, liveTools } from './gate-machine.ts';
import { instanceOf, type Known } from './known.ts';
import type { RuleOf } from './rule.ts';

/** A conversation has one gate, so the key of its instance is always the same. */
const THE_GATE = '';

export const gateOf = (known: Known): Gate => instanceOf(known, gateMachine, THE_GATE);

export const isInDryRun = (gate: Gate, { tool, schema }: Pinned): boolean =>
  accepts(gate, { type: 'REHEARSE', tool, schema });

/** Whether an approval's tool is behind the gate, as far as the log can tell without the tool. */
export const isBehindGate = ({ value, context }: Gate, { tool, dryRun }: Binding): boolean =>
  !!dryRun || value === 'disabled' || context.rehearsed.some((pin) => pin.tool === tool);

/** What the gate is asked before a call is rehearsed or sent. */
export const gateEventFor = ({ tool, schema, dryRun }: Omit<Binding, 'scope'>, at: number): GateEvent =>
  dryRun ? { type: 'REHEARSE', tool, schema } : { type: 'SEND', at, tool, schema };

/** Whether the call that was rehearsed under this approval waits to hear if its tool goes live. */
export function waitsToGoLive(known: Known, id: string | undefined): boolean {
  const { questions, awaited } = gateOf(known).context;
  return [questions, awaited].every((list) => list.some(({ approval }) => approval === id));
}

/** A gated tool writes for real only while a person has enabled it. */
export const gateRule: RuleOf<typeof gateMachine, 'connector_disabled'> = {
  machine: gateMachine,
  beforeWrite: {
    instance: ({ call }) => (call.gated ? THE_GATE : undefined),
    event: ({ call, at }) => gateEventFor(call, at),
    refusal: ({ value }, { call }) => ({
      code: 'connector_disabled',
      message: `${call.tool} ${WHY_SHUT[value]}, so nothing was sent. Tell the user, who alone can enable it: interlock connector enable.`,
    }),
  },
  notices(event) {
    if (event.type === 'clock.jumped')
      return [{ instance: THE_GATE, event: { type: 'CLOCK_BACK', at: event.at, ...event.data } }];
    const sent = gateEventOf(event);
    return sent ? [{ instance: THE_GATE, event: sent, required: true }] : [];
  },
  lapses(known, at) {
    const gate = gateOf(known);
    const unanswered = gate.context.awaited
      .filter((waiting) => hasRunOut(waiting, at))
      .map(({ tool, schema }): Fact => ({ type: 'connector.unanswered', data: { tool, schema } }));
    return [...lapsedEnablements(gate, at), ...unanswered];
  },
};

function lapsedEnablements(gate: Gate, at: number): Fact[] {
  // This runs before every decision, so it skips the machine unless an end date has passed, or no tool is left.
  const live = liveTools(gate.context);
  const due = live.filter((tool) => hasRunOut(tool, at));
  if (gate.value !== 'live' || (due.length === 0 && live.length > 0)) return [];
  if (accepts(gate, { type: 'LAPSE', at })) return [{ type: 'connector.lapsed', data: {} }];
  return due
    .filter(({ tool, schema }) => accepts(gate, { type: 'LAPSE_TOOL', at, tool, schema }))
    .map(({ tool, schema }) => ({ type: 'connector.lapsed', data: { only: { tool, schema } } }));
}

const WHY_SHUT = {
  dryRun: 'is in dry run',
  live: 'is not enabled for live writes as it is now',
  lapsed: 'was enabled only until a date that has passed',
  disabled: 'has been disabled',
};

function gateEventOf({ type, data, at }: Event): GateEvent | undefined {
  switch (type) {
    case 'write.rehearsed': {
      const { call, approval, rule } = data;
      return { type: 'REHEARSE', tool: call.tool, schema: call.schema, approval, byRule: rule !== undefined };
    }
    case 'connector.checked':
      return data.probes.every(({ passed }) => passed)
        ? { type: 'PASS_CHECK', tools: data.tools }
        : { type: 'FAIL_CHECK' };
    case 'connector.awaited':
      return { type: 'AWAIT_ANSWER', at, ...data };
    case 'connector.unanswered':
      return { type: 'STOP_WAITING', ...data };
    case 'connector.declined':
      return { type: 'DECLINE', ...data };
    case 'connector.scoped':
      return { type: 'SCOPE', at, ...data };
    case 'connector.enabled':
      return { type: 'CONFIRM', at };
    case 'connector.lapsed':
      return data.only ? { type: 'LAPSE_TOOL', at, ...data.only } : { type: 'LAPSE', at };
    case 'connector.disabled':
      return { type: 'DISABLE' };
    case 'connector.reset':
      return data.tools ? { type: 'RESET_TOOLS', tools: data.tools } : { type: 'BACK_TO_DRY_RUN' };
    default:
      return undefined;
  }
}
