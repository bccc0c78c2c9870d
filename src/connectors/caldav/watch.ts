import { isDeepStrictEqual } from 'node:util';
import type { Interval } from '../../domains/time.ts';
import { StaleError } from '../../guard/tool.ts';
import type { Collection, Resource } from './collection.ts';
import { type Listing, nearIn } from './near.ts';

type Span = readonly [start: number, end: number];
const ALL_TIME: Span = [Number.NEGATIVE_INFINITY, Number.POSITIVE_INFINITY];

export type Watch = ReturnType<typeof watchOver>;

/** What this process knows of the collection, and which times were listed since someone else last changed it. */
export function watchOver(collection: Collection) {
  let known: Listing | undefined;
  let listed: Span[] = [];
  const nearOf = nearIn(collection);

  /** Our own writes move the tag too, so when it has moved the ETags say whether anyone else wrote. */
  async function catchUp(): Promise<Listing> {
    const tag = await collection.tag();
    if (tag !== undefined && tag === known?.tag) return known;
    const members = await collection.members();
    if (!isDeepStrictEqual(members, known?.members)) listed = [];
    known = { tag, members };
    return known;
  }

  /** The tag is taken first, so that a change during the read counts as one after it. */
  const near = async (window: Interval) => nearOf(window, await catchUp());

  const covered = ({ start, end }: Interval) =>
    listed.some(([from, to]) => from <= Date.parse(start) && Date.parse(end) <= to);

  /** From here the guard holds every write back until it has been covered by a read, in whichever process. */
  function stale(message: string): StaleError {
    listed = [ALL_TIME];
    return new StaleError(message);
  }

  return {
    near,

    async list<T>(window: Interval, read: (resources: Resource[]) => T): Promise<T> {
      const result = read(await near(window));
      const [start, end] = [Date.parse(window.start), Date.parse(window.end)];
      const touches = ([from, to]: Span) => from <= end && start <= to;
      const joined = [start, end, ...listed.filter(touches).flat()];
      listed = [...listed.filter((span) => !touches(span)), [Math.min(...joined), Math.max(...joined)]];
      return result;
    },

    async demandFresh(range: Interval): Promise<void> {
      await catchUp();
      if (!covered(range)) throw stale('The calendar may have changed since that time was last listed.');
    },

    noteWritten(name: string, etag: string | undefined): void {
      known?.members.set(name, etag);
    },

    noteDeleted(name: string): void {
      known?.members.delete(name);
    },
  };
}
