import type { Fact } from '../../events/event.ts';
import { CLOCK_SKEW_MS } from '../../machines/guard/deadline.ts';
import { gateOf } from '../../machines/guard/gate.ts';
import type { Conversation } from '../../snapshots/conversation.ts';

/** What the clock showed, what the monotonic clock showed at that moment, and how far the log had come. */
type Reading = { at: number; monotonicMs: number; seq: number };

/** The clock of one handle on a conversation. It notices when time goes back, so that no deadline moves away. */
export class Clock {
  readonly #now?: () => number;
  #last?: Reading;

  /** Without `now`, it is the system's clock. */
  constructor(now?: () => number) {
    this.#now = now;
  }

  now(): number {
    const at = (this.#now ?? Date.now)();
    if (typeof at === 'number' && Math.abs(at) < 8e15) return at;
    throw new TypeError(`now() must give milliseconds since 1970, as Date.now does, and gave ${at}.`);
  }

  /** The fact to record if the clock has gone back while a deadline was running. */
  jumpsBefore(state: Conversation, at: number): Fact[] {
    const byMs = Math.ceil(this.#expected(state, at) - at);
    if (byMs > 0 && (state.live.size > 0 || gateOf(state).value === 'live'))
      return [{ type: 'clock.jumped', data: { backMs: byMs } }];
    this.#last = { at, monotonicMs: performance.now(), seq: state.seq };
    return [];
  }

  /** The earliest that the time can really be. */
  #expected(state: Conversation, at: number): number {
    // The newest event may come from another computer, whose clock is a little ahead.
    const byLog = state.at - at > CLOCK_SKEW_MS ? state.at : at;
    const last = this.#last;
    // A jump that is in the log already must not count twice.
    if (!last || state.clockJumpedAt > last.seq) return byLog;
    const withElapsed = this.#now ? last.at : last.at + performance.now() - last.monotonicMs;
    // The system's clock and the monotonic one drift apart a little by themselves.
    return Math.max(byLog, withElapsed - at > CLOCK_SKEW_MS ? withElapsed : last.at);
  }
}
