import { assign, setup } from 'xstate';
import { hasShare, NO_SHARES, type Shares, sharesAfter, withReturned, withShare } from './shares.ts';

/** What a write would take of a limit that allows `max` units after the time `from`. */
export type Claim = { units: bigint; max: bigint; from: number; at: number; retryOf?: string };

export type LimitEvent =
  | { type: 'WRITE' | 'EXCEED'; claim: Claim; id: string }
  | { type: 'GIVE_BACK' | 'TAKE_AGAIN'; id: string }
  | { type: 'RESTART'; shares: Shares };

/** The shares that are in the period once a write has started. A retry keeps the share of its first attempt. */
function afterClaim(shares: Shares, { units, from, at, retryOf }: Claim, id: string): Shares {
  const recent = sharesAfter(shares, from);
  return retryOf !== undefined && hasShare(recent, retryOf) ? recent : withShare(recent, { id, at, units: `${units}` });
}

/** The sliding count or sum of one user's rule. There is one instance for each rule that has a `limit`. */
export const limitMachine = setup({
  types: {} as { context: Shares; events: LimitEvent },
  guards: {
    withinLimit({ context, event }) {
      if (event.type !== 'WRITE') return false;
      const { units, max, from, retryOf } = event.claim;
      const recent = sharesAfter(context, from);
      return BigInt(recent.total) + (retryOf !== undefined && hasShare(recent, retryOf) ? 0n : units) <= max;
    },
  },
  actions: {
    takeShare: assign(({ context, event }) => ('claim' in event ? afterClaim(context, event.claim, event.id) : {})),
    moveShare: assign(({ context, event }) =>
      'id' in event ? withReturned(context, event.id, event.type === 'GIVE_BACK' || undefined) : {},
    ),
    restart: assign(({ event }) => (event.type === 'RESTART' ? event.shares : {})),
  },
}).createMachine({
  id: 'limit',
  description: "The sliding count or sum of one user's rule.",
  context: NO_SHARES,
  initial: 'counting',
  states: {
    counting: {
      description: 'A write counts from when it starts, so running and unknown writes count too.',
      on: {
        WRITE: { guard: 'withinLimit', actions: 'takeShare' },
        EXCEED: { actions: 'takeShare', description: 'It started all the same, as when a person granted it.' },
        GIVE_BACK: { actions: 'moveShare', description: 'The write surely failed.' },
        TAKE_AGAIN: { actions: 'moveShare', description: 'It landed after a person had ruled that it did not.' },
        RESTART: { actions: 'restart' },
      },
    },
  },
});
