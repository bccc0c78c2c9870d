import type { Interval } from '../../domains/time.ts';
import type { Collection, Members, Resource } from './collection.ts';

const MOST_FETCHED = 10;

/** The collection's members, and its change tag as it was just before they were listed. */
export type Listing = { tag?: string; members: Members };

/**
 * Gives the resources that may touch a window. Every series is among them, since servers misjudge those: Radicale loses
 * a last occurrence that follows a clock change. `listing` must be up to date.
 */
export function nearIn(collection: Collection): (window: Interval, listing: Listing) => Promise<Resource[]> {
  let kept: { members: Members; series: Resource[] } | undefined;

  /** A server may parse every event to find the series, so it is asked again only when much has changed. */
  async function seriesAmong({ tag, members }: Listing): Promise<Resource[]> {
    const same = (name: string) => !!members.get(name) && members.get(name) === kept?.members.get(name);
    const changed = [...members.keys()].filter((name) => !same(name));
    const unchanged = kept?.series.filter(({ name }) => same(name)) ?? [];
    if (kept && changed.length === 0) return unchanged;

    const few = kept && changed.length <= MOST_FETCHED;
    const fetched = few ? await Promise.all(changed.map(collection.get)).catch(() => undefined) : undefined;
    const series = fetched ? [...unchanged, ...fetched.filter(isSeries)] : await collection.series();
    // What was fetched belongs to the listed ETags only if nothing has changed in between.
    const steady = tag !== undefined && tag === (await collection.tag());
    kept = steady ? { members: new Map(members), series } : undefined;
    return series;
  }

  return async (window, listing) => {
    const [close, series] = await Promise.all([collection.around(window), seriesAmong(listing)]);
    const names = new Set(close.map(({ name }) => name));
    return [...close, ...series.filter(({ name }) => !names.has(name)).map((each) => ({ ...each, far: true }))];
  };
}

const isSeries = (resource?: Resource): resource is Resource => /^RRULE/im.test(resource?.data ?? '');
