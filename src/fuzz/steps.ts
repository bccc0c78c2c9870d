import type { UserRule } from '../../events/rule-set.ts';
import { DAY_MS } from '../../events/time.ts';

/** The guard's settings in every trial. The bound on pending requests is low, so that trials reach it. */
export const SETTINGS = {
  approvalTtlMs: 900_000,
  writeTimeoutMs: 300_000,
  readTimeoutMs: 300_000,
  maxPending: 1,
  doneForMs: 3_600_000,
};

/** How long an `enable` step opens the gate for, unless it says otherwise. No trial lasts that long. */
export const ENABLED_FOR_MS = 30 * DAY_MS;

/** How a tool's run ends. */
export type RunEnding = 'ok' | 'failure' | 'stale' | 'lost before' | 'lost after';
/** A run that is `held` or `timed out` goes on until a later step releases it. */
export type RunFault = RunEnding | 'held' | 'timed out';
/** `reconcile` finds nothing: at once, or when a later step releases it. */
export type ReconcileFault = 'misses' | 'held';
export type StoreFault = 'intent refused' | 'intent unacknowledged' | 'outcome refused' | 'outcome unacknowledged';
/** How the tools differ after a restart: keyed ones are unkeyed and the reverse, or all have another schema. */
export type ToolChange = 'keys' | 'schemas';

/**
 * What a person does to the gate. `enable` names the tool of its write, unless it names `all` gated tools or `none`.
 * With `stay`, they will wait for the question about that tool. `go live` and `decline` answer it.
 */
export type GateAction =
  | { do: 'check'; fails?: boolean }
  | { do: 'enable'; write: number; tools?: 'all' | 'none'; forMs?: number; adds?: true }
  | { do: 'stay' | 'decline' | 'reset tool'; write: number }
  | { do: 'go live'; write: number; forMs?: number }
  | { do: 'disable' | 'reset' };

/** A user's rule that names its tools by their part in a step. With no `tool`, it is for every write. */
export type DrawnRule = Omit<UserRule, 'tool' | 'after'> & {
  tool?: 'own' | 'pattern';
  after?: { of: 'read' | 'write' | 'any call'; when?: string; within?: string };
};

/** A command for the whole store is copied to the conversation, unless it is `cut short`. Then the next restart copies it. */
export type StoreWide = 'copied' | 'cut short';

/** What a person does to users' rules. */
export type RuleAction = { storeWide?: StoreWide } & (
  | { do: 'set rules'; write: number; rules: DrawnRule[]; by?: string }
  | { do: 'reset rule'; name: string }
);

/** `write` is an index into the target's writes. `back` picks an approval or attempt before the newest. */
export type WriteAction = { write: number } & (
  | { do: 'request'; spelling?: number }
  | {
      do: 'call';
      spelling?: number;
      fault?: RunFault;
      outage?: StoreFault;
      reconcile?: ReconcileFault;
      previewFails?: boolean;
      inTurn?: boolean;
      onCall?: boolean;
      /** On call: if it is left pending, its process keeps it, as the proxy does. */
      kept?: boolean;
    }
  | { do: 'run late'; fault?: RunFault }
  | { do: 'execute'; back?: number; fault?: RunFault }
  | { do: 'malform'; flaw?: number; request?: boolean; onCall?: boolean }
  | { do: 'grant' | 'reject' | 'revoke'; back?: number }
  | { do: 'amend'; to?: 'same' | 'malformed' }
  | { do: 'resolve'; back?: number; applied?: boolean; byApproval?: boolean }
  | { do: 'read'; other?: number; fault?: RunFault }
  | { do: 'stale' | 'vouch' | 'change' }
);

/** A step that can be one half of a race. `process` is 0 or 1. */
export type Action = { process?: number } & (
  | WriteAction
  | GateAction
  | RuleAction
  | { do: 'release'; newest?: boolean; ending?: RunEnding }
  | { do: 'jump'; ms: number }
  // The log turns out to be a backup's. With `rulesOnly`, just the store's rules were in that.
  | { do: 'restore'; rulesOnly?: boolean }
);

/** Steps are plain data and have no preconditions. A field that is left out means the plainest choice. */
export type TrialStep =
  | Action
  | { do: 'race'; actions: Action[]; order: number }
  | { do: 'restart'; process?: number; change?: ToolChange; checkpoints?: boolean }
  | { do: 'finish'; write: number; onCall?: boolean };
