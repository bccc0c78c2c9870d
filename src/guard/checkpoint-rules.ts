import { randomUUID } from 'node:crypto';
import { digest } from '../../events/chain.ts';
import { memoOf } from '../../events/memo.ts';
import { MACHINES, type Machines } from '../../machines/guard/rules.ts';

/** Raise it when the same log comes to fold to another state. test/snapshots/behaviour.test.ts notices when it does. */
export const FOLD_VERSION = 2;

/**
 * Names the rules that made a checkpoint. It covers the charts, so a new rule or transition needs no new version.
 * Substituted machines share checkpoints only with themselves, in this process.
 */
export const rulesOf = memoOf((machines: Machines): string => {
  if (machines !== MACHINES) return randomUUID();
  const charts = Object.values(machines).map(({ config }) => config);
  return digest(JSON.stringify([FOLD_VERSION, charts])).slice(0, 16);
});
