import type { Interval } from '../../assistant/time.ts';
import type { Collection, Members, Resource } from './collection.ts';

const MOST_FETCHED = 10;

/**
 * Gives the resources that may touch a window. Every series is among them, since servers misjudge those: Radicale loses
 * a last occurrence that follows a clock change. `members` must have been listed just before.
 */
export function nearIn(collection: Collection): (window: Interval, members: Members) => Promise<Resource[]> {
  let kept: { members: Members; series: Resource[] } | undefined;

  /** A server may parse every event to find the series, so it is asked again only when much has changed. */
  async function seriesAmong(members: Members): Promise<Resource[]> {
    const same = (name: string) => members.has(name) && members.get(name) === kept?.members.get(name);
    const changed = [...members.keys()].filter((name) => !same(name));
    if (!kept || changed.length > MOST_FETCHED || ![...members.values()].every(Boolean)) return collection.series();
    const series = kept.series.filter(({ name }) => same(name));
    for (const resource of await Promise.all(changed.map(collection.get)))
      if (resource && /^RRULE/im.test(resource.data)) series.push(resource);
    return series;
  }

  return async (window, members) => {
    const [close, series] = await Promise.all([collection.around(window), seriesAmong(members)]);
    kept = { members: new Map(members), series };
    const names = new Set(close.map(({ name }) => name));
    return [...close, ...series.filter(({ name }) => !names.has(name)).map((each) => ({ ...each, far: true }))];
  };
}
