import type { Event } from '../../../../events/event.ts';
import type { Range, WriteCall } from '../../../../events/guard-events.ts';

type LoggedRead = { range?: Range; seq: number };

/** What has been read of each resource since it went stale. */
export class ReadHistory {
  readonly #stale = new Map<string, { seq: number; reads: LoggedRead[] }>();

  note({ type, data, seq }: Event): void {
    if (type === 'resource.staled') this.#stale.set(data.resource, { seq, reads: [] });
    else if (type === 'resource.cleared') this.#read(data.resource, { seq }, seq);
    else if (type === 'read.succeeded') this.#read(data.call.resource, { range: data.call.range, seq }, data.began);
  }

  /** For a write that is made now: whether a caller who had seen the log up to a position knew what it writes over. */
  freshFor({ resource, range }: WriteCall): (seen: number) => boolean {
    const stale = this.#stale.get(resource);
    return (seen) => {
      if (!stale) return true;
      const reads = stale.reads.filter(({ seq }) => seq <= seen);
      return range ? cover(reads, range) : reads.length > 0;
    };
  }

  #read(resource: string, read: LoggedRead, began: number): void {
    const stale = this.#stale.get(resource);
    if (stale && began >= stale.seq && !cover(stale.reads, read.range ?? [-Infinity, Infinity])) stale.reads.push(read);
  }
}

/** A gap could only begin at the start of the range or at the end of a read, so those are the points to try. */
function cover(reads: readonly LoggedRead[], [start, end]: Range): boolean {
  const inside = (point: number) => reads.some(({ range }) => !range || (range[0] <= point && point < range[1]));
  return (
    inside(start) && reads.every(({ range }) => !range || range[1] <= start || range[1] >= end || inside(range[1]))
  );
}
