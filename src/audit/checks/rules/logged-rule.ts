import { msOfDuration } from '../../../../events/duration.ts';
import type { Activity } from '../../../../events/rule-events.ts';
import type { Limit, UserRule } from '../../../../events/rule-set.ts';
import { amountOf, holds, ignoresWiderRoots } from '../../../../machines/rules/condition.ts';
import { unitsOf } from '../../../../machines/rules/decimal.ts';
import type { Inputs } from '../../../../machines/rules/inputs.ts';
import { jumpedBack } from '../history/clock.ts';
import { MachineStates } from './machine-states.ts';
import { Tally } from './tally.ts';
import { namesTool } from './tool-names.ts';

/** What one rule says of one write, and what settled that. */
export type Reading = { rule: UserRule; applies: boolean; ground: 'conditions' | 'limit' | 'doubt' };

/**
 * One rule in force, with what it has counted and seen. Each `since` is the position in the connectors' activity at
 * which that part began. Throughout, undefined stands for an answer that cannot be worked out.
 */
export class LoggedRule {
  readonly rule: UserRule;
  tally = new Tally();
  after: { metAt?: number; since: number };
  machine: { states?: MachineStates; since: number };

  constructor(rule: UserRule, since: number) {
    this.rule = rule;
    this.after = { since };
    this.machine = { states: rule.machine && MachineStates.atStart(rule.machine), since };
  }

  /** An `allow` applies within its limit and its machine. A `deny` or an `ask` applies beyond either of them. */
  read(inputs: Inputs, retryOf?: string): Reading {
    const { rule } = this;
    const allows = rule.then === 'allow';
    const matches = this.#matches(inputs);
    if (matches === false) return { rule, applies: false, ground: 'conditions' };
    const inLimit = !rule.limit || this.#isWithin(rule.limit, inputs, retryOf);
    const inMachine = !this.machine.states || this.machine.states.takes(inputs);
    const beyond = inLimit === false || inMachine === false;
    const ground = inLimit === false ? 'limit' : 'conditions';
    if (beyond && (allows || matches)) return { rule, applies: !allows, ground };
    const hasBounds = !!(rule.limit || rule.machine);
    if (!allows && hasBounds && inLimit && inMachine) return { rule, applies: false, ground };
    if (matches && inLimit && inMachine) return { rule, applies: true, ground };
    return { rule, applies: !allows, ground: 'doubt' };
  }

  /** Counts a write that has started, if the rule matches it or may do so. */
  count(id: string, inputs: Inputs): void {
    const { limit } = this.rule;
    if (!limit || this.#matches(inputs) === false) return;
    const { at } = inputs.call;
    this.tally.take(id, unitsIn(limit, inputs) ?? 0n, at, at - msOfDuration(limit.per));
  }

  /** Shows the rule a call. One of another connector has its position in their activity as `heardAt`. */
  watch(stage: Activity['stage'], inputs: Inputs, heardAt = Infinity): void {
    const { after, machine } = this;
    if (heardAt > after.since && this.#meetsAfter(stage, inputs))
      after.metAt = Math.max(after.metAt ?? -Infinity, inputs.call.at);
    if (heardAt > machine.since && stage !== 'written')
      machine.states = machine.states?.after(stage === 'write' ? 'WRITE' : 'READ', inputs, stage === 'readFailed');
  }

  #matches(inputs: Inputs): boolean | undefined {
    const { tool, when, then } = this.rule;
    if (then === 'allow' && ignoresWiderRoots(when, inputs)) return false;
    return namesTool(tool, inputs.call) && this.#isAfter(inputs.call.at) && (!when || holds(when, inputs));
  }

  #isAfter(at: number): boolean {
    const { after, then } = this.rule;
    const { metAt } = this.after;
    if (!after || metAt === undefined) return !after;
    if (after.within === undefined) return true;
    return at < metAt + msOfDuration(after.within) && !(then === 'allow' && jumpedBack(metAt, at));
  }

  #meetsAfter(stage: Activity['stage'], inputs: Inputs): boolean {
    const { after, then } = this.rule;
    const stages = then === 'allow' ? ['read', 'written'] : ['read', 'readFailed', 'write'];
    if (!after || !stages.includes(stage) || !namesTool(after.tool, inputs.call)) return false;
    return !after.when || (holds(after.when, inputs) ?? then !== 'allow');
  }

  #isWithin(limit: Limit, inputs: Inputs, retryOf?: string): boolean | undefined {
    const units = unitsIn(limit, inputs);
    if (units === undefined) return undefined;
    const total = this.tally.totalWith(retryOf, units, inputs.call.at - msOfDuration(limit.per));
    return total <= unitsOf(limit.count ?? limit.max ?? 0);
  }
}

function unitsIn({ sum }: Limit, inputs: Inputs): bigint | undefined {
  const amount = sum === undefined ? 1 : amountOf(sum, inputs);
  return amount === undefined ? undefined : unitsOf(amount);
}
