import { recordingOf } from '../../events/recording.ts';
import { conversationStream } from '../../events/streams.ts';
import { type History, historyOf } from '../rules/history/history.ts';
import { isFile, withRecording } from './source.ts';
import { type CommonOptions, live, storeExists, withStore } from './store.ts';

/** The calls of a run, an export or a conversation. With no name, those of all live work. */
export async function loadHistory(name: string | undefined, options: CommonOptions): Promise<History> {
  if (name !== undefined) {
    // Runs and live work are in different stores unless one is named.
    const isLive = !isFile(name) && !/^(latest|\d{8}-\d{6}-\w+)$/.test(name);
    return withRecording(name, isLive ? live(options) : options, historyOf);
  }
  if (!storeExists(live(options)) && options.store === undefined) return { steps: [], connectors: new Set() };
  return withStore(live(options), false, async (store) =>
    historyOf(recordingOf(store, await store.streams(conversationStream('')))),
  );
}
