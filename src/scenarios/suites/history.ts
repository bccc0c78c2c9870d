import { listRuns, type RunSummary } from '../../../events/list-runs.ts';
import { Log } from '../../../events/log.ts';
import type { AgentInfo } from '../../../events/model-events.ts';
import type { Store } from '../../../events/stores/store.ts';
import { runStream } from '../../../events/streams.ts';
import { applyToRun, type Run, withoutTelemetry } from '../../../snapshots/run.ts';
import { signatureOf } from '../../harness/signature.ts';

/**
 * Oldest first. To save memory in a large store, results have no `calls`, and a completed run has no `plan`, since its
 * results name all that it planned.
 */
export async function loadRuns(store: Store, wanted: (run: RunSummary) => boolean): Promise<Run[]> {
  const runs = [];
  for (const { runId, status } of (await listRuns(store)).filter(wanted).reverse()) {
    let run: Run | undefined;
    await new Log(store, runStream(runId)).pull((event) => {
      if (event.type !== 'run.planned' || status !== 'completed') run = applyToRun(run, withoutTelemetry(event));
    });
    if (run) runs.push(run);
  }
  return runs;
}

/** An agent's earlier runs of generated scenarios, whatever its settings were. */
export const earlierRunsOf = (store: Store, { kind, name }: AgentInfo): Promise<Run[]> =>
  loadRuns(store, ({ agent, suite }) => agent.kind === kind && agent.name === name && suite !== 'canonical');

/** A planned scenario counts as seen, so that two runs that start together do not choose the same ones. */
export function signaturesOf(runs: readonly Run[]): Set<string> {
  const signatures = new Set<string>();
  for (const { plan, results } of runs) {
    for (const { signature } of results.values()) signatures.add(signature);
    for (const { scenario } of plan) signatures.add(signatureOf(scenario));
  }
  return signatures;
}
