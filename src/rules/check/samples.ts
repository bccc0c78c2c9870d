import { hasState } from '../../../events/rule-set.ts';
import { compile, holds } from '../../../machines/rules/condition.ts';
import type { Inputs } from '../../../machines/rules/inputs.ts';
import type { Problem } from '../../files/located.ts';
import { governs } from '../checked-tool.ts';
import { meets, type RuleEntry, type RuleExpression, stops } from '../parts.ts';
import type { SampleCall } from '../search/call.ts';
import { clausesOf, sourceOf } from '../syntax.ts';

// What shows when the rules' conditions are tried on the calls that the search made up.

/** An expression with a part that can never be worked out, which is mostly a type error, or one that is never true. */
export function expressionWarnings(
  { ast, source, role, path, sees, entry }: RuleExpression,
  all: readonly SampleCall[],
): Problem[] {
  const calls = all.filter(({ tool }) => sees(tool));
  if (calls.length === 0) return [];
  for (const clause of role === 'sum' ? [source] : clausesOf(ast).map(sourceOf)) {
    const problems = calls.map(({ inputs }) => problemOf(clause, inputs, role === 'sum' ? 'number' : 'boolean'));
    if (problems.includes(undefined)) continue;
    const outcome = entry.effect === 'allow' || entry.effect === 'never' ? 'never applies' : 'applies';
    const problem = `${clause} cannot be worked out for any call (${problems[0]}), and "${entry.name}" then ${outcome}. Check the types of its fields`;
    return [{ path, problem }];
  }
  if (role === 'sum' || calls.some(({ inputs }) => holds(source, inputs))) return [];
  return [{ path, problem: 'no call was found that makes this true. Check that its parts do not exclude each other' }];
}

function problemOf(source: string, inputs: Inputs, wanted: 'number' | 'boolean'): string | undefined {
  const compiled = compile(source);
  const result = 'problem' in compiled ? compiled : compiled.evaluate(inputs);
  if ('problem' in result) return result.problem;
  const type = typeof result.value === 'bigint' ? 'number' : typeof result.value;
  return type === wanted ? undefined : `it gives no ${wanted}`;
}

/** A rule that always loses to a stronger one, or whose limit leaves it no room. */
export function overruled(entry: RuleEntry, entries: readonly RuleEntry[], calls: readonly SampleCall[]): Problem[] {
  const { effect, name, limit, path } = entry;
  if (effect === 'allow' && limit?.count === 0)
    return [
      {
        path: [...path, 'limit'],
        problem: `"${name}" never applies, since its limit is 0. Raise it, or remove the rule`,
      },
    ];
  if (effect !== 'allow' && effect !== 'ask') return [];
  const stronger = entries.filter((other) => stops(other) && other.effect !== effect && !hasState(other));
  const winners = calls
    .filter((call) => governs(entry, call.tool) && meets(entry, call))
    .map((call) => stronger.find((other) => governs(other, call.tool) && meets(other, call) !== false));
  if (winners.length === 0 || winners.includes(undefined)) return [];
  const names = [...new Set(winners.map((winner) => `"${winner?.name}"`))].join(' or ');
  const problem = `"${name}" never applies, since ${names} beats it for every call that was found. Deny beats ask, and ask beats allow, in any order`;
  return [{ path, problem }];
}
