import type { StateValue } from 'xstate';
import type { Limit, ToolPatterns, UserRule } from '../../events/rule-set.ts';
import type { RuleState } from '../../snapshots/rules.ts';
import { when } from './scope.ts';

// Users' rules in words. The text is theirs, so whoever prints it must make it visible.

export const toolsText = (tools: ToolPatterns | undefined): string => [tools ?? 'any write'].flat().join(', ');

const callsText = (tools: ToolPatterns | undefined, condition?: string) =>
  toolsText(tools) + (condition === undefined ? '' : ` when ${condition}`);

export const scopeText = (rule: UserRule): string => `${rule.then} ${callsText(rule.tool, rule.when)}`;
export const triggerText = (after: NonNullable<UserRule['after']>): string => callsText(after.tool, after.when);
export const limitText = ({ count, sum, max, per }: Limit): string =>
  `${sum === undefined ? `at most ${count}` : `${sum} adds up to at most ${max}`} per ${per}`;

/** The paths of the innermost states in a state value. */
export const pathsIn = (value: StateValue = {}): string[][] =>
  typeof value === 'string'
    ? [[value]]
    : Object.entries(value).flatMap(([key, inner]) => {
        const paths = pathsIn(inner);
        return (paths.length > 0 ? paths : [[]]).map((path) => [key, ...path]);
      });

const stateName = (value: StateValue) =>
  pathsIn(value)
    .map((path) => path.join('.'))
    .join(' and ');

/** What a rule remembers, in parts. A limit that is unused, and an `after` that is not met, give none. */
export function ruleStateTexts({ limit }: UserRule, { used, triggeredAt, machine }: RuleState): string[] {
  return [
    used ? `${used} of ${limit?.count ?? limit?.max} used` : '',
    triggeredAt ? `triggered on ${when(triggeredAt)}` : '',
    machine?.length === 0 ? 'its machine has lost track, and needs "interlock rules reset"' : '',
    machine?.length ? `in the state ${machine.map(stateName).join(' or ')}` : '',
  ].filter(Boolean);
}
