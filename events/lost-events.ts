import type { Head } from './chain.ts';
import type { StoreError } from './errors.ts';
import type { Row, Store } from './stores/store.ts';
import { lostError } from './stores/store-rules.ts';
import { conversationStream } from './streams.ts';

const CONVERSATIONS = conversationStream('');
const MAX_REMEMBERED = 10_000;

/**
 * Notices that a store has lost events which this process has seen, as when a backup is restored. A grant that was used
 * or revoked would hold again there. So the store then stays refused, for all of its streams.
 */
export class LostEvents {
  static readonly #byStore = new WeakMap<Store, LostEvents>();
  /** The newest event seen of each recent conversation. It outlives a handle, which may be opened for one call. */
  readonly #heads = new Map<string, Head>();
  #error?: StoreError;

  static of(store: Store): LostEvents {
    const known = LostEvents.#byStore.get(store) ?? new LostEvents();
    LostEvents.#byStore.set(store, known);
    return known;
  }

  newestSeen(stream: string): Head | undefined {
    return this.#heads.get(stream);
  }

  see(stream: string, head: Head): void {
    if (!stream.startsWith(CONVERSATIONS) || head.seq <= (this.#heads.get(stream)?.seq ?? 0)) return;
    this.#heads.set(stream, head);
    if (this.#heads.size > MAX_REMEMBERED) this.#heads.delete(this.#heads.keys().next().value ?? '');
  }

  /** `stored` is the row that the store now has at the position of `seen`. */
  compare(stream: string, seen: Head, stored: Row | undefined): void {
    if (stored?.hash !== seen.hash)
      this.#error ??= lostError(`was restored or replaced (it no longer has event ${seen.seq} of ${stream})`);
    this.throwIfAny();
  }

  throwIfAny(): void {
    if (this.#error) throw this.#error;
  }
}
