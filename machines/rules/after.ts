import { assign, setup } from 'xstate';
import { isOver } from '../guard/deadline.ts';

/** `since` is the position in the connectors' activity at which the rule began. What came earlier does not count. */
type Context = { triggeredAt?: number; since: number };

export type AfterEvent =
  | { type: 'TRIGGER'; at: number }
  | { type: 'WRITE'; at: number; withinMs: number; frees: boolean }
  | { type: 'RESTART'; since: number };

const trigger = { target: 'triggered', actions: 'noteTime' } as const;
const restart = { target: 'waiting', actions: 'restart' } as const;

/** "After this, for that long." There is one instance for each user's rule that has an `after`. */
export const afterMachine = setup({
  types: {} as { context: Context; events: AfterEvent },
  guards: {
    recent({ context: { triggeredAt = -Infinity }, event }) {
      if (event.type !== 'WRITE') return false;
      const { at, withinMs, frees } = event;
      // A jump back of the clock must neither lengthen a period of freedom nor end one of care.
      return frees && withinMs < Infinity ? !isOver(triggeredAt, withinMs, at) : at < triggeredAt + withinMs;
    },
  },
  actions: {
    noteTime: assign(({ context: { triggeredAt = -Infinity }, event }) =>
      event.type === 'TRIGGER' ? { triggeredAt: Math.max(triggeredAt, event.at) } : {},
    ),
    restart: assign(({ event }) => (event.type === 'RESTART' ? { triggeredAt: undefined, since: event.since } : {})),
  },
}).createMachine({
  id: 'after',
  description: "Whether the call that a user's rule waits for was made lately.",
  context: { since: 0 },
  initial: 'waiting',
  states: {
    waiting: { description: 'The rule does not apply.', on: { TRIGGER: trigger, RESTART: restart } },
    triggered: {
      description: 'The rule applies to a write that comes soon enough.',
      on: { WRITE: { guard: 'recent', target: 'triggered' }, TRIGGER: trigger, RESTART: restart },
    },
  },
});
