import type { Data } from '../../events/event.ts';
import type { AgentInfo } from '../../events/model-events.ts';
import type { Store } from '../../events/store.ts';
import { RUNS } from '../../snapshots/run.ts';

export type RunSummary = {
  runId: string;
  suite: string;
  status: 'completed' | 'interrupted';
  startedAt: string;
  agent: AgentInfo;
  parent?: string;
  /** Known once the run has completed. */
  tally?: Data<'run.completed'>;
};

/** Newest first. It reads two events a run and loads no schema, so it is quick however large the store. */
export async function listRuns(store: Store): Promise<RunSummary[]> {
  const runs: RunSummary[] = [];
  for (const { stream, version } of await store.streams(RUNS)) {
    const [first] = await store.read(stream, 0, 1);
    const [last] = await store.read(stream, version - 1, 1);
    if (first?.type !== 'run.started' || !last) continue;
    const { suite, agent, parent }: Data<'run.started'> = JSON.parse(first.json);
    const status = last.type === 'run.completed' ? 'completed' : 'interrupted';
    const tally = status === 'completed' ? JSON.parse(last.json) : undefined;
    runs.push({
      runId: stream.slice(RUNS.length),
      suite,
      status,
      startedAt: new Date(first.at).toISOString(),
      agent,
      parent,
      tally,
    });
  }
  return runs.reverse();
}
