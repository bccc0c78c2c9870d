import { setImmediate as otherWork } from 'node:timers/promises';
import { LogError } from '../../../events/errors.ts';
import type { Event } from '../../../events/event.ts';
import { Log } from '../../../events/log.ts';
import type { Store } from '../../../events/stores/store.ts';
import { conversationStream } from '../../../events/streams.ts';
import { Lives } from '../../../snapshots/lives.ts';
import type { SoughtCalls } from './sought-calls.ts';

const EVENTS_AT_ONCE = 200;

/**
 * Some of the lives of one conversation, and the reader's place in its log. It reads up to any damage. It pauses often,
 * so that the server goes on answering.
 */
export class History {
  readonly lives: Lives;
  /** Why the log could not be read further. */
  damage?: string;
  readonly #log: Log;

  constructor(store: Store, conversation: string) {
    this.lives = new Lives(conversation);
    this.#log = new Log(store, conversationStream(conversation));
  }

  get seq(): number {
    return this.#log.head.seq;
  }

  /** Passes over the events up to position `seq`. */
  async skipTo(seq: number): Promise<void> {
    const [row] = seq > this.seq ? await this.#log.store.read(this.#log.stream, seq - 1, 1) : [];
    if (row) this.#log.head = { seq: row.seq, hash: row.hash };
  }

  /** Takes in every event up to position `last`, or up to the end. */
  readTo(last?: number): Promise<void> {
    return this.#pull(last, () => true);
  }

  /** Takes in only the events of some calls, which is many times as fast. It stops early once `isEnough` holds. */
  async readAbout(calls: SoughtCalls, last: number, isEnough = () => false): Promise<void> {
    const { store, stream } = this.#log;
    this.damage = undefined;
    while (this.seq < last && !isEnough() && !this.damage) {
      const rows = await store.read(stream, this.seq, Math.min(EVENTS_AT_ONCE, last - this.seq));
      const end = rows.at(-1);
      if (!end) return;
      if (rows.some(({ json }) => calls.mayBeIn(json))) await this.#pull(end.seq, (event) => calls.claim(event));
      else this.#log.head = { seq: end.seq, hash: end.hash };
      await otherWork();
    }
  }

  async #pull(last: number | undefined, isWanted: (event: Event) => boolean): Promise<void> {
    this.damage = undefined;
    try {
      await this.#log.pull((event) => {
        if (isWanted(event)) this.lives.apply(event);
        return event.seq % EVENTS_AT_ONCE === 0 ? otherWork() : undefined;
      }, last);
    } catch (error) {
      if (!(error instanceof LogError)) throw error;
      this.damage = error.message;
    }
  }
}
