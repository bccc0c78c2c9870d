import { InputError } from './errors.ts';
import { findStream, runNamed } from './list-runs.ts';
import type { Row, Store, StreamInfo } from './stores/store.ts';
import { conversationStream, episodeStream, RUNS } from './streams.ts';

/** Rows in batches, each stream's together and in order: what a store or an export holds. Nothing is checked yet. */
export type Recording = AsyncIterable<readonly Row[]>;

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
  const found =
    (await runNamed(store, name)) ??
    (await findStream(store, conversationStream(name))) ??
    (name.startsWith(conversationStream('')) ? await findStream(store, name) : undefined);
  if (found) return found;
  throw new InputError(`There is no file, run or conversation called "${name}". "interlock runs" lists the runs.`);
}

const PAGE = 200;

/** Each stream as far as its listed version, however it grows meanwhile. */
export async function* recordingOf(store: Store, streams: readonly StreamInfo[]): Recording {
  for (const { stream, version } of streams) {
    for (let after = 0; after < version; ) {
      const rows = await store.read(stream, after, Math.min(PAGE, version - after));
      yield rows;
      after = rows.at(-1)?.seq ?? version;
    }
  }
}
