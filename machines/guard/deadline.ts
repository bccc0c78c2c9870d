const CLOCK_SKEW_MS = 60_000;

/**
 * Whether a period that began at `since` is over at `at`. If the clock has jumped back to more than a minute before
 * its start, it is over too, so that a jump cannot make it longer.
 */
export const isOver = (since: number, lengthMs: number, at: number): boolean =>
  !(at < since + lengthMs && at >= since - CLOCK_SKEW_MS);
