import type { RuleSet } from '../../../events/rule-set.ts';
import { holds } from '../../../machines/rules/condition.ts';
import type { Problem } from '../../files/located.ts';
import type { CheckedTool } from '../checked-tool.ts';
import { entriesOf, expressionsIn, expressionsOf, type RuleEntry, type RuleExpression } from '../parts.ts';
import type { Pool } from '../search/pool.ts';
import { fieldWarnings } from './fields.ts';
import { emptyLists, pathPrefixes, uncheckedAddresses } from './pitfalls.ts';
import { expressionWarnings, overruled } from './samples.ts';
import { deadStates } from './states.ts';
import { toolWarnings } from './tools.ts';

/** What is doubtful about valid rules, given these tools. None of it keeps them from being set. */
export function warningsOf(set: RuleSet, tools: readonly CheckedTool[], pools: readonly Pool[]): Problem[] {
  const entries = entriesOf(set);
  const calls = pools.flatMap((pool) => pool.calls);

  // An unknown field is the cause of whatever else would be said of its expression.
  const about = (expression: RuleExpression) => {
    const causes = fieldWarnings(expression, tools);
    if (causes.length > 0) return causes;
    return [...expressionWarnings(expression, calls), ...emptyLists(expression, calls), ...pathPrefixes(expression)];
  };
  const mayHoldIn = (entry: RuleEntry) => (guard: string) =>
    expressionsOf(entry).some(
      ({ source, sees }) => source === guard && calls.some((call) => sees(call.tool) && holds(guard, call.inputs)),
    );
  return [
    ...toolWarnings(entries, tools),
    ...expressionsIn(set).flatMap(about),
    ...entries.flatMap((entry) => [
      ...overruled(entry, entries, calls),
      ...uncheckedAddresses(entry, entries, tools),
      ...deadStates(entry, mayHoldIn(entry)),
    ]),
  ];
}
