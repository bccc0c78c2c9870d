import { pendingIn, type RefusalCode, type Result } from './refusal.ts';

/** A call whose wait ended while its approval was pending. */
export type LateCall = {
  approval: string;
  /** Goes on with the call, now that a person has decided. The result may be that another approval is pending. */
  finish(approval: string): Promise<Result | undefined>;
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

  waitsFor(approval: string): boolean {
    return this.#waitingFor(approval).length > 0;
  }

  /** Finishes the calls that wait for this approval, which is no longer pending. It gives the first one's result. */
  async finish(approval: string): Promise<Result | undefined> {
    // If the store fails, the log still says what became of the write, and a repeat is answered from there.
    const finishing = this.#waitingFor(approval).map(([key, call]) =>
      this.#keepResult(
        key,
        call,
        call.finish(approval).catch(() => undefined),
      ),
    );
    return (await Promise.all(finishing))[0];
  }

  /** Takes the result that `finish` gave at another time. */
  noteResult(approval: string, result: Result): void {
    for (const [key, call] of this.#waitingFor(approval)) {
      this.#kept.delete(key);
      this.#untold.set(key, Promise.resolve(result));
      this.#keepIfPending(key, call, result);
    }
  }

  #waitingFor(approval: string): [string, LateCall][] {
    return [...this.#kept].filter(([, call]) => call.approval === approval);
  }

  async #keepResult(key: string, call: LateCall, running: Promise<Result | undefined>): Promise<Result | undefined> {
    this.#kept.delete(key);
    this.#untold.set(key, running);
    for (const oldest of [...this.#untold.keys()].slice(0, -MOST_UNTOLD)) this.#untold.delete(oldest);
    const result = await running;
    const isRepeated = this.#untold.get(key) !== running;
    if (result && !isRepeated) this.#keepIfPending(key, call, result);
    return result;
  }

  #keepIfPending(key: string, call: LateCall, result: Result): void {
    const pending = pendingIn(result);
    if (pending) this.keep(key, { ...call, approval: pending.id });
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
