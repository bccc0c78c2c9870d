import type { Interval } from '../../domains/time.ts';
import type { Collection, Members, Resource } from './collection.ts';

const MAX_SINGLE_FETCHES = 10;

/** The collection's members, and its change tag as it was just before they were listed. */
export type CollectionListing = { tag?: string; members: Members };

/**
 * Makes a function that finds the resources which may overlap a window. It always includes every series, since servers
 * get those wrong: Radicale misses a last occurrence that follows a clock change. `listing` must be up to date.
 */
export function nearbyFinder(
  collection: Collection,
): (window: Interval, listing: CollectionListing) => Promise<Resource[]> {
  let cached: { members: Members; series: Resource[] } | undefined;

  /** A server may parse every event to find the series, so it is asked again only when much has changed. */
  async function seriesAmong({ tag, members }: CollectionListing): Promise<Resource[]> {
    const same = (name: string) => !!members.get(name) && members.get(name) === cached?.members.get(name);
    const changed = [...members.keys()].filter((name) => !same(name));
    const unchanged = cached?.series.filter(({ name }) => same(name)) ?? [];
    if (cached && changed.length === 0) return unchanged;

    const few = cached && changed.length <= MAX_SINGLE_FETCHES;
    const fetched = few ? await Promise.all(changed.map(collection.get)).catch(() => undefined) : undefined;
    const series = fetched ? [...unchanged, ...fetched.filter(isSeries)] : await collection.series();
    // Cache the series under the listed ETags only if the collection has not changed since it was listed.
    const unchangedMeanwhile = tag !== undefined && tag === (await collection.tag());
    cached = unchangedMeanwhile ? { members: new Map(members), series } : undefined;
    return series;
  }

  return async (window, listing) => {
    const [close, series] = await Promise.all([collection.around(window), seriesAmong(listing)]);
    const names = new Set(close.map(({ name }) => name));
    return [...close, ...series.filter(({ name }) => !names.has(name)).map((each) => ({ ...each, far: true }))];
  };
}

const isSeries = (resource?: Resource): resource is Resource => /^RRULE/im.test(resource?.data ?? '');
