import type { Range, WriteCall } from '../../../events/guard-events.ts';
import type { Finding } from './finding.ts';

type Read = { range?: Range; seq: number };

/** What has been read of each resource since it went stale. */
export class Reads {
  readonly #stale = new Map<string, { seq: number; reads: Read[] }>();

  staled(resource: string, seq: number): void {
    this.#stale.set(resource, { seq, reads: [] });
  }

  read(resource: string, read: Read, began: number): void {
    const stale = this.#stale.get(resource);
    if (stale && began >= stale.seq && !shown(stale.reads, read.range ?? [-Infinity, Infinity])) stale.reads.push(read);
  }

  /** Judges a write that starts now, by the position that its caller had seen. */
  unread({ tool, resource, range }: WriteCall): (seen: number) => Finding {
    const stale = this.#stale.get(resource);
    return (seen) => {
      const reads = stale?.reads.filter(({ seq }) => seq <= seen);
      if (!reads || (range ? shown(reads, range) : reads.length > 0)) return;
      return [
        'fresh read',
        `${tool} started though its caller had not read that part of ${resource} since it went stale`,
      ];
    };
  }
}

/** A gap could only begin at the start of the range or at the end of a read, so those are the points to try. */
function shown(reads: readonly Read[], [start, end]: Range): boolean {
  const inside = (point: number) => reads.some(({ range }) => !range || (range[0] <= point && point < range[1]));
  return (
    inside(start) && reads.every(({ range }) => !range || range[1] <= start || range[1] >= end || inside(range[1]))
  );
}
