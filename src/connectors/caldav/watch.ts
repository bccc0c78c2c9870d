import { isDeepStrictEqual } from 'node:util';
import type { Interval } from '../../domains/time.ts';
import { StaleError } from '../../guard/tool.ts';
import type { Collection, Resource } from './collection.ts';
import { type CollectionListing, nearbyFinder } from './near.ts';

type SpanMs = readonly [start: number, end: number];
const ALL_TIME: SpanMs = [Number.NEGATIVE_INFINITY, Number.POSITIVE_INFINITY];

const MAY_HAVE_CHANGED = 'The calendar may have changed since that time was last listed.';

export type Watch = ReturnType<typeof watchOver>;

/**
 * What this process knows of the collection, which times were listed since someone else last changed it, and which
 * attendees the model has been shown.
 */
export function watchOver(collection: Collection) {
  let known: CollectionListing | undefined;
  let listed: SpanMs[] = [];
  let mayWarn = false;
  const shownAttendees = new Map<string, string[]>();
  const nearOf = nearbyFinder(collection);

  /** Our own writes change the tag too. So when the tag has changed, the ETags show whether someone else wrote. */
  async function refresh(): Promise<CollectionListing> {
    const tag = await collection.tag();
    if (tag !== undefined && tag === known?.tag) return known;
    const members = await collection.members();
    if (!isDeepStrictEqual(members, known?.members)) listed = [];
    known = { tag, members };
    return known;
  }

  /** The tag is read before the events, so that a change during the read is noticed the next time. */
  const near = async (window: Interval) => nearOf(window, await refresh());

  const covered = ({ start, end }: Interval) =>
    listed.some(([from, to]) => from <= Date.parse(start) && Date.parse(end) <= to);

  function noteShown(id: string, attendees: string[]): void {
    shownAttendees.set(id, [...new Set([...(shownAttendees.get(id) ?? []), ...attendees])]);
  }

  return {
    near,
    noteShown,

    async list<T>(window: Interval, read: (resources: Resource[]) => T): Promise<T> {
      const result = read(await near(window));
      const [start, end] = [Date.parse(window.start), Date.parse(window.end)];
      const touches = ([from, to]: SpanMs) => from <= end && start <= to;
      const joined = [start, end, ...listed.filter(touches).flat()];
      listed = [...listed.filter((span) => !touches(span)), [Math.min(...joined), Math.max(...joined)]];
      mayWarn = true;
      return result;
    },

    async demandFresh(range: Interval): Promise<void> {
      await refresh();
      if (covered(range)) return;
      // After a write's `StaleError` the guard itself demands a new read, in any process. So this process stops checking.
      listed = [ALL_TIME];
      throw new StaleError(MAY_HAVE_CHANGED);
    },

    /**
     * For a preview, whose error the guard may ignore, so the write still checks. It throws at most once after each list
     * that this process served, since the model may list through another process.
     */
    async warnIfStale(range: Interval): Promise<void> {
      if (!mayWarn) return;
      await refresh();
      if (covered(range)) return;
      mayWarn = false;
      throw new StaleError(MAY_HAVE_CHANGED);
    },

    /** A list of an event's new time does not show who has joined it. The refusal shows them, so it comes only once. */
    demandShown(id: string, removed: string[]): void {
      const unseen = removed.filter((address) => !shownAttendees.get(id)?.includes(address));
      if (unseen.length === 0) return;
      noteShown(id, unseen);
      throw new StaleError(
        `This would remove ${unseen.join(', ')} from the event. Name them in attendees unless they must go.`,
      );
    },

    noteWritten(name: string, etag: string | undefined): void {
      known?.members.set(name, etag);
    },

    noteDeleted(name: string): void {
      known?.members.delete(name);
    },
  };
}
