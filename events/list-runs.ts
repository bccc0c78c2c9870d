import { chainHash, dataOf } from './chain.ts';
import { InputError, LogError } from './errors.ts';
import type { Data } from './event.ts';
import type { AgentInfo } from './model-events.ts';
import type { Store, StreamInfo } from './stores/store.ts';
import { RUNS } from './streams.ts';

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

/** Oldest first, by the time at the front of each id, so that an imported run takes its own place. */
async function runStreams(store: Store): Promise<StreamInfo[]> {
  const stamp = ({ stream }: StreamInfo) => Number(stream.slice(RUNS.length, RUNS.length + 15).replace('-', ''));
  return (await store.streams(RUNS)).sort((a, b) => stamp(a) - stamp(b));
}

/** `name` is a run's id, or `latest`. */
export const runNamed = async (store: Store, name: string): Promise<StreamInfo | undefined> =>
  name === 'latest' ? (await runStreams(store)).at(-1) : findStream(store, RUNS + name);

/** The name of a run's stream. */
export async function requireRun(store: Store, name: string): Promise<string> {
  const found = await runNamed(store, name);
  if (found) return found.stream;
  throw new InputError(
    name === 'latest'
      ? 'This store has no runs yet. Start one with "interlock run".'
      : `There is no run "${name}" in this store. "interlock runs" lists them.`,
  );
}

export const findStream = async (store: Store, name: string): Promise<StreamInfo | undefined> =>
  (await store.streams(name)).find(({ stream }) => stream === name);

/** Newest first. It reads two events a run and loads no schema, so it is quick however large the store. */
export async function listRuns(store: Store): Promise<RunSummary[]> {
  const runs: RunSummary[] = [];
  for (const { stream, version } of await runStreams(store)) {
    const [first] = await store.read(stream, 0, 1);
    const [last] = await store.read(stream, version - 1, 1);
    if (!first || !last || first.hash !== chainHash('', first))
      throw new LogError({ stream, seq: 1 }, 'it is missing, or was changed');
    const { suite, agent, parent }: Data<'run.started'> = JSON.parse(first.json);
    const status = last.type === 'run.completed' ? 'completed' : 'interrupted';
    const tally = status === 'completed' ? (dataOf(last) as RunSummary['tally']) : undefined;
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
