import type { Head } from './chain.ts';
import { InputError } from './errors.ts';
import { findStream, runNamed } from './list-runs.ts';
import type { Row, Store, StoreReader, StreamInfo } from './stores/store.ts';
import { conversationStream, episodeStream, RUNS } from './streams.ts';

/** What a store or an export holds, not yet checked. */
export type Recording = {
  /** In batches, each stream's rows together and in order. They can be read once. */
  rows: AsyncIterable<readonly Row[]>;
  /** The `run.planned` row at a position of a run's stream. An export knows only those that `rows` has passed. */
  plannedAt(stream: string, seq: number): Promise<Row | undefined>;
  /** In a part of a larger recording: the heads of its streams that an earlier part held too, which is damage. */
  earlier?: ReadonlyMap<string, Head>;
};

/**
 * The streams of a run (`latest` or its id) or of a conversation (its name, with or without `conversation/`).
 * If the run has an episode `only`, its other episodes are left out.
 */
export async function streamsOf(store: Store, name: string, only?: string): Promise<StreamInfo[]> {
  const own = await streamNamed(store, name);
  if (!own.stream.startsWith(RUNS)) return [own];
  const episodes = episodeStream(own.stream.slice(RUNS.length), '');
  const one = only === undefined ? undefined : await findStream(store, episodes + only);
  return [own, ...(one ? [one] : await store.streams(episodes))];
}

/** A run's own stream, or a conversation's. */
export async function streamNamed(store: Store, name: string): Promise<StreamInfo> {
  const found = await findNamed(store, name);
  if (found) return found;
  throw new InputError(`There is no file, run or conversation called "${name}". "interlock runs" lists the runs.`);
}

export const findNamed = async (store: Store, name: string): Promise<StreamInfo | undefined> =>
  (await runNamed(store, name)) ??
  (await findStream(store, conversationStream(name))) ??
  (name.startsWith(conversationStream('')) ? await findStream(store, name) : undefined);

const PAGE_ROWS = 200;

/** Each stream from position `after` up to its listed version, however it grows meanwhile. */
export function recordingOf(store: StoreReader, streams: readonly StreamInfo[], after = 0): Recording {
  return { rows: pagesOf(store, streams, after), plannedAt: (stream, seq) => plannedAt(store, stream, seq) };
}

async function* pagesOf(store: StoreReader, streams: readonly StreamInfo[], after: number): Recording['rows'] {
  for (const { stream, version } of streams) {
    for (let seq = after; seq < version; ) {
      const rows = await store.read(stream, seq, Math.min(PAGE_ROWS, version - seq));
      if (rows.length > 0) yield rows;
      const last = rows[PAGE_ROWS - 1];
      if (!last) break;
      seq = last.seq;
    }
  }
}

export async function plannedAt(store: StoreReader, stream: string, seq: number): Promise<Row | undefined> {
  const [row] = await store.read(stream, seq - 1, 1);
  return row?.seq === seq && row.type === 'run.planned' ? row : undefined;
}
