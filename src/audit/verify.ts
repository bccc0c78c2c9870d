import { LogError, messageOf } from '../../events/errors.ts';
import type { Event } from '../../events/event.ts';
import { MANIFEST, readExport } from '../../events/export.ts';
import { checkLink, EMPTY, openRow } from '../../events/log.ts';
import type { Recording } from '../../events/recording.ts';
import type { Row } from '../../events/stores/store.ts';
import { StreamHeads } from '../../events/stream-heads.ts';
import { conversationStream, RUNS } from '../../events/streams.ts';
import { applyToConversation, emptyConversation } from '../../snapshots/conversation.ts';
import { applyToEpisode, type Episode, startEpisode } from '../../snapshots/episode.ts';
import { forgetSettled } from '../../snapshots/forget.ts';
import { applyToRun, type Run } from '../../snapshots/run.ts';
import { Auditor } from './auditor.ts';

export type Problem = { stream: string; seq: number; message: string; rule?: string };
export type Verified = { ok: boolean; streams: number; events: number; problems: Problem[]; moreProblems: number };

const MAX_PROBLEMS = 200;

export const verifyExport = (path: string, head?: string): Promise<Verified> =>
  verify((onTorn) => readExport(path, { onTorn }), { head, file: path });

/**
 * Checks chains, schemas, transitions and safety rules, holding one stream's state at a time.
 * `head` is a hash that was kept elsewhere and must be there. In a `file`, every stream must be vouched for.
 */
export async function verify(
  read: (note: (error: LogError) => void) => Recording,
  { head, file }: { head?: string; file?: string },
): Promise<Verified> {
  const result: Verified = { ok: true, streams: 0, events: 0, problems: [], moreProblems: 0 };
  const report = (problem: Problem) => {
    result.ok = false;
    if (result.problems.length < MAX_PROBLEMS) result.problems.push(problem);
    else result.moreProblems++;
  };
  const note = ({ stream, seq, problem }: LogError) => report({ stream, seq, message: problem });
  const attempt = <T>(row: Row, check: () => T): T | undefined => {
    try {
      return check();
    } catch (error) {
      note(error instanceof LogError ? error : new LogError(row, `it cannot be applied: ${messageOf(error)}`));
    }
  };

  const heads = new StreamHeads();
  const { found: ends, vouched } = heads;
  let headSeen = head === undefined;
  let stream: string | undefined;
  let fold: Fold | undefined;
  let auditor = new Auditor();

  for await (const rows of read(note)) {
    for (const row of rows) {
      if (row.stream !== stream) {
        stream = row.stream;
        const seenBefore = ends.has(stream);
        if (seenBefore) note(new LogError(row, 'it is out of order: it stands apart from the rest of its stream'));
        fold = seenBefore ? undefined : foldFor(stream);
        auditor = new Auditor();
      }
      attempt(row, () => checkLink(ends.get(row.stream) ?? EMPTY, row));
      headSeen ||= row.hash === head;
      result.events++;

      const event = attempt(row, () => openRow(row));
      heads.see(row, event);
      if (!event) continue;
      // After a step that its machine refuses, the state is anyone's guess. The auditor carries on.
      if (fold && !attempt(row, () => fold?.(event) ?? true)) fold = undefined;
      attempt(row, () => auditor.see(event));
      for (const { rule, seq, message } of auditor.violations.splice(0))
        report({ stream, seq, rule, message: `the rule "${rule}" is broken: ${message}` });
    }
  }

  for (const problem of heads.problems()) report(problem);
  for (const [name, { seq }] of ends) {
    const run = /^episode\/([^/]*)\//.exec(name)?.[1];
    if (run !== undefined && !ends.has(RUNS + run) && !vouched.has(RUNS + run))
      report({ stream: name, seq: 1, message: `the stream of its run, ${run}, is missing` });
    else if (file && !vouched.has(name))
      report({
        stream: name,
        seq,
        message: "nothing vouches for its end: the export's first line is missing, or the stream was added",
      });
  }
  if (file && result.events === 0 && result.ok) report({ stream: file, seq: 1, message: 'it holds no events' });
  if (!headSeen)
    report({
      stream: file ?? 'the store',
      seq: 0,
      message: `no event has the hash ${head}, so the log was cut short or rewritten`,
    });
  return { ...result, streams: ends.size };
}

type Fold = (event: Event) => void;

function foldFor(stream: string): Fold {
  if (stream.startsWith(conversationStream(''))) {
    const state = emptyConversation();
    return (event) => {
      applyToConversation(state, event);
      if (event.seq % 2000 === 0) forgetSettled(state);
    };
  }
  if (stream.startsWith(RUNS)) {
    let run: Run | undefined;
    return (event) => {
      // Only the order of a run's events matters here, so its bulk is let go.
      run = applyToRun(run, event.type === 'run.scored' ? { ...event, data: { ...event.data, calls: [] } } : event);
      run.plan.length = 0;
    };
  }
  let episode: Episode | undefined;
  return (event) => {
    if (episode) applyToEpisode(episode, event);
    else if (event.type === 'episode.started') episode = startEpisode(event);
    else if (event.type !== MANIFEST)
      throw new LogError(event, `illegal transition: a stream cannot open with ${event.type}`);
  };
}
