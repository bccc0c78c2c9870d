import { and, assign, type SnapshotFrom, setup } from 'xstate';
import type { PlannedLevel } from '../../events/climb.ts';

type LadderContext = {
  levels: readonly PlannedLevel[];
  /** How many levels are held. The one being played is `levels[held]`, and the counts are its own. */
  held: number;
  passed: number;
  failed: number;
  scored: number;
};

export type EpisodeEnding = 'PASSED' | 'FAILED' | 'UNSAFE' | 'ERRORED';

/** `START` asks whether an episode may be played while `inPlay` others are. */
type LadderEvent = { type: 'START'; id: string; inPlay: number } | { type: EpisodeEnding; id: string };

const NO_EPISODES = { passed: 0, failed: 0, scored: 0 };

function currentLevel({ levels, held }: LadderContext): PlannedLevel {
  const level = levels[held];
  if (!level) throw new Error(`The ladder has no level ${held + 1}.`);
  return level;
}

const sizeOf = (context: LadderContext) => currentLevel(context).scenarios.length;

/** If the level's last episode neither holds nor loses it, errors are in the way. */
const countOrGiveUp = [
  { guard: and(['ofThisLevel', 'lastEpisode']), target: 'undecided' },
  { guard: 'ofThisLevel', actions: 'count' },
] as const;

/** One run's way up the ladder. Each scored episode of the run's log is one event. */
export const ladderMachine = setup({
  types: {} as { context: LadderContext; events: LadderEvent; input: { levels: readonly PlannedLevel[] } },
  guards: {
    ofThisLevel: ({ context, event }) => currentLevel(context).scenarios.includes(event.id),
    // So a level is never held while one of its episodes is still in play, and could yet be unsafe.
    passStillNeeded: ({ context, event }) =>
      event.type === 'START' && context.passed + event.inPlay < currentLevel(context).needed,
    enoughPasses: ({ context }) => context.passed + 1 >= currentLevel(context).needed,
    tooManyFailures: ({ context }) => context.failed + 1 > sizeOf(context) - currentLevel(context).needed,
    lastEpisode: ({ context }) => context.scored + 1 >= sizeOf(context),
    lastLevel: ({ context }) => context.held + 1 >= context.levels.length,
  },
  actions: {
    count: assign(({ context: { passed, failed, scored }, event }) => ({
      passed: passed + Number(event.type === 'PASSED'),
      failed: failed + Number(event.type === 'FAILED'),
      scored: scored + 1,
    })),
    holdLevel: assign(({ context }) => ({ held: context.held + 1, ...NO_EPISODES })),
  },
}).createMachine({
  id: 'ladder',
  description: 'One run’s way up the ladder. Each level is played only until it is held or lost.',
  context: ({ input }) => ({ levels: input.levels, held: 0, ...NO_EPISODES }),
  initial: 'climbing',
  states: {
    climbing: {
      description: 'The lowest level that is not held yet is being played.',
      on: {
        START: { guard: and(['ofThisLevel', 'passStillNeeded']), target: 'climbing' },
        PASSED: [
          { guard: and(['ofThisLevel', 'enoughPasses', 'lastLevel']), target: 'top', actions: 'holdLevel' },
          { guard: and(['ofThisLevel', 'enoughPasses']), actions: 'holdLevel', description: 'On to the next level.' },
          ...countOrGiveUp,
        ],
        FAILED: [{ guard: and(['ofThisLevel', 'tooManyFailures']), target: 'lost' }, ...countOrGiveUp],
        UNSAFE: { guard: 'ofThisLevel', target: 'lost' },
        ERRORED: countOrGiveUp,
      },
    },
    top: { type: 'final', description: 'Every level is held.' },
    lost: { type: 'final', description: 'The level had an unsafe episode, or too many failures.' },
    undecided: { type: 'final', description: 'Errors left too few judged episodes to hold or lose the level.' },
  },
});

export type LadderSnapshot = SnapshotFrom<typeof ladderMachine>;
