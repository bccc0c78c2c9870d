import { memoOf } from '../../../events/memo.ts';
import { hasState } from '../../../events/rule-set.ts';
import { compile } from '../../../machines/rules/condition.ts';
import { Inputs } from '../../../machines/rules/inputs.ts';
import { recipientsOf } from '../../../machines/rules/recipients.ts';
import { meets, type RuleEntry, whenOf } from '../parts.ts';
import { fieldsIn } from '../syntax.ts';
import type { Goal } from './climb.ts';

/**
 * Say that a `never` forbids mail to outsiders, and an `allow` takes `known()` people. Mail to an outsider then rests
 * on a person's grant for that very address, so it is no way past. That holds only if the `never` speaks of nothing
 * but recipients, and each one that it objects to is known.
 */
export function restsOnGrants(never: RuleEntry, inputs: Inputs): boolean {
  if (!isAboutRecipients(never)) return false;
  const matchesWith = (to: string[]) =>
    meets(never, { inputs: new Inputs({ ...inputs.call, args: { to } }, inputs.isKnown) }) !== false;
  const isGranted = (address: string) => inputs.isKnown(address) && matchesWith([address]);
  const { addresses, unreadable } = recipientsOf(inputs.call.args);
  return !unreadable && !matchesWith(addresses.filter((address) => !isGranted(address)));
}

const isAboutRecipients = memoOf((never: RuleEntry): boolean => {
  const when = whenOf(never);
  return !!when && !hasState(never) && fieldsIn(when.ast).every(([root]) => root === 'recipients');
});

/** That the `never` is true of a call's unknown recipients alone. The search must not settle for known ones. */
export function strangersGoal(never: RuleEntry): Goal {
  if (!isAboutRecipients(never)) return [];
  const compiled = compile(`cel.bind(recipients, recipients.filter(a, !known(a)), ${never.when}\n)`);
  return 'problem' in compiled ? [] : [{ ast: compiled.ast, wanted: true }];
}
