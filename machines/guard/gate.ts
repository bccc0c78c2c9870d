import { and, assign, not, type SnapshotFrom, setup } from 'xstate';
import type { Pinned } from '../../events/connector-events.ts';
import { isOver } from './deadline.ts';

export const LONGEST_ENABLEMENT_MS = 366 * 86_400_000;

type Scope = { tools: Pinned[]; since: number; until: number };

/** `proposed` waits for a person's yes, and `enabled` has had it. */
type Context = { rehearsed: Pinned[]; checked: Pinned[]; proposed?: Scope; enabled?: Scope };

type ConnectorEvent =
  | ({ type: 'REHEARSE' } & Pinned)
  | ({ type: 'SEND'; at: number } & Pinned)
  | { type: 'PASS_CHECK'; tools: Pinned[] }
  | { type: 'SCOPE'; at: number; tools: Pinned[]; until: number }
  | { type: 'CONFIRM' | 'LAPSE'; at: number }
  | { type: 'FAIL_CHECK' | 'DISABLE' | 'BACK_TO_DRY_RUN' };

export const holds = (pins: readonly Pinned[], { tool, schema }: Pinned): boolean =>
  pins.some((pin) => pin.tool === tool && pin.schema === schema);

const allProposed = ({ proposed }: Context, pins: readonly Pinned[]) =>
  !!proposed?.tools.every((pin) => holds(pins, pin));

const confirm = { guard: and(['scoped', 'rehearsed', 'checked']), target: 'live', actions: 'enable' } as const;

/** The gate before a connector's live writes. A tool is named with its schema, so a changed one has no standing. */
export const gateMachine = setup({
  types: {} as { context: Context; events: ConnectorEvent },
  guards: {
    rehearsed: ({ context }) => allProposed(context, context.rehearsed),
    checked: ({ context }) => allProposed(context, context.checked),
    scoped: ({ context: { proposed }, event }) =>
      !!proposed?.tools.length &&
      'at' in event &&
      event.at < proposed.until &&
      proposed.until - event.at <= LONGEST_ENABLEMENT_MS,
    inScope: ({ context, event }) => event.type === 'SEND' && holds(context.enabled?.tools ?? [], event),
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
    enable: assign(({ context }) => ({ enabled: context.proposed, proposed: undefined })),
  },
}).createMachine({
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
