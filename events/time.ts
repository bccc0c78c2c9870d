import { memo } from './memo.ts';

export const MINUTE_MS = 60_000;
export const DAY_MS = 86_400_000;

// Both are slow in V8, and an episode names the same few instants again and again.

/** As `2027-03-09T22:00:00.000Z`. */
export const utc = memo((ms: number) => new Date(ms).toISOString());

/** For an instant that is known to be well formed. */
export const msOf = memo((instant: string) => Date.parse(instant));
