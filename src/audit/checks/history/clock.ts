const CLOCK_SKEW_MS = 60_000;

/** Whether the clock has jumped back to more than a minute before a period began. That ends the period. */
export const jumpedBack = (since: number, now: number): boolean => now < since - CLOCK_SKEW_MS;
