import { EMPTY, type Head } from './chain.ts';
import type { Event } from './event.ts';
import { LostEvents } from './lost-events.ts';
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
  readonly #lost: LostEvents;

  /** `planned` is for writing an episode of a run: its first event is stored with this in place of its scenario. */
  constructor(store: Store, stream: string, planned?: ScenarioReference) {
    this.store = store;
    this.stream = stream;
    this.#planned = planned;
    this.#lost = LostEvents.of(store);
  }

  /**
   * Hands over every event after the head and up to position `last`, checked. The head passes an event only once
   * `apply` has taken it, which it may do with a promise. Throws `StoreError` if the store has lost what was seen.
   */
  async pull(apply: (event: Event) => unknown, last = Number.POSITIVE_INFINITY): Promise<void> {
    const { store, stream, head: from } = this;
    this.#lost.throwIfAny();
    const seen = this.#lost.newestSeen(stream);
    if (seen && seen.seq > from.seq) await this.#compare(seen, (await store.read(stream, seen.seq - 1, 1))[0]);
    if (from.seq > 0) {
      // The head is read again with the event after it, so that one read both checks it and finds that nothing is new.
      const [stored, next] = await store.read(stream, from.seq - 1, 2);
      if (stored?.hash !== from.hash) await this.#compare(from, stored);
      this.#lost.throwIfAny();
      if (!next) return this.#lost.see(stream, from);
    }
    const rest = recordingOf(store, [{ stream, version: last }], from.seq);
    const take = (event: Event, head: Head) => {
      const advance = () => {
        this.head = head;
      };
      const taken = apply(event);
      return taken instanceof Promise ? taken.then(advance) : advance();
    };
    await forEachEvent(rest, take, from);
    this.#lost.see(stream, this.head);
  }

  async #compare(seen: Head, stored: Row | undefined): Promise<void> {
    // If an erasure is why they differ, the store says so as it lists the stream.
    if (stored?.hash !== seen.hash) await this.store.streams(this.stream);
    this.#lost.compare(this.stream, seen, stored);
  }

  /** Appends events that follow the head. Answers false, with nothing stored, if someone else appended first. */
  async append(events: readonly Event[], sync = false): Promise<boolean> {
    const rows: Row[] = [];
    for (const event of events) rows.push(rowOf(this.stream, rows.at(-1) ?? this.head, event, this.#planned));
    const last = rows.at(-1);
    if (!last) return true;
    if (!(await this.store.append(rows, sync))) return false;
    this.head = { seq: last.seq, hash: last.hash };
    this.#lost.see(this.stream, this.head);
    return true;
  }
}

/** A stream's events, up to position `last`. */
export async function readEvents(store: Store, stream: string, last?: number): Promise<Event[]> {
  const events: Event[] = [];
  await new Log(store, stream).pull((event) => events.push(event), last);
  return events;
}
