import { assign, type StateValue, setup } from 'xstate';
import type { Move } from './user-machine.ts';

/** `states` are those that the user's machine may be in: one, unless a guard was in doubt. For `since`, see after.ts. */
type Context = { states: StateValue[]; since: number };

export type CustomEvent = { type: 'WRITE' | 'FOLLOW'; move: Move } | ({ type: 'RESTART' } & Context);

/**
 * Holds the state of a user's own machine, which user-machine.ts steps. So checkpoints, charts and the fuzzer need to
 * know only machines that are fixed. There is one instance for each user's rule that has a `machine`.
 */
export const customMachine = setup({
  types: {} as { context: Context; events: CustomEvent },
  guards: { hasTransition: ({ event }) => event.type === 'WRITE' && event.move.taken === true },
  actions: {
    move: assign(({ event }) => ('move' in event ? { states: event.move.states } : {})),
    restart: assign(({ event }) => (event.type === 'RESTART' ? { states: event.states, since: event.since } : {})),
  },
}).createMachine({
  id: 'custom',
  description: "The state of a user's own machine.",
  context: { states: [], since: 0 },
  initial: 'following',
  states: {
    following: {
      description: "The user's machine is sent every read and every write.",
      on: {
        WRITE: { guard: 'hasTransition', actions: 'move' },
        FOLLOW: { actions: 'move', description: 'A call that was made whatever this rule says.' },
        RESTART: { actions: 'restart' },
      },
    },
  },
});
