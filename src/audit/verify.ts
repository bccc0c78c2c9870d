import type { LogError } from '../../events/errors.ts';
import { readExport } from '../../events/read-export.ts';
import type { Recording } from '../../events/recording.ts';
import { StreamHeads } from '../../events/stream-heads.ts';
import { runOfEpisode, runStream } from '../../events/streams.ts';
import type { Fold } from '../../snapshots/fold.ts';
import type { Threads } from '../threads/threads.ts';
import { checkInParts } from './parts.ts';
import { addProblem, addProblems, type LogProblem, noProblems, type Problems, problemOf } from './problems.ts';
import { RuleCopies } from './rule-copies.ts';
import { type Erased, verifyPart } from './verify-part.ts';

/** `erased` is set if content was erased. */
export type Verified = Problems & { ok: boolean; streams: number; events: number; erased?: Erased };

type VerifyOptions = {
  /** A hash that was kept elsewhere, and must be there. */
  head?: string;
  /** The export's path. In an export, every stream's end must be recorded. */
  file?: string;
  threads?: Threads;
  /** Without `threads`, its last call is given the state of the last stream. */
  onEnd?(last: Fold | undefined): void;
};

export const verifyExport = (path: string, head?: string, threads?: Threads): Promise<Verified> =>
  verify((onTorn) => readExport(path, { onTorn }), { head, file: path, threads });

/** Checks chains, schemas, transitions and safety rules. Each thread holds one stream's state at a time. */
export async function verify(
  open: (onTorn: (error: LogError) => void) => Recording,
  { head, file, threads, onEnd }: VerifyOptions,
): Promise<Verified> {
  // Lines are read ahead of their checks, by a distance that varies. So torn lines are kept apart, and reported first.
  const found = noProblems();
  const inStreams = noProblems();
  const report = (problem: LogProblem) => addProblem(found, problem);
  const recording = open((torn) => report(problemOf(torn)));

  const heads = new StreamHeads();
  const copies = new RuleCopies();
  let events = 0;
  let hasHead = false;
  let erased: Erased | undefined;
  for await (const part of checkInParts(recording, (each) => verifyPart(each, { head, onEnd }), threads)) {
    addProblems(inStreams, part);
    heads.add(part.heads);
    for (const note of part.ruleEvents) copies.add(note);
    events += part.events;
    hasHead ||= part.hasHead;
    if (part.erased) erased = erased ? sumOf(erased, part.erased) : part.erased;
  }

  addProblems(found, inStreams);
  for (const problem of [...heads.problems(), ...copies.problems(), ...strayStreams(heads, file !== undefined)])
    report(problem);
  if (file && events === 0 && found.problems.length === 0)
    report({ stream: file, seq: 1, message: 'it holds no events' });
  if (head !== undefined && !hasHead && !erased?.head) {
    const message = `no event has the hash ${head}, so the log was cut short or rewritten`;
    report({ stream: file ?? 'the store', seq: 0, message });
  }
  return { ok: found.problems.length === 0, streams: heads.found.size, events, ...found, ...(erased && { erased }) };
}

const sumOf = (a: Erased, b: Erased): Erased => ({
  ...a,
  ...b,
  events: a.events + b.events,
  removedRuns: a.removedRuns + b.removedRuns,
});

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
