import type { UserRule } from '../../events/rule-set.ts';
import { storeRuleCommands } from '../guard/rules-across.ts';
import { CONVERSATION } from './audited-log.ts';
import type { GuardProcess, TrialWorld } from './process.ts';
import type { RuleAction, StoreWide } from './steps.ts';
import { type FuzzTarget, pick, readOf } from './target.ts';
import { type GuardAnswer, PERSON } from './write-actions.ts';

/** A command is counted before it is given, since the store may keep it and then fail. */
export async function actOnRules(world: TrialWorld, action: RuleAction, process: GuardProcess): Promise<GuardAnswer> {
  const commands = action.storeWide ? forWholeStore(world, action.storeWide, process) : process.guard.approver;
  world.ruleCommands++;
  const answer = await (action.do === 'reset rule'
    ? commands.resetRule(action.name, PERSON)
    : commands.setRules({ rules: rulesOf(world.target, action) }, { by: action.by ?? PERSON.by }));
  if (!answer.ok) world.ruleCommands--;
  return answer;
}

const forWholeStore = ({ log }: TrialWorld, storeWide: StoreWide, { store, ledger }: GuardProcess) =>
  storeRuleCommands({
    store,
    now: () => log.now,
    conversations: { visit: async (_, visit) => (storeWide === 'cut short' ? [] : visit(ledger, CONVERSATION)) },
  });

/** The drawn rules, with the names of the tools that the step is about. */
export function rulesOf(target: FuzzTarget, step: Extract<RuleAction, { do: 'set rules' }>): UserRule[] {
  const own = pick(target.writes, step.write).tool;
  const tools = { own, pattern: `*${own.slice(1, 2)}*` };
  const awaited = { write: own, read: readOf(target, step)?.tool ?? own, 'any call': '*' };
  return step.rules.map(({ tool, after, ...rule }) => ({
    ...rule,
    tool: tool && tools[tool],
    after: after && { tool: awaited[after.of], when: after.when, within: after.within },
  }));
}
