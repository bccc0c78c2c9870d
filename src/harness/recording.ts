import { InputError } from '../../events/errors.ts';
import type { Row, Store, StreamInfo } from '../../events/store.ts';
import { episodeStream, RUNS } from '../../snapshots/run.ts';
import { conversationStream } from '../guard/ledger.ts';
import { runStreams } from './list-runs.ts';

/** Rows in batches, each stream's together and in order: what a store or an export holds. Nothing is checked yet. */
export type Recording = AsyncIterable<readonly Row[]>;

/** The streams of a run (`latest` or its id) or of a conversation (its name, with or without `conversation/`). */
export async function streamsOf(store: Store, name: string): Promise<StreamInfo[]> {
  const runs = await runStreams(store);
  const run = name === 'latest' ? runs.at(-1) : runs.find(({ stream }) => stream === RUNS + name);
  if (run) return [run, ...(await store.streams(episodeStream(run.stream.slice(RUNS.length), '')))];
  const conversations = await store.streams(conversationStream(''));
  const conversation =
    conversations.find(({ stream }) => stream === conversationStream(name)) ??
    conversations.find(({ stream }) => stream === name);
  if (conversation) return [conversation];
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
