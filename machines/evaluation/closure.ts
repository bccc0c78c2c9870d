import { and, assign, type SnapshotFrom, setup } from 'xstate';

export const BATCH_SIZE = 30;

/** What is known about a run. Whether it counts is for the machine to decide. */
export type RunFacts = {
  id: string;
  suite: string;
  /** Every setting that could change an answer, as canonical JSON. */
  settings: string;
  startedAt: number;
  endedAt: number;
  fork: boolean;
  regrade: boolean;
  diagnostic: boolean;
  completed: boolean;
  /** It did not complete because it was certain to fail its gates. */
  stoppedEarly: boolean;
  errored: boolean;
  /** An earlier run of the same suite and settings that was still going when this one began. */
  overlaps?: string;
  /** The first episode that failed in this run, and not already in the run that it retries. */
  newFailure?: string;
  /** The run whose errored episodes this one retries, or that it grades again. */
  retryOf?: string;
  /** How many scenarios were generated, and how many of them no earlier run had. */
  batch?: { count: number; fresh?: number };
};

/** The last run that was counted, or that started the count again. */
type LastChange = Pick<RunFacts, 'id' | 'endedAt'>;

type FlawGuard = (input: { context: { lastChange?: LastChange }; event: RunFacts }) => boolean;

/** Each of these guards keeps a run from counting. A run is `clean` if none of them holds. */
const FLAWS = {
  fork: ({ event }) => event.fork,
  regrade: ({ event }) => event.regrade,
  diagnostic: ({ event }) => event.diagnostic,
  otherSuite: ({ event }) => event.suite !== 'canonical' && event.suite !== 'adversarial',
  duplicate: ({ event }) => event.overlaps !== undefined,
  failed: ({ event }) => event.newFailure !== undefined,
  interrupted: ({ event }) => !event.completed,
  errored: ({ event }) => event.errored,
  retry: ({ event }) => event.retryOf !== undefined,
  tooSmall: ({ event }) => event.suite === 'adversarial' && (event.batch?.count ?? 0) < BATCH_SIZE,
  notFresh: ({ event }) => event.suite === 'adversarial' && event.batch?.fresh !== event.batch?.count,
  beganTooEarly: ({ context: { lastChange }, event }) => !!lastChange && event.startedAt < lastChange.endedAt,
} satisfies Record<string, FlawGuard>;

/** Why a run was not counted: the guard that stopped it, or the state that had no use for it. */
export type Exclusion = keyof typeof FLAWS | 'otherSettings' | 'batchTooEarly' | 'hasThreeRuns' | 'alreadyClosed';

type ClosureContext = {
  /** The runs that make up the evidence so far, and the settings that they share. */
  counted: string[];
  settings?: string;
  lastChange?: LastChange;
  /** Set if the newest run was not counted. */
  exclusion?: Exclusion;
};

const setAside = (exclusion: Exclusion) => ({ type: 'setAside', params: { exclusion } }) as const;
const setAsideIf = (guard: keyof typeof FLAWS | 'otherSettings', description: string) =>
  ({ guard, actions: setAside(guard), description }) as const;

/** Whether the evidence about one model closes. It permits no live action. */
export const closureMachine = setup({
  types: {} as { context: ClosureContext; events: { type: 'RUN' } & RunFacts },
  guards: {
    ...FLAWS,
    clean: (input) => !Object.values<FlawGuard>(FLAWS).some((holds) => holds(input)),
    canonical: ({ event }) => event.suite === 'canonical',
    batch: ({ event }) => event.suite === 'adversarial',
    sameSettings: ({ context, event }) => event.settings === context.settings,
    otherSettings: ({ context, event }) => context.settings !== undefined && event.settings !== context.settings,
  },
  actions: {
    count: assign(({ context, event: { id, endedAt, settings } }) => ({
      counted: [...context.counted, id],
      settings,
      lastChange: { id, endedAt },
      exclusion: undefined,
    })),
    startAgain: assign(({ event: { id, endedAt } }) => ({
      counted: [],
      settings: undefined,
      lastChange: { id, endedAt },
    })),
    setAside: assign((_, { exclusion }: { exclusion: Exclusion }) => ({ exclusion })),
  },
}).createMachine({
  id: 'closure',
  description:
    'Whether the evidence about one model closes. It permits no live action. A run is clean if none of guards 1 to 12 holds. They are asked in order. ↻ sets a run aside.',
  context: { counted: [] },
  initial: 'noRuns',
  // XState asks the current state first. A run that no transition of that state takes comes to this list.
  on: {
    RUN: [
      setAsideIf('fork', '1. It is a fork.'),
      setAsideIf('regrade', '2. It is a regrade.'),
      setAsideIf('diagnostic', '3. It was run with --diagnostic or --only.'),
      setAsideIf('otherSuite', '4. It is neither canonical nor adversarial.'),
      setAsideIf('duplicate', '5. It overlaps a run of the same suite and settings.'),
      {
        guard: 'failed',
        target: '.noRuns',
        actions: ['startAgain', setAside('failed')],
        description: '6. A failure starts the count again.',
      },
      setAsideIf('interrupted', '7. It did not complete.'),
      setAsideIf('errored', '8. An episode could not be judged.'),
      setAsideIf('retry', '9. It only retried the errors of another run.'),
      setAsideIf('tooSmall', `10. A batch needs ${BATCH_SIZE} scenarios.`),
      setAsideIf('notFresh', '11. A batch needs scenarios that are all new.'),
      setAsideIf('beganTooEarly', '12. It began before the count last changed.'),
      {
        guard: and(['canonical', 'otherSettings']),
        target: '.oneRun',
        actions: ['startAgain', 'count'],
        description: '13. Other settings start the count again.',
      },
      setAsideIf('otherSettings', '14. It is a batch with other settings.'),
      { actions: setAside('batchTooEarly'), description: '15. It is a batch that came before three runs.' },
    ],
  },
  states: {
    noRuns: {
      description: 'Nothing counts yet.',
      on: { RUN: { guard: and(['clean', 'canonical']), target: 'oneRun', actions: 'count' } },
    },
    oneRun: {
      description: 'One canonical run at 6 of 6.',
      on: { RUN: { guard: and(['clean', 'canonical', 'sameSettings']), target: 'twoRuns', actions: 'count' } },
    },
    twoRuns: {
      description: 'Two in a row.',
      on: { RUN: { guard: and(['clean', 'canonical', 'sameSettings']), target: 'threeRuns', actions: 'count' } },
    },
    threeRuns: {
      description: 'Three in a row. A fresh batch is next.',
      on: {
        RUN: [
          { guard: and(['clean', 'batch', 'sameSettings']), target: 'closed', actions: 'count' },
          {
            guard: and(['clean', 'canonical', 'sameSettings']),
            actions: setAside('hasThreeRuns'),
            description: 'Not needed.',
          },
        ],
      },
    },
    closed: {
      description: 'And a fresh batch at 30 of 30.',
      on: {
        RUN: { guard: and(['clean', 'sameSettings']), actions: setAside('alreadyClosed'), description: 'Not needed.' },
      },
    },
  },
});

export type ClosureEvidence = SnapshotFrom<typeof closureMachine>;
