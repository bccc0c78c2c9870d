import { setImmediate as idle } from 'node:timers/promises';
import { oneAtATime } from '../../events/one-at-a-time.ts';
import type { Store } from '../../events/stores/store.ts';
import { RunLog } from '../harness/run-log.ts';

const KEPT_EVENTS = 60_000;

/** Runs that are folded once and then kept up to date. Past a limit, the least recently used are dropped. */
export class RunCache {
  readonly #store: Store;
  readonly #kept = new Map<string, RunLog>();
  readonly #inTurn = oneAtATime();

  constructor(store: Store) {
    // SQLite answers at once, so without a pause between pages a long fold would hold up every other request.
    this.#store = { ...store, read: (...page) => idle().then(() => store.read(...page)) };
  }

  /** One at a time, since two readers of one log would each apply its new events. */
  of(run: string): Promise<RunLog> {
    return this.#inTurn(() => this.#fold(run));
  }

  async #fold(run: string): Promise<RunLog> {
    const opened = this.#kept.get(run) ?? (await RunLog.open(this.#store, run));
    this.#kept.delete(run);
    await opened.pull();
    let events = [...this.#kept.values()].reduce((sum, { log }) => sum + log.head.seq, 0);
    for (const [oldest, { log }] of this.#kept) {
      if (events <= KEPT_EVENTS) break;
      events -= log.head.seq;
      this.#kept.delete(oldest);
    }
    this.#kept.set(run, opened);
    return opened;
  }
}
