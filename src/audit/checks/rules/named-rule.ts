import type { DecidingRule } from '../../../../events/rule-events.ts';
import type { UserRule } from '../../../../events/rule-set.ts';
import { defineCheck } from '../check.ts';
import type { RuleHistory } from './rule-history.ts';

/** Each decision of a rule names a rule that is in force and can make it, and the person who set that rule. */
export const namedRule = defineCheck({
  rule: 'named rule',
  start:
    ({ rules }) =>
    ({ type, data }) => {
      switch (type) {
        case 'approval.granted':
        case 'write.started':
        case 'write.rehearsed':
          return data.rule && misnamed(data.rule, rules, 'allow');
        case 'write.refused':
        case 'input.refused':
          if (data.rule) return misnamed(data.rule, rules, 'deny');
          return data.code === 'rule_denied' ? 'a call was denied, and the record names no rule' : undefined;
        case 'approval.requested':
          return data.referral?.reasons
            .map(({ rule, why }) => rule && misnamed(rule, rules, why === 'asks' ? 'ask' : 'allow'))
            .find(Boolean);
      }
    },
});

function misnamed({ name, by }: DecidingRule, { inForce, setBy }: RuleHistory, then: UserRule['then']) {
  if (!inForce.some(({ rule }) => rule.name === name && rule.then === then))
    return `a decision names "${name}", and no ${then} of that name was in force`;
  if (by !== setBy) return `a decision says that ${by} set "${name}", and it was ${setBy}`;
}
