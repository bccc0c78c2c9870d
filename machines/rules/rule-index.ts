import { msOfDuration } from '../../events/duration.ts';
import { memo, memoOf } from '../../events/memo.ts';
import type { UserRule } from '../../events/rule-set.ts';
import { compile } from './condition.ts';
import { MachineConfig } from './machine-config.ts';
import type { Rulebook } from './rulebook.ts';
import { matchesTool } from './tool-patterns.ts';

/** The rules that concern one tool, so that a call costs nothing for all the others. */
export type RulesOfTool = {
  /** Those that judge its writes. */
  judging: UserRule[];
  /** Those whose `after` names it. */
  waiting: UserRule[];
  /** Those that have a machine, which is sent the calls of every tool. */
  following: UserRule[];
  /** Every condition and sum that a call of the tool may have to answer. */
  conditions: string[];
  /** Whether any of them reads the preview's `before`. */
  readsBefore: boolean;
};

const indexOf = memoOf((rules: UserRule[]) =>
  memo((connector: string) => memo((tool: string) => select(rules, tool, connector))),
);

export const rulesOfTool = (
  book: Pick<Rulebook, 'rules' | 'connector'>,
  tool: string,
  connector = book.connector,
): RulesOfTool => indexOf(book.rules)(connector)(tool);

function select(rules: UserRule[], tool: string, connector: string): RulesOfTool {
  const judging = rules.filter((rule) => matchesTool(rule.tool, tool, connector));
  const waiting = rules.filter(({ after }) => after && matchesTool(after.tool, tool, connector));
  const following = rules.filter(({ machine }) => machine);
  const conditions = [
    ...judging.flatMap(({ when, limit }) => [when, limit?.sum]),
    ...waiting.map(({ after }) => after?.when),
    ...following.flatMap(({ machine = {} }) => new MachineConfig(machine).guards.map(({ condition }) => condition)),
  ].filter((source) => source !== undefined);
  return { judging, waiting, following, conditions, readsBefore: conditions.some(readsBefore) };
}

function readsBefore(source: string): boolean {
  const expression = compile(source);
  return 'names' in expression && expression.names.has('before');
}

/** The rules that remember calls. */
export const watchersOf = memoOf((rules: UserRule[]) => rules.filter(({ after, machine }) => after || machine));

export const periodMs = memo(msOfDuration);
