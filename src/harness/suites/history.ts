import type { AgentInfo } from '../../../events/model-events.ts';
import type { Store } from '../../../events/store.ts';
import type { Run } from '../../../snapshots/run.ts';
import { listRuns, type RunSummary } from '../list-runs.ts';
import { RunLog } from '../run-log.ts';
import { signatureOf } from '../signature.ts';

/** Oldest first. */
export async function loadRuns(store: Store, wanted: (run: RunSummary) => boolean): Promise<Run[]> {
  const runs = [];
  for (const { runId } of (await listRuns(store)).filter(wanted).reverse())
    runs.push((await RunLog.open(store, runId)).run);
  return runs;
}

/** An agent's earlier runs of generated scenarios, whatever its settings were. */
export const historyOf = (store: Store, { kind, name }: AgentInfo): Promise<Run[]> =>
  loadRuns(store, ({ agent, suite }) => agent.kind === kind && agent.name === name && suite !== 'canonical');

/** Planned is as good as seen, so that two runs that are started together do not take the same ones. */
export const signaturesOf = (runs: readonly Run[]): Set<string> =>
  new Set(runs.flatMap(({ plan }) => plan.map(({ scenario }) => signatureOf(scenario))));
