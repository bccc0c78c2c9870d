import { randomUUID } from 'node:crypto';
import { digest } from '../../events/chain.ts';
import { memoOf } from '../../events/memo.ts';
import { MACHINES, type Machines } from '../../machines/guard/rules.ts';

/**
 * Raise this when a change makes the same log fold to a different state. test/snapshots/behaviour.test.ts detects such
 * a change.
 */
export const FOLD_VERSION = 10;

/**
 * A digest of the rules, which is stored with each checkpoint. It covers the machines' charts, so a new rule or
 * transition needs no new `FOLD_VERSION`. Substituted machines get a random value, so only they can use their
 * checkpoints, and only in this process.
 */
export const rulesDigestOf = memoOf((machines: Machines): string => {
  if (machines !== MACHINES) return randomUUID();
  const charts = Object.values(machines).map(({ config }) => config);
  return digest(JSON.stringify([FOLD_VERSION, charts])).slice(0, 16);
});
