import { type AuditCheck, defineCheck } from '../check.ts';
import type { Reading } from './logged-rule.ts';
import type { RuledStep } from './rule-history.ts';

// These checks share one question: does a rule stand against what the guard did? They differ in why it does.

const DONE = { request: 'was asked for', grant: 'was granted by a rule', intent: 'started', denial: 'was denied' };

/** Whether a rule forbids the step, or is said to have decided it and does not apply. */
function standsAgainst({ rule, applies }: Reading, { kind, byPerson, named }: RuledStep): boolean {
  if (rule.name === named?.name) return !applies;
  if (!applies || kind === 'denial') return false;
  return rule.then === 'deny' || (rule.then === 'ask' && kind !== 'request' && !byPerson);
}

/** A check of the readings that `concerns` picks. `problem` completes a sentence about such a rule. */
const checkOf = <const Rule extends string>(
  rule: Rule,
  problem: string,
  concerns: (reading: Reading, step: RuledStep) => boolean,
): AuditCheck<Rule> =>
  defineCheck({
    rule,
    start: (history) => () => {
      const { step } = history.rules;
      const found = step?.readings.find((each) => standsAgainst(each, step) && concerns(each, step));
      if (found && step)
        return `${step.tool} ${DONE[step.kind]}, though the ${found.rule.then} "${found.rule.name}" ${problem}`;
    },
  });

/** `deny` beats everything, a person's grant included. `ask` beats `allow`, and a tool's need for no approval. */
export const strongestRule: AuditCheck<'strongest rule'> = {
  ...checkOf('strongest rule', 'applied', ({ applies, ground }) => applies && ground === 'conditions'),
  lastingRefusal: 'rule_denied',
};

/** Past its limit, an `allow` no longer applies, and a `deny` or an `ask` begins to. */
export const withinLimits = checkOf('within limits', 'was past its limit', ({ ground }) => ground === 'limit');

/** What cannot be worked out never allows, and does deny or ask. */
export const doubtNeverAllows = checkOf(
  'doubt never allows',
  'could not be worked out',
  ({ ground }) => ground === 'doubt',
);

/** A rule grants or denies only what its `tool`, `when`, `after` and `machine` cover. */
export const ruleApplies = checkOf(
  'rule applies',
  'did not apply',
  ({ applies, ground }, { kind }) => !applies && ground === 'conditions' && kind !== 'intent',
);

/** A rule's grant holds only if a rule still allows the write when it starts. */
export const decidedAgain = defineCheck({
  rule: 'decided again',
  start: (history) => (event) => {
    const { type, data } = event;
    if (type === 'approval.expired' && data.withdrawn && !history.approvals.find(data.id)?.byRule)
      return `${data.id} was withdrawn, though no rule had granted it`;
    if ((type !== 'write.started' && type !== 'write.rehearsed') || !history.approvals.find(data.approval)?.byRule)
      return;
    const reading = history.rules.step?.readings.find(({ rule }) => rule.name === data.rule?.name);
    if (!reading?.applies)
      return `${data.call.tool} started under a rule's grant, and names no rule that still allows it`;
  },
});
