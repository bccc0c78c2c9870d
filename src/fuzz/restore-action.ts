import type { Fact } from '../../events/event.ts';
import { record } from '../guard/ledger.ts';
import type { GuardProcess, TrialWorld } from './process.ts';
import type { Action } from './steps.ts';

/** Marks the log as `interlock backup` marks its copy. The guard finds the mark at its next step. */
export async function restoreBackup(
  { log }: TrialWorld,
  { rulesOnly }: Extract<Action, { do: 'restore' }>,
  { ledger }: GuardProcess,
): Promise<undefined> {
  const mark: Fact = rulesOnly
    ? { type: 'rules.suspended', data: {} }
    : { type: 'backup.made', data: { madeAt: log.now } };
  await record(ledger, [mark]);
}
