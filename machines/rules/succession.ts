import { canonical } from '../../events/json.ts';
import { memoOf } from '../../events/memo.ts';
import type { UserRule } from '../../events/rule-set.ts';
import { MachineConfig } from './machine-config.ts';

/** The parts of a rule that remember something. */
export type Part = 'limit' | 'after' | 'machine';

/** What a part remembers means the same to another rule only if this is the same. A bound or a period may differ. */
const meaningsOf = memoOf(
  ({ limit, after, machine, then }: UserRule): Record<Part, string | undefined> => ({
    limit: limit && (limit.sum ?? ''),
    after: after && canonical([after.tool, after.when ?? '', then === 'allow']),
    machine: machine && canonical(new MachineConfig(machine).config),
  }),
);

const bodyOf = memoOf((rule: UserRule) => canonical({ ...rule, name: undefined, description: undefined }));

/**
 * The earlier rule from which a new one takes over its count or state. Renaming a rule or editing it must not start it
 * afresh, so that is the same rule under any name, or else one of the same name, or else one that it replaces.
 */
export function predecessorOf(rule: UserRule, part: Part, earlier: UserRule[], now: UserRule[]): UserRule | undefined {
  const alike = earlier.filter((each) => meaningsOf(each)[part] === meaningsOf(rule)[part]);
  const named = alike.find(({ name }) => name === rule.name);
  const isSame = (each: UserRule) => bodyOf(each) === bodyOf(rule);
  const isReplaced = ({ name, tool }: UserRule) =>
    String(tool) === String(rule.tool) && !now.some((each) => each.name === name);
  return named && isSame(named) ? named : (alike.find(isSame) ?? named ?? alike.find(isReplaced));
}
