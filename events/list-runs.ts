import { EMPTY } from './chain.ts';
import type { Climb } from './climb.ts';
import { InputError, LogError } from './errors.ts';
import type { Data, Event } from './event.ts';
import type { AgentInfo } from './model-events.ts';
import type { ApprovalProtocol } from './protocol.ts';
import { chainProblem, parseRow } from './row.ts';
import type { MarkCounts, RunSettings } from './run-events.ts';
import type { Store, StreamInfo } from './stores/store.ts';
import { RUNS } from './streams.ts';

export type RunSummary = Climb & {
  runId: string;
  suite: string;
  approvals: ApprovalProtocol;
  underRules?: true;
  status: 'completed' | 'interrupted';
  startedAt: string;
  agent: AgentInfo;
  parent?: string;
  regrade?: RunSettings['regrade'];
  /** Known once the run has completed. */
  tally?: Pick<Data<'run.completed'>, 'passed' | 'failed' | 'errored'>;
  marks?: MarkCounts;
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

/** Newest first. It reads only the two ends of each run, and loads no schema, so it is quick however large the store. */
export async function listRuns(store: Store): Promise<RunSummary[]> {
  const runs: RunSummary[] = [];
  for (const { stream, version } of await runStreams(store)) {
    const first = await eventAt(store, stream, 1);
    const last = await eventAt(store, stream, version);
    if (first.type !== 'run.started') throw new LogError(first, 'expected run.started');
    const { suite, approvals, rules, agent, parent, regrade } = first.data;
    const end = last.type === 'run.completed' ? last.data : undefined;
    runs.push({
      runId: stream.slice(RUNS.length),
      suite,
      approvals,
      underRules: rules && true,
      status: end ? 'completed' : 'interrupted',
      startedAt: new Date(first.at).toISOString(),
      agent,
      parent,
      regrade,
      tally: end && { passed: end.passed, failed: end.failed, errored: end.errored },
      marks: end?.marks,
      ...(end?.levels && { level: end.level, levels: end.levels }),
    });
  }
  return runs.reverse();
}

/** One event, checked against the hash of the one before it. */
async function eventAt(store: Store, stream: string, seq: number): Promise<Event> {
  const rows = await (seq > 1 ? store.read(stream, seq - 2, 2) : store.read(stream, 0, 1));
  const row = rows.pop();
  if (!row) throw new LogError({ stream, seq }, 'it is missing');
  const problem = chainProblem(rows[0] ?? EMPTY, row);
  if (problem) throw problem;
  // Its hash holds, so it is what Interlock wrote. Loading the schemas to be sure would double the command's time.
  return parseRow(row) as Event;
}
