import type { StateValue } from 'xstate';
import { copyOf, sameJson } from '../events/json.ts';
import type { Never, UserRule } from '../events/rule-set.ts';
import { utc } from '../events/time.ts';
import { instanceOf, type Known } from '../machines/guard/known.ts';
import { areRulesSuspended } from '../machines/guard/restore.ts';
import { afterMachine } from '../machines/rules/after.ts';
import { customMachine } from '../machines/rules/custom.ts';
import { numberOfUnits } from '../machines/rules/decimal.ts';
import { limitMachine } from '../machines/rules/limit.ts';
import { periodMs } from '../machines/rules/rule-index.ts';
import { rulebookOf, rulebookSnapshotOf } from '../machines/rules/rulebook.ts';
import { sharesAfter } from '../machines/rules/shares.ts';
import { type Part, predecessorOf } from '../machines/rules/succession.ts';
import { firstStateOf } from '../machines/rules/user-machine.ts';

/** What one rule remembers. */
export type RuleState = {
  name: string;
  /** How much of its limit is used. */
  used?: number;
  /** When its `after` was last met, if that still counts. */
  triggeredAt?: string;
  /** The states that its machine may be in: one, unless a guard was in doubt. With none, it needs a reset. */
  machine?: StateValue[];
};

export type RulesInForce = { rules: UserRule[]; never: Never[]; by: string; setAt: string };
export type RulesView = RulesInForce & { states: RuleState[]; suspended?: true };

/** The rules in force, or undefined if none were ever set. */
export function rulesViewOf(known: Known, at: number): RulesView | undefined {
  if (rulebookSnapshotOf(known).value === 'none') return undefined;
  const { rules, never = [], by, setAt } = rulebookOf(known);
  const states = rules.map((rule) => ruleStateOf(known, rule, at));
  return copyOf({
    rules,
    never,
    by,
    setAt: utc(setAt),
    states,
    ...(areRulesSuspended(known) && { suspended: true as const }),
  });
}

export function ruleStateOf(known: Known, { name, limit, after, machine }: UserRule, at: number): RuleState {
  const state: RuleState = { name };
  if (limit) {
    const { total } = sharesAfter(instanceOf(known, limitMachine, name).context, at - periodMs(limit.per));
    state.used = numberOfUnits(BigInt(total));
  }
  const { triggeredAt } = instanceOf(known, afterMachine, name).context;
  if (triggeredAt !== undefined && (!after?.within || at < triggeredAt + periodMs(after.within)))
    state.triggeredAt = utc(triggeredAt);
  if (machine) state.machine = instanceOf(known, customMachine, name).context.states;
  return state;
}

/** The names of the rules in force whose count or state would be lost if these rules took their place. */
export function forgottenBy(known: Known, next: UserRule[], at: number): string[] {
  const { rules } = rulebookOf(known);
  const heirless = (part: Part) => {
    const now = next.filter((rule) => rule[part]);
    const kept = new Set(now.map((rule) => predecessorOf(rule, part, rules, now)));
    return (rule: UserRule) => !kept.has(rule);
  };
  const [losesLimit, losesAfter, losesMachine] = [heirless('limit'), heirless('after'), heirless('machine')];
  const losing = rules.filter((rule) => {
    const { used, triggeredAt, machine } = ruleStateOf(known, rule, at);
    const hasMoved = rule.machine && !sameJson(machine, [firstStateOf(rule.machine)]);
    return (used && losesLimit(rule)) || (triggeredAt && losesAfter(rule)) || (hasMoved && losesMachine(rule));
  });
  return losing.map(({ name }) => name);
}
