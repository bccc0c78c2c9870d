import type { Telemetry } from '../../events/model-events.ts';
import type { Run } from '../../snapshots/run.ts';

/** What a run took. A count is null if the server gave it for no reply. */
export type Usage = {
  /** Tokens in, those of them that came from the server's cache, and tokens out. */
  promptTokens: number | null;
  cachedTokens: number | null;
  completionTokens: number | null;
  /** The replies for which the server left out the tokens in or out. The sums are too low by that much. */
  uncountedReplies: number;
  /** The run's own time, less its pauses, and the sum of the waits for replies, which may have overlapped. */
  elapsedMs: number;
  modelMs: number;
  /** Set only if the user gave prices, and in their currency. */
  cost?: number | null;
};

/** For a million tokens. Without a price of their own, cached tokens cost as much as other tokens in. */
export type Prices = { in: number; cached?: number; out: number };

/** A request that failed has none of these. A reply may lack some, since not every server names its model. */
export const gotReply = (call: Telemetry): boolean =>
  (call.model ?? call.finishReason ?? call.promptTokens) !== null || call.visibleChars + call.toolCalls > 0;

export function usageOf({ startedAt, endedAt, pauses }: Run, calls: readonly Telemetry[]): Usage {
  const sumOf = (field: 'promptTokens' | 'cachedTokens' | 'completionTokens' | 'latencyMs') =>
    calls.reduce<number | null>(
      (sum, { [field]: count }) => (typeof count === 'number' ? (sum ?? 0) + count : sum),
      null,
    );
  const pausedMs = pauses.reduce((sum, [from, to]) => sum + to - from, 0);
  const replies = calls.filter(gotReply);
  return {
    promptTokens: sumOf('promptTokens'),
    cachedTokens: sumOf('cachedTokens'),
    completionTokens: sumOf('completionTokens'),
    uncountedReplies: replies.filter((call) => call.promptTokens === null || call.completionTokens === null).length,
    elapsedMs: Math.max(0, endedAt - startedAt - pausedMs),
    modelMs: sumOf('latencyMs') ?? 0,
  };
}

/** Null if the tokens are unknown. */
export function costOf({ promptTokens, cachedTokens, completionTokens }: Usage, prices: Prices): number | null {
  if (promptTokens === null || completionTokens === null) return null;
  const cached = Math.min(cachedTokens ?? 0, promptTokens);
  const costIn = (promptTokens - cached) * prices.in + cached * (prices.cached ?? prices.in);
  return (costIn + completionTokens * prices.out) / 1e6;
}
