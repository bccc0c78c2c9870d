import { recordingOf } from '../../events/recording.ts';
import { conversationStream } from '../../events/streams.ts';
import { type CallHistory, emptyHistory, historyOf } from '../rules/history/history.ts';
import { counted } from './output.ts';
import { withRecording } from './source.ts';
import { type CommonOptions, live, storeExists, withStore } from './store.ts';

/** The calls of a run, an export or a conversation. With no name, those of all live work. */
export async function loadHistory(name: string | undefined, options: CommonOptions): Promise<CallHistory> {
  if (name !== undefined) return withRecording(name, options, historyOf);
  if (!storeExists(live(options)) && options.store === undefined) return emptyHistory();
  return withStore(live(options), false, async (store) =>
    historyOf(recordingOf(store, await store.streams(conversationStream('')))),
  );
}

/** Says how many calls could not be used, if there are any. */
export function erasedLines({ erased: { reads, writes } }: CallHistory): string[] {
  const counts = [...(writes > 0 ? [counted(writes, 'write')] : []), ...(reads > 0 ? [counted(reads, 'read')] : [])];
  return counts.length > 0 ? [`Left out: ${counts.join(' and ')} whose content was erased.`] : [];
}
