import { EMPTY, type Head } from './chain.ts';
import { LogError } from './errors.ts';
import { checkEvent, type Event } from './event.ts';
import type { Recording } from './recording.ts';
import { chainProblem, parseRow } from './row.ts';
import { refersToScenario, ScenarioLookup } from './scenario-lookup.ts';
import type { Row } from './stores/store.ts';

export type CheckedRow = {
  row: Row;
  /** Missing if the row cannot be read at all. A row whose hash is wrong may still have one. */
  event?: Event;
  /** Empty if the row is sound. */
  problems: LogError[];
};

/**
 * The one reader. It checks each row's place in the hash chain, brings it to today's shape, fills in its scenario and
 * checks its schema. It reads on past damage, and leaves it to `visit` what to do about it.
 * `after` is where to go on from, when the recording is the rest of one stream.
 */
export async function checkRows(
  recording: Recording,
  visit: (checked: CheckedRow) => unknown,
  after: Head = EMPTY,
): Promise<void> {
  const scenarios = new ScenarioLookup(recording);
  const heads = new Map(recording.earlier);
  let stream: string | undefined;
  for await (const rows of recording.rows) {
    for (const row of rows) {
      const checked: CheckedRow = { row, problems: [] };
      if (row.stream !== stream && heads.has(row.stream))
        checked.problems.push(new LogError(row, 'it is out of order: it stands apart from the rest of its stream'));
      const broken = chainProblem(heads.get(row.stream) ?? after, row);
      if (broken) checked.problems.push(broken);
      stream = row.stream;
      heads.set(stream, { seq: row.seq, hash: row.hash });
      try {
        const parsed = parseRow(row);
        const event = refersToScenario(parsed) ? await scenarios.fillIn(parsed) : parsed;
        checkEvent(event);
        checked.event = event;
      } catch (error) {
        if (!(error instanceof LogError)) throw error;
        checked.problems.push(error);
      }
      const visited = visit(checked);
      if (visited instanceof Promise) await visited;
    }
  }
}

/** Hands over each event of a recording with the head that it makes. Throws `LogError` at the first damaged row. */
export function forEachEvent(
  recording: Recording,
  visit: (event: Event, head: Head) => unknown,
  after?: Head,
): Promise<void> {
  return checkRows(
    recording,
    ({ row, event, problems }) => {
      if (!event || problems.length > 0) throw problems[0];
      return visit(event, { seq: row.seq, hash: row.hash });
    },
    after,
  );
}
