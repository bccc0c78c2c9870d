import type { Event } from '../events/event.ts';
import type { Known } from '../machines/guard/known.ts';
import { writeOf } from '../machines/guard/write-rule.ts';

/** A write that a person has resolved as applied, and whose tool has not been told yet. `triedAt` is the newest try. */
export type FollowUp = {
  id: string;
  key: string;
  startedAt: number;
  approval?: string;
  tries: number;
  triedAt: number;
};

/** Most tools do not ask to be told, so their entries are never finished. Only the newest are kept. */
const MOST_KEPT = 100;

/** `known` is the state before the event, in which a write still has its key. */
export function followUpsAfter(
  open: readonly FollowUp[],
  known: Known,
  { type, data, at }: Event,
): readonly FollowUp[] {
  if (type === 'follow_up.started')
    return open.map((each) => (each.id === data.id ? { ...each, tries: each.tries + 1, triedAt: at } : each));
  if (type === 'follow_up.finished') return open.filter(({ id }) => id !== data.id);
  if (type !== 'write.resolved' || !data.applied) return open;
  const { id, key = '', startedAt, approval } = writeOf(known, known.subjects.get(data.id) ?? '').context;
  return [...open.slice(1 - MOST_KEPT), { id, key, startedAt, approval, tries: 0, triedAt: 0 }];
}
