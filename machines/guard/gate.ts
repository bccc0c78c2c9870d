import { and, assign, not, type SnapshotFrom, setup } from 'xstate';
import type { Pinned } from '../../events/connector-events.ts';
import type { Event } from '../../events/event.ts';
import { accepts } from '../step.ts';
import { endAfterJump, isOver } from './deadline.ts';
import { instanceOf, type Known } from './known.ts';
import type { RuleOf } from './rule.ts';

export const LONGEST_ENABLEMENT_MS = 366 * 86_400_000;

/** The tools that may write for real, and for how long. */
type Enablement = { tools: Pinned[]; since: number; until: number };

/** `proposed` is an enablement that a person has not yet confirmed. `enabled` is the last confirmed one. */
type Context = { rehearsed: Pinned[]; checked: Pinned[]; proposed?: Enablement; enabled?: Enablement };

type GateEvent =
  | ({ type: 'REHEARSE' } & Pinned)
  | ({ type: 'SEND'; at: number } & Pinned)
  | { type: 'PASS_CHECK'; tools: Pinned[] }
  | { type: 'SCOPE'; at: number; tools: Pinned[]; until: number }
  | { type: 'CONFIRM' | 'LAPSE'; at: number }
  | { type: 'CLOCK_BACK'; at: number; backMs: number }
  | { type: 'FAIL_CHECK' | 'DISABLE' | 'BACK_TO_DRY_RUN' };

/** Whether the list has this tool, with the same schema. */
export const hasPin = (pins: readonly Pinned[], { tool, schema }: Pinned): boolean =>
  pins.some((pin) => pin.tool === tool && pin.schema === schema);

const allProposed = ({ proposed }: Context, pins: readonly Pinned[]) =>
  !!proposed?.tools.every((pin) => hasPin(pins, pin));

const confirm = { guard: and(['scoped', 'rehearsed', 'checked']), target: 'live', actions: 'enable' } as const;

/** The gate before a connector's live writes. It knows a tool by its name and schema, so a changed tool counts as a new one. */
const gateMachine = setup({
  types: {} as { context: Context; events: GateEvent },
  guards: {
    rehearsed: ({ context }) => allProposed(context, context.rehearsed),
    checked: ({ context }) => allProposed(context, context.checked),
    scoped: ({ context: { proposed }, event }) =>
      !!proposed?.tools.length &&
      'at' in event &&
      event.at < proposed.until &&
      proposed.until - event.at <= LONGEST_ENABLEMENT_MS,
    inScope: ({ context, event }) => event.type === 'SEND' && hasPin(context.enabled?.tools ?? [], event),
    lapsed: ({ context: { enabled }, event }) =>
      !enabled || !('at' in event) || isOver(enabled.since, enabled.until - enabled.since, event.at),
  },
  actions: {
    noteRehearsal: assign(({ context: { rehearsed }, event }) =>
      event.type === 'REHEARSE'
        ? {
            rehearsed: [
              ...rehearsed.filter(({ tool }) => tool !== event.tool),
              { tool: event.tool, schema: event.schema },
            ],
          }
        : {},
    ),
    noteCheck: assign(({ event }) => ({ checked: event.type === 'PASS_CHECK' ? event.tools : [] })),
    propose: assign(({ event }) =>
      event.type === 'SCOPE' ? { proposed: { tools: event.tools, since: event.at, until: event.until } } : {},
    ),
    shortenLife: assign(({ context: { enabled }, event }) =>
      enabled && event.type === 'CLOCK_BACK'
        ? { enabled: { ...enabled, until: endAfterJump(enabled.since, enabled.until, event) } }
        : {},
    ),
    enable: assign(({ context }) => ({ enabled: context.proposed, proposed: undefined })),
  },
}).createMachine({
  // The name by which `interlock chart` knows it.
  id: 'connector',
  description: "The gate before a connector's live writes.",
  context: { rehearsed: [], checked: [] },
  initial: 'dryRun',
  on: { PASS_CHECK: { actions: 'noteCheck' }, FAIL_CHECK: { actions: 'noteCheck' }, SCOPE: { actions: 'propose' } },
  states: {
    dryRun: {
      description: 'An approved write is recorded and not sent.',
      on: { REHEARSE: { actions: 'noteRehearsal' }, CONFIRM: confirm, DISABLE: 'disabled' },
    },
    live: {
      description: 'The named tools write for real, until the end date.',
      on: {
        SEND: { guard: and(['inScope', not('lapsed')]), target: 'live' },
        CONFIRM: confirm,
        LAPSE: { guard: 'lapsed', target: 'lapsed' },
        CLOCK_BACK: { actions: 'shortenLife' },
        FAIL_CHECK: { target: 'disabled', actions: 'noteCheck' },
        DISABLE: 'disabled',
        BACK_TO_DRY_RUN: 'dryRun',
      },
    },
    lapsed: {
      description: 'The end date has passed. Writes are refused.',
      on: { CONFIRM: confirm, DISABLE: 'disabled', BACK_TO_DRY_RUN: 'dryRun' },
    },
    disabled: { description: 'Writes are refused.', on: { CONFIRM: confirm, BACK_TO_DRY_RUN: 'dryRun' } },
  },
});

export type Gate = SnapshotFrom<typeof gateMachine>;

/** A conversation has one gate, so the key of its instance is always the same. */
const THE_GATE = '';

export const gateOf = (known: Known): Gate => instanceOf(known, gateMachine, THE_GATE);

/** A gated tool writes for real only while a person has enabled it. */
export const gateRule: RuleOf<typeof gateMachine, 'connector_disabled'> = {
  machine: gateMachine,
  beforeWrite: {
    instance: ({ call }) => (call.gated ? THE_GATE : undefined),
    event: ({ call: { tool, schema, dryRun }, at }) =>
      dryRun ? { type: 'REHEARSE', tool, schema } : { type: 'SEND', at, tool, schema },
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
    // This runs before every decision, so it skips the machine if the gate was never enabled, as is usual.
    const hasLapsed = gate.context.enabled && accepts(gate, { type: 'LAPSE', at });
    return hasLapsed ? [{ type: 'connector.lapsed', data: {} }] : [];
  },
};

const WHY_SHUT = {
  dryRun: 'is in dry run',
  live: 'is not enabled for live writes as it is now',
  lapsed: 'was enabled only until a date that has passed',
  disabled: 'has been disabled',
};

function gateEventOf({ type, data, at }: Event): GateEvent | undefined {
  switch (type) {
    case 'write.rehearsed':
      return { type: 'REHEARSE', tool: data.call.tool, schema: data.call.schema };
    case 'connector.checked':
      return data.probes.every(({ passed }) => passed)
        ? { type: 'PASS_CHECK', tools: data.tools }
        : { type: 'FAIL_CHECK' };
    case 'connector.scoped':
      return { type: 'SCOPE', at, ...data };
    case 'connector.enabled':
      return { type: 'CONFIRM', at };
    case 'connector.lapsed':
      return { type: 'LAPSE', at };
    case 'connector.disabled':
      return { type: 'DISABLE' };
    case 'connector.reset':
      return { type: 'BACK_TO_DRY_RUN' };
    default:
      return undefined;
  }
}
