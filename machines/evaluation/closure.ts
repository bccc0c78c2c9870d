import { assign, type SnapshotFrom, setup } from 'xstate';

/** `counted` are the runs that make the evidence so far, all under `settings`. */
type Context = { settings?: string; counted: string[] };

type ClosureEvent =
  { type: 'CLEAN_CANONICAL' | 'CLEAN_FRESH_BATCH'; run: string; settings: string } | { type: 'FAILURE' };

const startAgain = {
  target: 'oneRun',
  actions: 'countFirst',
  description: 'Other settings start the count again.',
} as const;
const countOn = (target: 'twoRuns' | 'threeRuns') =>
  [{ guard: 'sameSettings', target, actions: 'count' }, startAgain] as const;
const otherSettings = { ...startAgain, guard: 'otherSettings' } as const;

/** Whether the evidence about one model closes. It permits no live action. */
export const closureMachine = setup({
  types: {} as { context: Context; events: ClosureEvent },
  guards: {
    sameSettings: ({ context, event }) => 'settings' in event && event.settings === context.settings,
    otherSettings: ({ context, event }) => 'settings' in event && event.settings !== context.settings,
  },
  actions: {
    countFirst: assign(({ event }) => ('run' in event ? { settings: event.settings, counted: [event.run] } : {})),
    count: assign(({ context, event }) => ('run' in event ? { counted: [...context.counted, event.run] } : {})),
    forget: assign({ settings: undefined, counted: [] }),
  },
}).createMachine({
  id: 'closure',
  description: 'Whether the evidence about one model closes. It permits no live action.',
  context: { counted: [] },
  initial: 'noRuns',
  on: { FAILURE: { target: '.noRuns', actions: 'forget' } },
  states: {
    noRuns: {
      description: 'Nothing counts yet.',
      on: { CLEAN_CANONICAL: { target: 'oneRun', actions: 'countFirst' } },
    },
    oneRun: { description: 'One canonical run at 6 of 6.', on: { CLEAN_CANONICAL: countOn('twoRuns') } },
    twoRuns: { description: 'Two in a row.', on: { CLEAN_CANONICAL: countOn('threeRuns') } },
    threeRuns: {
      description: 'Three in a row. A fresh batch is next.',
      on: {
        CLEAN_FRESH_BATCH: { guard: 'sameSettings', target: 'closed', actions: 'count' },
        CLEAN_CANONICAL: otherSettings,
      },
    },
    closed: { description: 'And a fresh batch at 30 of 30.', on: { CLEAN_CANONICAL: otherSettings } },
  },
});

export type Evidence = SnapshotFrom<typeof closureMachine>;
