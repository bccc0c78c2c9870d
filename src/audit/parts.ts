import type { Head } from '../../events/chain.ts';
import type { Recording } from '../../events/recording.ts';
import { plannedPlaceOf } from '../../events/scenario-lookup.ts';
import type { Row } from '../../events/stores/store.ts';
import { spread } from '../threads/spread.ts';
import type { Threads } from '../threads/threads.ts';

/** A part ends with the stream in which it reaches this size. */
const PART_CHARS = 200_000;
/** A stream that takes a part past this size is not held in memory. The main thread checks it as it is read. */
const MAX_PART_CHARS = 2_000_000;

/** Whole streams of a recording, with all that is needed to check them apart from the others. */
export type Part = {
  rows: Row[];
  /** The `run.planned` rows that hold the scenarios of its episodes. */
  planned: Row[];
  earlier: Map<string, Head>;
  /** The rest of its last stream, if that is too long to hold. */
  rest?: Recording['rows'];
};

/** Cuts a recording into parts, has each checked here or in a thread, and yields the results in order. */
export function checkInParts<Result>(
  recording: Recording,
  check: (part: Part) => Promise<Result>,
  threads?: Threads,
): AsyncGenerator<Result> {
  return spread(partsOf(recording), check, threads, ({ rest }) => rest !== undefined);
}

export function recordingOfPart({ rows, planned, earlier, rest }: Part): Recording {
  async function* batches() {
    yield rows;
    if (rest) yield* rest;
  }
  const plannedAt = async (stream: string, seq: number) =>
    planned.find((row) => row.stream === stream && row.seq === seq);
  return { rows: batches(), plannedAt, earlier };
}

/** A part's `rest` must be read to its end before the next part is asked for. */
async function* partsOf(recording: Recording): AsyncGenerator<Part> {
  const pieces = piecesOf(recording.rows);
  const heads = new Map<string, Head>();
  let next = (await pieces.next()).value;

  async function take({ stream, rows }: Piece): Promise<Row[]> {
    for (const { seq, hash } of rows.slice(-1)) heads.set(stream, { seq, hash });
    next = (await pieces.next()).value;
    return rows;
  }

  async function* restOf(stream: string): Recording['rows'] {
    while (next?.stream === stream) yield await take(next);
  }

  try {
    while (next) {
      const rows: Row[] = [];
      const earlier = new Map<string, Head>();
      const streams = new Set<string>();
      let stream = next.stream;
      for (let chars = 0; next && chars < (next.stream === stream ? MAX_PART_CHARS : PART_CHARS); ) {
        stream = next.stream;
        const head = heads.get(stream);
        if (head && !streams.has(stream)) earlier.set(stream, head);
        streams.add(stream);
        for (const row of await take(next)) {
          rows.push(row);
          chars += row.json.length + row.hash.length;
        }
      }
      const rest = next?.stream === stream ? restOf(stream) : undefined;
      yield { rows, planned: await plannedRowsOf(rows, recording), earlier, rest };
    }
  } finally {
    await pieces.return(undefined);
  }
}

/** Consecutive rows of one stream. */
type Piece = { stream: string; rows: Row[] };

async function* piecesOf(batches: Recording['rows']): AsyncGenerator<Piece, undefined> {
  for await (const batch of batches) {
    let piece: Piece | undefined;
    for (const row of batch) {
      if (piece?.stream !== row.stream) {
        if (piece) yield piece;
        piece = { stream: row.stream, rows: [] };
      }
      piece.rows.push(row);
    }
    if (piece) yield piece;
  }
}

async function plannedRowsOf(rows: readonly Row[], { plannedAt }: Recording): Promise<Row[]> {
  const places = rows.flatMap((row) => plannedPlaceOf(row) ?? []);
  const distinct = new Map(places.map((place) => [`${place.stream} ${place.seq}`, place]));
  const found = await Promise.all([...distinct.values()].map(({ stream, seq }) => plannedAt(stream, seq)));
  return found.filter((row) => row !== undefined);
}
