import type { Head } from '../../../events/chain.ts';
import type { Event } from '../../../events/event.ts';
import type { Store } from '../../../events/stores/store.ts';
import { bindingOf } from '../../../machines/guard/binding.ts';
import { MACHINES, type Machines } from '../../../machines/guard/rules.ts';
import { writeOf } from '../../../machines/guard/write-rule.ts';
import { entryName, ROOT, SavedState, storeKey } from '../../../snapshots/checkpoint.ts';
import type { Conversation } from '../../../snapshots/conversation.ts';
import { lookupsFor, type Needs, needsOf } from '../../../snapshots/lookups.ts';
import { rulesDigestOf } from '../../guard/checkpoint-rules.ts';

/** Reads one key of a checkpoint. */
export type CheckpointReader = (key: string) => ReturnType<Store['loadCheckpoint']>;

/** A conversation's state at a checkpoint. `load` answers false if the checkpoint has been damaged or overtaken. */
export type RestoredState = { saved: SavedState; head: Head; load(needs: Needs): Promise<boolean> };

/** `machines` must behave as the guard's own do. */
export const emptyState = (stream: string, machines: Machines, complete: boolean): SavedState =>
  new SavedState(stream, machines, rulesDigestOf(MACHINES), complete);

/** Unlike the guard's own fold, this never falls back on folding the whole log into memory, and never saves. */
export async function restoreState(
  stream: string,
  read: CheckpointReader,
  machines: Machines,
): Promise<RestoredState | undefined> {
  const saved = emptyState(stream, machines, false);
  const head = saved.restore(await read(ROOT));
  if (!head) return undefined;
  const load = async (needs: Needs) => {
    for (const lookup of lookupsFor(saved.state, needs)) {
      if (saved.table(lookup[0]).knows(lookup[1])) continue;
      if (saved.fill(lookup, await read(storeKey(entryName(lookup))), head.seq) !== 'filled') return false;
    }
    return true;
  };
  return { saved, head, load };
}

/**
 * What the panels need beyond what the fold does, once that is loaded: what a refusal was decided on, and the approval
 * that a write began under.
 */
export function needsToShow(event: Event, state: Conversation): Needs {
  if (event.type === 'write.refused') return { binding: bindingOf(event.data.call) };
  if (event.type === 'decision.refused') return { approval: event.data.ruling.id, write: event.data.ruling.id };
  const subject = state.subjects.get(needsOf(event).write ?? '');
  return subject ? { approval: writeOf(state, subject).context.approval } : {};
}
