import type { RefusalCode, Result } from './refusal.ts';

/** A call whose wait ended while its approval was pending. */
export type LateCall = {
  approval: string;
  /** Goes on with the call, now that a person has decided. The result may be that another approval is pending. */
  finish(): Promise<Result>;
};

/** A repeat would not come to these results by itself: it would ask again, or try again. */
const TOLD_AS_THEY_WERE: RefusalCode[] = ['approval_outdated', 'dry_run', 'stale_read', 'tool_failed'];
const MOST_UNTOLD = 200;

/**
 * The calls that a toolbox still runs if they are granted, and the results that their callers have not heard. Both are
 * found by the call's binding. They are only in memory, so a call dies with the process that took it.
 */
export class LateCalls {
  readonly #kept = new Map<string, LateCall>();
  readonly #untold = new Map<string, Promise<Result | undefined>>();
  readonly #onKept?: (approval: string) => void;

  constructor(onKept?: (approval: string) => void) {
    this.#onKept = onKept;
  }

  get isEmpty(): boolean {
    return this.#kept.size + this.#untold.size === 0;
  }

  keep(key: string, call: LateCall): void {
    this.#kept.set(key, call);
    this.#onKept?.(call.approval);
  }

  /** Finishes the calls that wait for this approval, which is no longer pending. */
  async finish(approval: string): Promise<void> {
    for (const [key, call] of this.#kept) {
      if (call.approval !== approval) continue;
      this.#kept.delete(key);
      // If the store fails, the log still says what became of the write, and a repeat is answered from there.
      const running = call.finish().catch(() => undefined);
      this.#untold.set(key, running);
      for (const oldest of [...this.#untold.keys()].slice(0, -MOST_UNTOLD)) this.#untold.delete(oldest);
      const result = await running;
      const isRepeated = this.#untold.get(key) !== running;
      if (!isRepeated && result?.ok === false && result.approval?.state === 'pending')
        this.keep(key, { ...call, approval: result.approval.id });
    }
  }

  /**
   * A repeat takes the place of the call that it repeats, so cancelling the repeat cancels both. If that call has been
   * finished, this gives its result, once.
   */
  async takeOver(key: string): Promise<Result | undefined> {
    const running = this.#untold.get(key);
    this.#kept.delete(key);
    this.#untold.delete(key);
    const result = await running;
    return result && (result.ok || TOLD_AS_THEY_WERE.includes(result.code)) ? result : undefined;
  }
}
