import { EMPTY, type Head } from './chain.ts';
import type { Event } from './event.ts';
import { forEachEvent } from './reader.ts';
import { recordingOf } from './recording.ts';
import { rowOf, type ScenarioReference } from './row.ts';
import type { Row, Store } from './stores/store.ts';

/** One reader's and writer's place in one stream. */
export class Log {
  readonly store: Store;
  readonly stream: string;
  head: Head = EMPTY;
  readonly #planned?: ScenarioReference;

  /** `planned` is for writing an episode of a run: its first event is stored with this in place of its scenario. */
  constructor(store: Store, stream: string, planned?: ScenarioReference) {
    this.store = store;
    this.stream = stream;
    this.#planned = planned;
  }

  /**
   * Hands over every event after the head and up to position `last`, checked. The head passes an event only once
   * `apply` has taken it, which it may do with a promise.
   */
  pull(apply: (event: Event) => unknown, last = Number.POSITIVE_INFINITY): Promise<void> {
    const rest = recordingOf(this.store, [{ stream: this.stream, version: last }], this.head.seq);
    const take = (event: Event, head: Head) => {
      const advance = () => {
        this.head = head;
      };
      const taken = apply(event);
      return taken instanceof Promise ? taken.then(advance) : advance();
    };
    return forEachEvent(rest, take, this.head);
  }

  /** Appends events that follow the head. Answers false, with nothing stored, if someone else appended first. */
  async append(events: readonly Event[], sync = false): Promise<boolean> {
    const rows: Row[] = [];
    for (const event of events) rows.push(rowOf(this.stream, rows.at(-1) ?? this.head, event, this.#planned));
    const last = rows.at(-1);
    if (!last) return true;
    if (!(await this.store.append(rows, sync))) return false;
    this.head = { seq: last.seq, hash: last.hash };
    return true;
  }
}

/** A stream's events, up to position `last`. */
export async function readEvents(store: Store, stream: string, last?: number): Promise<Event[]> {
  const events: Event[] = [];
  await new Log(store, stream).pull((event) => events.push(event), last);
  return events;
}
