import type { ParsedCall } from './arguments.ts';
import type { Result } from './refusal.ts';
import type { Tool } from './tool.ts';

export type WantedWrite = {
  tool: Tool;
  parsed: ParsedCall;
  /**
   * The position in the log up to which the caller has seen results. By default, it is the position at which the guard
   * first looks at the call.
   */
  seen?: number;
  /** Use the on-call protocol: if the write lacks only an approval, open a request for one. */
  onCall?: true;
  /** The id of the approval that the call has waited for. */
  awaited?: string;
  /** The result of the same call, which ran after its wait. It is given in place of `already_done`. */
  untold?: Result;
  /** If it has aborted by the time of the decision, nothing is recorded and nothing starts. */
  signal?: AbortSignal;
};
