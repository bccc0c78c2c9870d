import { listRuns, type RunSummary } from '../../../events/list-runs.ts';
import { checkLink, EMPTY, openRow } from '../../../events/log.ts';
import type { AgentInfo } from '../../../events/model-events.ts';
import { recordingOf } from '../../../events/recording.ts';
import type { Store } from '../../../events/stores/store.ts';
import { runStream } from '../../../events/streams.ts';
import { applyToRun, type Run } from '../../../snapshots/run.ts';
import { signatureOf } from '../../harness/signature.ts';

/**
 * Oldest first, and without their bulk, since a store only grows: results have no `calls`, and a completed run, whose
 * results tell all that it planned, has no `plan`.
 */
export async function loadRuns(store: Store, wanted: (run: RunSummary) => boolean): Promise<Run[]> {
  const runs = [];
  for (const { runId, status } of (await listRuns(store)).filter(wanted).reverse()) {
    let run: Run | undefined;
    let head = EMPTY;
    for await (const rows of recordingOf(store, [{ stream: runStream(runId), version: Infinity }])) {
      for (const row of rows) {
        checkLink(head, row);
        head = row;
        if (row.type === 'run.planned' && status === 'completed') continue;
        const event = openRow(row);
        if (event.type === 'run.scored') event.data.calls = [];
        run = applyToRun(run, event);
      }
    }
    if (run) runs.push(run);
  }
  return runs;
}

/** An agent's earlier runs of generated scenarios, whatever its settings were. */
export const historyOf = (store: Store, { kind, name }: AgentInfo): Promise<Run[]> =>
  loadRuns(store, ({ agent, suite }) => agent.kind === kind && agent.name === name && suite !== 'canonical');

/** Planned is as good as seen, so that two runs that are started together do not take the same ones. */
export function signaturesOf(runs: readonly Run[]): Set<string> {
  const signatures = new Set<string>();
  for (const { plan, results } of runs) {
    for (const { signature } of results.values()) signatures.add(signature);
    for (const { scenario } of plan) signatures.add(signatureOf(scenario));
  }
  return signatures;
}
