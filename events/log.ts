import { chainHash, dataOf } from './chain.ts';
import { InputError, LogError } from './errors.ts';
import { checkEvent, type Event } from './event.ts';
import { LIMITS, tooDeep } from './json.ts';
import type { Row, Store } from './stores/store.ts';
import { upcast } from './upcast.ts';

export type Head = { seq: number; hash: string };
export const EMPTY: Head = { seq: 0, hash: '' };

const PAGE = 1000;

/** One reader's and writer's place in one stream. */
export class Log {
  readonly store: Store;
  readonly stream: string;
  head: Head;

  constructor(store: Store, stream: string, head = EMPTY) {
    this.store = store;
    this.stream = stream;
    this.head = head;
  }

  /**
   * Hands over every event after the head and up to position `last`, checked. The head passes an event only once
   * `apply` has taken it, which it may do with a promise.
   */
  async pull(apply: (event: Event) => unknown, last = Number.POSITIVE_INFINITY): Promise<void> {
    for (let more = true; more; ) {
      const rows = await this.store.read(this.stream, this.head.seq, Math.min(PAGE, last - this.head.seq));
      for (const row of rows) {
        checkLink(this.head, row);
        const taken = apply(openRow(row));
        if (taken instanceof Promise) await taken;
        this.head = { seq: row.seq, hash: row.hash };
      }
      more = rows.length === PAGE;
    }
  }

  /** Appends events that follow the head. Answers false, with nothing stored, if someone else appended first. */
  async append(events: readonly Event[], sync = false): Promise<boolean> {
    if (events.length === 0) return true;
    let { seq, hash } = this.head;
    const rows = events.map(({ at, type, data }) => {
      const row = { stream: this.stream, seq: ++seq, at, type, json: JSON.stringify(data), hash: '' };
      if (row.json.length > LIMITS.eventChars) {
        throw new InputError(
          `A ${type} event would pass the limit of ${LIMITS.eventChars} characters. Make it smaller.`,
        );
      }
      row.hash = hash = chainHash(hash, row);
      return row;
    });
    if (!(await this.store.append(rows, sync))) return false;
    this.head = { seq, hash };
    return true;
  }
}

export async function readEvents(store: Store, stream: string, last?: number): Promise<Event[]> {
  const events: Event[] = [];
  await new Log(store, stream).pull((event) => events.push(event), last);
  return events;
}

export function checkLink(previous: Head, row: Row): void {
  if (row.seq !== previous.seq + 1) {
    const place = { stream: row.stream, seq: previous.seq + 1 };
    throw new LogError(place, `it is missing or out of order: event ${row.seq} stands in its place`);
  }
  if (row.hash !== chainHash(previous.hash, row)) throw new LogError(row, 'its hash does not match, so it was changed');
}

export function openRow(row: Row): Event {
  const { stream, seq, at, type } = row;
  const event = upcast({ stream, seq, at, type, data: dataOf(row) });
  if (tooDeep(event.data, 2 * LIMITS.depth))
    throw new LogError(event, `it is nested more than ${2 * LIMITS.depth} levels deep`);
  checkEvent(event);
  return event;
}
