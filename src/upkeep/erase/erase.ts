import { EMPTY, type Head } from '../../../events/chain.ts';
import { recordedName } from '../../../events/erased.ts';
import { InputError } from '../../../events/errors.ts';
import { rowOf } from '../../../events/row.ts';
import { rewriteStore } from '../../../events/stores/rewrite-store.ts';
import type { Rewrite, StoreReader } from '../../../events/stores/store.ts';
import { ERASURES_STREAM } from '../../../events/streams.ts';
import { type Change, changesOf, type Plan, planErasure } from './plan.ts';
import type { Rewriter } from './rewriter.ts';
import type { Selection } from './selection.ts';

export const totalOf = ({ events }: Change): number => Object.values(events).reduce((sum, count) => sum + count, 0);

/** Where the record of erasures ends. */
export async function erasuresHead(store: StoreReader): Promise<Head> {
  const [found] = await store.streams(ERASURES_STREAM);
  return found ? headOf(store, ERASURES_STREAM, found.version) : EMPTY;
}

async function headOf(store: StoreReader, stream: string, version: number): Promise<Head> {
  const [row] = version > 0 ? await store.read(stream, version - 1, 1) : [];
  return row ? { seq: row.seq, hash: row.hash } : EMPTY;
}

/**
 * Carries out a plan in one transaction, with whatever was added to the store since. If anything then has an obstacle,
 * nothing is changed. `recorded` is where the record of erasures ended when the plan was made.
 */
export function erase(location: string, selection: Selection, shown: Plan, recorded: Head): Promise<Change[]> {
  return rewriteStore(location, async (store) => {
    let record = await erasuresHead(store);
    if (record.hash !== recorded.hash)
      throw new InputError('Another erasure has changed the store meanwhile. Nothing was erased. Run this one again.');
    const plan = await planErasure(store, selection, shown);
    const changes = changesOf(plan);
    if (changes.some(({ obstacle }) => obstacle)) return changes;

    for (const { change, own, episodes } of plan.parts.values()) {
      if (!change) continue;
      const head = await headOf(store, own.stream, own.version);
      if (change.how === 'rewritten') await putRows(store, plan.rewriterOf({ own, episodes }));
      else for (const { stream } of [own, ...episodes]) await store.remove(stream);
      const data = { stream: recordedName(own.stream), how: change.how, events: totalOf(change), head };
      const row = rowOf(ERASURES_STREAM, record, { type: 'content.erased', at: selection.now, data });
      await store.put([row]);
      record = row;
    }
    return changes;
  });
}

async function putRows(store: Rewrite, rewriter: Rewriter): Promise<void> {
  const renamed = new Set<string>();
  for await (const { rows, replaces } of rewriter.batches()) {
    if (replaces === undefined || !rows[0]) continue;
    await store.put(rows);
    if (rows[0].stream !== replaces) renamed.add(replaces);
  }
  for (const stream of renamed) await store.remove(stream);
}
