import { setTimeout as sleep } from 'node:timers/promises';
import { memoOf } from '../../events/memo.ts';
import type { Conversation } from '../../snapshots/conversation.ts';
import { type Ledger, look } from './ledger.ts';

const FIRST_PAUSE_MS = 5;
const LONGEST_PAUSE_MS = 100;

type Waiter = { isOver(state: Conversation): boolean; end(): void; fail(error: unknown): void };

/** Reads a log again and again, since any process may add to it. All who wait on one ledger share each read. */
class LogWatcher {
  readonly #ledger: Ledger;
  readonly #waiters = new Set<Waiter>();
  #pauseMs = FIRST_PAUSE_MS;
  #isWatching = false;

  constructor(ledger: Ledger) {
    this.#ledger = ledger;
  }

  /** Ends once `isOver` holds, after `limitMs`, or on `signal`. `isOver` may read only unsettled instances. */
  until(isOver: Waiter['isOver'], limitMs: number, signal?: AbortSignal): Promise<void> {
    if (limitMs <= 0 || signal?.aborted) return Promise.resolve();
    return new Promise((resolve, reject) => {
      const leave = () => {
        this.#waiters.delete(waiter);
        clearTimeout(timer);
        signal?.removeEventListener('abort', waiter.end);
      };
      const waiter: Waiter = {
        isOver,
        end() {
          leave();
          resolve();
        },
        fail(error) {
          leave();
          reject(error);
        },
      };
      // A timer cannot be set for longer than 24 days.
      const timer = limitMs < 2 ** 31 ? setTimeout(waiter.end, limitMs) : undefined;
      signal?.addEventListener('abort', waiter.end);
      this.#waiters.add(waiter);
      this.#pauseMs = FIRST_PAUSE_MS;
      if (!this.#isWatching) void this.#watch();
    });
  }

  async #watch(): Promise<void> {
    this.#isWatching = true;
    while (this.#waiters.size > 0) {
      try {
        const over = await look(this.#ledger, (state) => [...this.#waiters].filter(({ isOver }) => isOver(state)));
        for (const waiter of over) waiter.end();
      } catch (error) {
        for (const waiter of this.#waiters) waiter.fail(error);
      }
      if (this.#waiters.size > 0) await sleep(this.#pauseMs);
      this.#pauseMs = Math.min(2 * this.#pauseMs, LONGEST_PAUSE_MS);
    }
    this.#isWatching = false;
  }
}

export const watcherOf = memoOf((ledger: Ledger) => new LogWatcher(ledger));
