import type { WantedText } from './wanted-text.ts';

/** What to erase. One of the first three is set. `run` is a run's stream, and `now` is the time of the erasure. */
export type Selection = { before?: number; run?: string; text?: WantedText; now: number };

/** Why a run or a conversation cannot lose its content yet, and what to do about it. */
export class Obstacle extends Error {}
