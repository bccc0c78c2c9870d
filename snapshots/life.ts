import type { StoredPreview } from '../events/preview.ts';
import type { DecidingRule } from '../events/rule-events.ts';
import type { ApprovalState } from '../machines/guard/approval.ts';

/** What became of the call itself. `continued` means that a later request has taken over its unsettled write. */
export type Outcome =
  | 'running'
  | 'written'
  | 'failed'
  | 'unknown'
  | 'notApplied'
  | 'continued'
  | 'rehearsed'
  | 'refused'
  | 'read'
  | 'readFailed';

export type LifeStep = {
  kind:
    | Outcome
    | 'asked'
    | 'askedAsEdited'
    | 'askedForReal'
    | 'granted'
    | 'amended'
    | 'returned'
    | 'rejected'
    | 'revoked'
    | 'revokedWhileRunning'
    | 'decidedTooLate'
    | 'expired'
    | 'withdrawn'
    | 'restored'
    | 'outdated'
    | 'retried'
    | 'lapsed';
  seq: number;
  at: number;
  by?: string;
  rule?: DecidingRule;
  /** A person's reason, or the message of an error. */
  cause?: string;
  /** The code of a refusal, or the verb of a decision that came too late. */
  code?: string;
  /** The arguments that an edit changed. */
  fields?: string[];
  /** How often the same refusal came in a row. */
  times?: number;
};

/**
 * One call of an assistant, from its request to its result. An edit goes on in the same life under a new approval, and so
 * does a rehearsed call that is then sent for real.
 */
export type Life = {
  /** The id of its first approval or, if it has none, of its write or its event. */
  id: string;
  conversation: string;
  /** The tool and the scope. Read it with `splitSubject`. */
  subject: string;
  /** The order of the tool's fields. */
  fieldOrder?: string[];
  preview?: StoredPreview;
  /** Its newest approval, and the position at which that was requested. */
  approval?: { id: string; state: ApprovalState; seq: number; dryRun?: true };
  /** With `isRetry`, an earlier attempt may have landed, so a clean failure proves nothing. */
  write?: { id: string; isRetry: boolean };
  outcome?: Outcome;
  steps: [LifeStep, ...LifeStep[]];
  /** The id of the life in which the same call was asked for next. */
  next?: string;
  /** Its request came before the first event that was read, so this is only the rest of its life. */
  beganEarlier?: true;
};

export const hasOpenApproval = ({ approval }: Life): boolean =>
  approval?.state === 'pending' || approval?.state === 'amended' || approval?.state === 'granted';

export const isOpen = (life: Life): boolean =>
  hasOpenApproval(life) || life.outcome === 'running' || life.outcome === 'unknown';

export const lastStepOf = ({ steps }: Life): LifeStep => steps.at(-1) ?? steps[0];
