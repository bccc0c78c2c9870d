import type { Ledger } from './ledger.ts';
import type { Tool } from './tool.ts';

export type GuardSettings = {
  approvalTtlMs: number;
  writeTimeoutMs: number;
  /** It bounds previews too. */
  readTimeoutMs: number;
  /** Under the on-call protocol, no request is opened while this many are pending. */
  maxPending: number;
  /** For how long after a success the same call is answered `already_done`. Without it, that is for ever. */
  doneForMs?: number;
  /** Set for real tools. A simulation's keys come from its nonce and positions alone, as its recordings have them. */
  uniqueKeys?: true;
};

/** What every call of one open guard works with. */
export type GuardParts = { ledger: Ledger; tools: ReadonlyMap<string, Tool>; settings: GuardSettings };
