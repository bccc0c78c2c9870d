import { REPLACED_EVERY_EVENTS, type Store } from '../../../events/stores/store.ts';
import { ROOT, savedAt } from '../../../snapshots/checkpoint.ts';
import type { CheckpointReader } from './restored-state.ts';

/** A large state is saved less often, so a stretch may have no checkpoint. This is how many stretches to look back. */
const LOOKS_BACK = [1, 2, 4, 8, 16, 32];

/**
 * The checkpoint that a store had shortly before position `seq`, put together from today's entries and the replaced
 * ones. `isStillKept` says whether they were all there while they were read.
 */
export async function earlierCheckpoint(store: Store, stream: string, seq: number) {
  const rootFrom = async (from: number) => store.loadReplaced?.(stream, ROOT, from);
  for (const stretches of LOOKS_BACK) {
    const root = await rootFrom(seq - stretches * REPLACED_EVERY_EVENTS);
    if (!root || root.seq > seq) continue;
    const read: CheckpointReader = async (key) => {
      if (key === ROOT) return root;
      // Today's entry is read first. If it is replaced meanwhile, the second read finds it.
      let text = (await store.loadCheckpoint(stream, key))?.text;
      if (text && savedAt(text) > root.seq) text = (await store.loadReplaced?.(stream, key, root.seq))?.text;
      return { ...root, text: text && savedAt(text) > root.seq ? undefined : text };
    };
    return { seq: root.seq, read, isStillKept: async () => (await rootFrom(root.seq))?.seq === root.seq };
  }
  return undefined;
}
