import { z } from 'zod';
import type { Fact } from '../../events/event.ts';
import type { SignedRules } from '../../events/rule-events.ts';
import type { RuleSet } from '../../events/rule-set.ts';
import { clip, sentence } from '../../events/text.ts';
import { type Mistake, mistakesIn } from '../../machines/rules/mistakes.ts';
import { rulebookOf } from '../../machines/rules/rulebook.ts';
import { forgottenBy, type RulesView, rulesViewOf } from '../../snapshots/rules.ts';
import { type Decision, type DecisionResult, decision, malformedDecision } from './decision.ts';
import type { Ledger } from './ledger.ts';
import { type Refusal, refusal } from './refusal.ts';

/** `forgotten` names the earlier rules whose count or state no new rule has taken over. */
export type SetRulesResult = { ok: true; forgotten?: string[] } | (Refusal & { mistakes?: Mistake[] });

export type RuleCommands = {
  /** Puts these rules in force, in place of all earlier ones. If they have mistakes, nothing changes. */
  setRules(set: RuleSet, decision: Decision): Promise<SetRulesResult>;
  /** Returns one rule's count and state to their start. */
  resetRule(name: string, decision: Decision): Promise<DecisionResult>;
};

const MISTAKES_IN_MESSAGE = 20;

/** A copy of the rules that the caller can no longer change, or all that is wrong with them. */
export function signRules(set: RuleSet, given: Decision): SignedRules | Exclude<SetRulesResult, { ok: true }> {
  const parsed = decision.safeParse(given ?? {});
  if (!parsed.success) return malformedDecision(parsed.error);
  const mistakes = mistakesIn(set);
  if (mistakes.length === 0) return { ...JSON.parse(JSON.stringify(set)), by: parsed.data.by };
  const lines = mistakes.slice(0, MISTAKES_IN_MESSAGE).map(({ path, problem }) => {
    const name: unknown = Object(set)[path[0] ?? '']?.[path[1] ?? '']?.name;
    const place = z.core.toDotPath(path) || 'the set';
    return `${place}${typeof name === 'string' ? ` (${JSON.stringify(clip(name, 100))})` : ''}: ${sentence(clip(problem, 300))}`;
  });
  return { ...refusal('invalid_arguments', `The rules were not changed.\n${lines.join('\n')}`), mistakes };
}

export const setResultOf = (forgotten: string[]): SetRulesResult =>
  forgotten.length > 0 ? { ok: true, forgotten: [...new Set(forgotten)] } : { ok: true };

/** The fact that resets one of these rules, or why there is none. */
export function decideReset({ rules }: RuleSet, name: string, given: Decision): Fact<'rules.reset'> | Refusal {
  const parsed = decision.safeParse(given ?? {});
  if (!parsed.success) return malformedDecision(parsed.error);
  const names = rules.map((rule) => rule.name);
  if (names.includes(name)) return { type: 'rules.reset', data: { name, by: parsed.data.by } };
  const known = clip(names.join(', '), 500) || 'none';
  return refusal(
    'invalid_arguments',
    `There is no rule "${clip(String(name), 100)}". The rules in force are: ${known}.`,
  );
}

/** The commands for one conversation. */
export const ruleCommands = (ledger: Ledger): RuleCommands & { rules(): Promise<RulesView | undefined> } => ({
  async setRules(set, given) {
    const data = signRules(set, given);
    if ('ok' in data) return data;
    return ledger.transact({
      decide(state, at) {
        const result = setResultOf(forgottenBy(state, data.rules, at));
        return { facts: [{ type: 'rules.set', data }], answer: () => result };
      },
    });
  },
  resetRule: (name, given) =>
    ledger.transact<DecisionResult>({
      decide(state) {
        const fact = decideReset(rulebookOf(state), name, given);
        return 'ok' in fact ? { facts: [], answer: () => fact } : { facts: [fact], answer: () => ({ ok: true }) };
      },
    }),
  rules: () => ledger.transact({ decide: (state, at) => ({ facts: [], answer: () => rulesViewOf(state, at) }) }),
});
