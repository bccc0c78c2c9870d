import { canonical } from '../../../../events/json.ts';
import type { UserRule } from '../../../../events/rule-set.ts';
import { MachineConfig } from '../../../../machines/rules/machine-config.ts';
import { LoggedRule } from './logged-rule.ts';

/** A count or a state passes only between rules for which one of these gives the same text. */
const counted = ({ limit }: UserRule) => limit && (limit.sum ?? 'writes');
const awaited = ({ after, then }: UserRule) => after && canonical([after.tool, after.when ?? '', then === 'allow']);
const followed = ({ machine }: UserRule) => machine && canonical(new MachineConfig(machine).config);

const bodyOf = ({ name: _, description: __, ...body }: UserRule) => canonical(body);

/**
 * The rules in force after `rules` are set. Each takes over from the same rule under any name, or else from the rule of
 * its name, or else from a removed rule of its tool. Positions of activity hold only within the `sameStore`.
 */
export function takeOver(earlier: LoggedRule[], rules: UserRule[], since: number, sameStore: boolean): LoggedRule[] {
  return rules.map((rule) => {
    const logged = new LoggedRule(rule, since);
    const [limit, after, machine] = [counted, awaited, followed].map((meaningOf) => {
      const meaning = meaningOf(rule);
      if (meaning === undefined) return undefined;
      const alike = earlier.filter((each) => meaningOf(each.rule) === meaning);
      const same = alike.filter((each) => bodyOf(each.rule) === bodyOf(rule));
      const isNamesake = (each: LoggedRule) => each.rule.name === rule.name;
      const isReplaced = ({ rule: old }: LoggedRule) =>
        String(old.tool) === String(rule.tool) && !rules.some((each) => each.name === old.name && meaningOf(each));
      return same.find(isNamesake) ?? same[0] ?? alike.find(isNamesake) ?? alike.find(isReplaced);
    });
    if (limit) logged.tally = limit.tally.copy();
    if (after) logged.after = { ...after.after, ...(!sameStore && { since }) };
    if (machine) logged.machine = { ...machine.machine, ...(!sameStore && { since }) };
    return logged;
  });
}
