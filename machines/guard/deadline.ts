/** How far the clocks of two computers that share a store may differ. */
export const CLOCK_SKEW_MS = 60_000;

/**
 * Whether a period that began at `since` is over at `at`. If the clock jumps back to more than a minute before `since`,
 * the period also counts as over, so that the jump cannot make it longer.
 */
export const isOver = (since: number, lengthMs: number, at: number): boolean =>
  !(at < since + lengthMs && at >= since - CLOCK_SKEW_MS);

/**
 * The end of a period after the clock has gone back by `backMs`, to `at`. If that leaves it over, no later time falls
 * within it, even if the process dies before it has recorded the lapse.
 */
export const endAfterJump = (since: number, until: number, { at, backMs }: { at: number; backMs: number }): number =>
  isOver(since, until - backMs - since, at) ? since - CLOCK_SKEW_MS : until - backMs;
