import { LogError, messageOf } from '../../events/errors.ts';
import type { Event } from '../../events/event.ts';
import { MANIFEST, MANIFESTS } from '../../events/export.ts';
import { readExport } from '../../events/read-export.ts';
import { checkRows } from '../../events/reader.ts';
import type { Recording } from '../../events/recording.ts';
import { StreamHeads } from '../../events/stream-heads.ts';
import { runOfEpisode, runStream } from '../../events/streams.ts';
import { type Fold, startFold } from '../../snapshots/fold.ts';
import { FORGET_EVERY_EVENTS, forgetSettled } from '../../snapshots/forget.ts';
import { withoutTelemetry } from '../../snapshots/run.ts';
import { Auditor } from './auditor.ts';
import { RuleCopies } from './rule-copies.ts';

export type LogProblem = { stream: string; seq: number; message: string; rule?: string };
export type Verified = {
  ok: boolean;
  streams: number;
  events: number;
  problems: LogProblem[];
  moreProblems: number;
  /** Set if content was erased: the events that were rewritten, the runs that were removed, and whether `head` was erased. */
  erased?: { events: number; removedRuns: number; head?: true };
};

const MAX_PROBLEMS = 200;

export const verifyExport = (path: string, head?: string): Promise<Verified> =>
  verify((onTorn) => readExport(path, { onTorn }), { head, file: path });

/**
 * Checks chains, schemas, transitions and safety rules, holding one stream's state at a time.
 * `head` is a hash that was kept elsewhere and must be there. In a `file`, every stream's end must be recorded.
 * `onEnd` is given the state of the last stream.
 */
export async function verify(
  open: (onTorn: (error: LogError) => void) => Recording,
  { head, file, onEnd }: { head?: string; file?: string; onEnd?(last: Fold | undefined): void },
): Promise<Verified> {
  const result: Verified = { ok: true, streams: 0, events: 0, problems: [], moreProblems: 0 };
  const report = (problem: LogProblem) => {
    result.ok = false;
    if (result.problems.length < MAX_PROBLEMS) result.problems.push(problem);
    else result.moreProblems++;
  };
  const reportError = (error: LogError) => report(problemOf(error));

  const heads = new StreamHeads();
  const copies = new RuleCopies();
  let headSeen = head === undefined;
  let current: StreamCheck | undefined;

  await checkRows(open(reportError), ({ row, event, problems }) => {
    if (row.stream !== current?.stream) current = new StreamCheck(row.stream, report);
    problems.forEach(reportError);
    heads.see(row, event);
    headSeen ||= row.hash === head;
    result.events++;
    if (!event) return;
    current.see(event);
    if (event.erased || event.type === 'content.erased') {
      result.erased ??= { events: 0, removedRuns: 0 };
      if (event.type !== 'content.erased') result.erased.events++;
      else if (event.data.how === 'removed') result.erased.removedRuns++;
      if (event.type === 'content.erased' && event.data.head.hash === head) result.erased.head = headSeen = true;
    }
    copies.see(event);
  });

  onEnd?.(current?.fold);
  for (const problem of [...heads.problems(), ...copies.problems(), ...strayStreams(heads, file !== undefined)])
    report(problem);
  if (file && result.events === 0 && result.ok) report({ stream: file, seq: 1, message: 'it holds no events' });
  if (!headSeen) {
    const message = `no event has the hash ${head}, so the log was cut short or rewritten`;
    report({ stream: file ?? 'the store', seq: 0, message });
  }
  return { ...result, streams: heads.found.size };
}

const problemOf = ({ stream, seq, problem }: LogError): LogProblem => ({ stream, seq, message: problem });

/** Checks one stream's transitions with its fold, and its safety rules with the auditor. */
class StreamCheck {
  readonly stream: string;
  readonly #report: (problem: LogProblem) => void;
  readonly #auditor = new Auditor();
  fold?: Fold;

  constructor(stream: string, report: (problem: LogProblem) => void) {
    this.stream = stream;
    this.#report = report;
  }

  see(event: Event): void {
    // After a step that its machine refuses, the state is unknown, so folding stops. The auditor carries on.
    if (!this.#passes(event, () => this.#apply(event))) this.fold = undefined;
    this.#passes(event, () => this.#auditor.see(event));
    for (const { rule, seq, message } of this.#auditor.violations.splice(0))
      this.#report({ stream: this.stream, seq, rule, message: `the rule "${rule}" is broken: ${message}` });
  }

  /** Only the order of events matters here, so what later steps cannot need is dropped, and memory stays bounded. */
  #apply(event: Event): void {
    if (event.type === MANIFEST && event.stream.startsWith(MANIFESTS)) return;
    if (event.seq === 1) this.fold = startFold(event);
    else this.fold?.apply(withoutTelemetry(event));
    const { run, episode, conversation } = this.fold ?? {};
    if (run) run.plan.length = 0;
    if (conversation && !episode && event.seq % FORGET_EVERY_EVENTS === 0) forgetSettled(conversation);
  }

  #passes(event: Event, check: () => void): boolean {
    try {
      check();
      return true;
    } catch (error) {
      const unexpected = () => new LogError(event, `it cannot be applied: ${messageOf(error)}`);
      this.#report(problemOf(error instanceof LogError ? error : unexpected()));
      return false;
    }
  }
}

/** Episodes without their run and, in a file, streams whose end nothing records. */
function* strayStreams({ found, expected }: StreamHeads, inFile: boolean): Generator<LogProblem> {
  for (const [stream, { seq }] of found) {
    const runId = runOfEpisode(stream);
    if (runId !== undefined && !found.has(runStream(runId)) && !expected.has(runStream(runId))) {
      yield { stream, seq: 1, message: `the stream of its run, ${runId}, is missing` };
    } else if (inFile && !expected.has(stream)) {
      const message = "nothing vouches for its end: the export's first line is missing, or the stream was added";
      yield { stream, seq, message };
    }
  }
}
