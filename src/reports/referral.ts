import type { DecidingRule, Reason } from '../../events/rule-events.ts';
import type { ApprovalView } from '../../snapshots/approvals.ts';
import { type Line, soft, warning } from './lines.ts';
import { visible } from './text.ts';

export const ruleText = ({ name, by }: DecidingRule): string => `the rule ${JSON.stringify(name)} (set by ${by})`;

const WHY: Record<Exclude<Reason['why'], 'no_rule'>, string> = {
  asks: 'asks for a person',
  condition_false: 'does not apply: its condition is false',
  not_after: 'does not apply: the call that it waits for was not made lately',
  over_limit: 'does not apply: this would pass its limit',
  no_transition: 'does not apply: its machine has no transition for this',
  wider_roots: "names no folder, and the client's roots reach beyond the folders in the server's args",
  declined_before: 'cannot allow what was rejected, revoked, edited or outdated before',
  outcome_unknown: 'cannot allow a write that may have landed already',
  done_recently: 'cannot allow a write that succeeded within the last day',
  unrehearsed: "cannot allow a tool's first dry run, which a person must see",
  restored: 'comes from a backup, and allows nothing until a person sets the rules again',
};

/** Why no rule allowed a write. `named` says how to name a rule. */
export function reasonText({ why, rule, inDoubt }: Reason, named = ruleText): string {
  if (why === 'no_rule' || !rule) return 'no rule allows this tool';
  if (!inDoubt) return `${named(rule)} ${WHY[why]}`;
  return `${named(rule)} cannot be worked out for this call, and so ${why === 'asks' ? WHY.asks : 'does not allow it'}`;
}

/** For an approver: the rule that granted a request or else why none did, and each of its addresses that is new. */
export function referralLines({ rule, referral }: Pick<ApprovalView, 'rule' | 'referral'>): Line[] {
  if (rule) return [soft(visible(`granted by ${ruleText(rule)}`))];
  const { newAddresses = [], reasons = [] } = referral ?? {};
  return [
    ...reasons.map((reason) => soft(visible(`asked because ${reasonText(reason)}`))),
    ...newAddresses.map((address) =>
      warning(visible(`new address ${JSON.stringify(address)}: no write that a person granted has reached it`)),
    ),
  ];
}
