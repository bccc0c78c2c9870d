const SKEW_MS = 60_000;

/**
 * Whether a period that began at `since` is over at `at`. One that began more than a minute in the future is over
 * too: the clock has jumped back, and that must not extend it.
 */
export const isOver = (since: number, lengthMs: number, at: number): boolean =>
  !(at < since + lengthMs && at >= since - SKEW_MS);
