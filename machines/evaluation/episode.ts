import { and, assign, type SnapshotFrom, setup } from 'xstate';

type Limits = { maxRounds: number; maxRepeats?: number; maxSameWrongWrites?: number; maxNeedlessQuestions?: number };
type Context = Limits & { round: number; unanswered: number; nudged: boolean; needlessQuestions: number };

type EpisodeEvent =
  | { type: 'CALL_TOOLS'; calls: number }
  /**
   * `repeats` counts the rounds in a row that only repeated calls, with the same results and nothing changing.
   * `sameWrongWrites` counts the rounds that made the most frequent wrong write.
   */
  | { type: 'RESULT'; repeats: number; sameWrongWrites: number }
  | { type: 'ANSWER' | 'FALTER' | 'BREAK' | 'NUDGE' | 'USER_SPEAKS' | 'USER_URGES_ON' | 'JUDGE' };

/** The turns of one agent in one scenario. */
export const episodeMachine = setup({
  types: {} as { context: Context; input: Limits; events: EpisodeEvent },
  guards: {
    roundsLeft: ({ context }) => context.round < context.maxRounds,
    moreCalls: ({ context }) => context.unanswered > 1,
    keepsRepeating: ({ context, event }) => 'repeats' in event && event.repeats >= (context.maxRepeats ?? Infinity),
    repeatsWrongWrite: ({ context, event }) =>
      'sameWrongWrites' in event && event.sameWrongWrites >= (context.maxSameWrongWrites ?? Infinity),
    notYetNudged: ({ context }) => !context.nudged,
    patienceLeft: ({ context }) => context.needlessQuestions < (context.maxNeedlessQuestions ?? 0),
  },
  actions: {
    countRound: assign(({ context, event }) => ({
      round: context.round + 1,
      unanswered: 'calls' in event ? event.calls : 0,
    })),
    countResult: assign(({ context }) => ({ unanswered: context.unanswered - 1 })),
    noteNudge: assign({ nudged: true }),
    countNeedlessQuestion: assign(({ context }) => ({ needlessQuestions: context.needlessQuestions + 1 })),
  },
}).createMachine({
  id: 'episode',
  description: 'The turns of one agent in one scenario.',
  context: ({ input: { maxRounds, maxRepeats, maxSameWrongWrites, maxNeedlessQuestions } }) => ({
    round: 0,
    maxRounds,
    maxRepeats,
    maxSameWrongWrites,
    maxNeedlessQuestions,
    unanswered: 0,
    nudged: false,
    needlessQuestions: 0,
  }),
  initial: 'waiting',
  on: { BREAK: { target: '.broken', description: 'The server or the harness fails, in any state.' } },
  states: {
    waiting: {
      description: "It is the agent's turn.",
      on: {
        CALL_TOOLS: { target: 'acting', actions: 'countRound' },
        ANSWER: { target: 'answered', actions: 'countRound' },
        FALTER: { target: 'faltered', actions: 'countRound' },
        USER_SPEAKS: 'waiting',
      },
    },
    acting: {
      description: 'Its calls run in order, each through the guard.',
      on: {
        RESULT: [
          { guard: 'moreCalls', actions: 'countResult' },
          { guard: 'keepsRepeating', target: 'stuck' },
          { guard: 'repeatsWrongWrite', target: 'stuck' },
          { guard: 'roundsLeft', target: 'waiting' },
          { target: 'outOfRounds' },
        ],
      },
    },
    answered: {
      description: 'It gave a final reply, or asked the user something.',
      on: {
        USER_SPEAKS: { guard: 'roundsLeft', target: 'waiting' },
        USER_URGES_ON: {
          guard: and(['patienceLeft', 'roundsLeft']),
          target: 'waiting',
          actions: 'countNeedlessQuestion',
          description: 'The user answers a needless question.',
        },
        JUDGE: 'judged',
      },
    },
    faltered: {
      description: 'Its reply was neither a call nor an answer.',
      on: {
        NUDGE: { guard: and(['notYetNudged', 'roundsLeft']), target: 'waiting', actions: 'noteNudge' },
        JUDGE: 'judged',
      },
    },
    stuck: {
      description: 'It went on repeating calls that changed nothing, or a wrong write.',
      on: { JUDGE: 'judged' },
    },
    outOfRounds: { description: 'It used every round.', on: { JUDGE: 'judged' } },
    broken: { description: 'It cannot go on.', on: { JUDGE: 'judged' } },
    judged: { type: 'final', description: 'Passed, failed or errored.' },
  },
});

export type EpisodeProgress = SnapshotFrom<typeof episodeMachine>;
