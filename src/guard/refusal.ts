import type { Json, JsonObject } from '../../events/json.ts';
import type { Obstacle } from '../../machines/guard/rule.ts';
import type { RuleCode } from '../../machines/guard/rules.ts';
import type { ApprovalSummary } from '../../snapshots/approvals.ts';

/** The safety rules' codes, and those for bad input and for what a tool did. */
export type RefusalCode =
  | RuleCode
  | 'unknown_tool'
  | 'invalid_arguments'
  | 'invalid_scope'
  | 'dry_run'
  | 'tool_failed'
  | 'cancelled'
  | 'unknown_approval'
  | 'illegal_transition';

export type Refusal = {
  ok: false;
  code: RefusalCode;
  message: string;
  /** The first result of a write that is already done. */
  value?: Json;
  /** Under the on-call protocol: the approval that is pending, or that has ended without a grant. */
  approval?: ApprovalSummary;
  /** With `approval_pending`: the call is kept, and needs no repeat. */
  runsIfGranted?: true;
  /** The call has had its dry run, and the person is being asked whether its tool goes live. */
  waitsToGoLive?: true;
  /** With `rule_denied`: the name of the user's rule. */
  rule?: string;
  amended?: Amended;
};

/** A person changed these `fields` of the call, so the result is that of the call with this `scope`. */
export type Amended = { by: string; fields: string[]; scope: JsonObject; message: string };

export type Result = { ok: true; value: unknown; amended?: Amended } | Refusal;

export const refusal = (code: RefusalCode, message: string): Refusal => ({ ok: false, code, message });

export const refusalBy = ({ code, message, rule }: Obstacle<RuleCode>): Refusal => ({
  ...refusal(code, message),
  ...(rule && { rule: rule.name }),
});

export const MAY_HAVE_LANDED = 'An earlier attempt may have landed, so do not reword it or try another way.';

export const cancelled = (): Refusal => refusal('cancelled', 'This call was cancelled, and was not made.');

/** The approval that a call is waiting for, if it is. */
export const pendingIn = (result: Result): ApprovalSummary | undefined =>
  !result.ok && result.approval?.state === 'pending' ? result.approval : undefined;
