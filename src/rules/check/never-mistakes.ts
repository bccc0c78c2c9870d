import { likely } from '../../../events/likely.ts';
import type { RuleSet } from '../../../events/rule-set.ts';
import type { Problem } from '../../files/located.ts';
import { unknownName } from '../../files/unknown-name.ts';
import type { CheckedTool } from '../checked-tool.ts';
import { entriesOf, expressionsOf, type RuleEntry } from '../parts.ts';
import { unknownArguments } from './fields.ts';
import { absencesOf } from './tools.ts';

/**
 * The tools and arguments that a `never` names, and that do not exist. No call could match such a name, so the search
 * would find no way past the `never` whatever the rules allow.
 */
export function neverMistakes(set: RuleSet, tools: readonly CheckedTool[]): Problem[] {
  const entries = entriesOf(set);
  const rules = entries.filter(({ effect }) => effect !== 'never');
  const absentFromRules = rules.flatMap((rule) => absencesOf(rule, tools)).flatMap(({ names }) => names);
  return entries
    .filter(({ effect }) => effect === 'never')
    .flatMap((never) => [
      ...unknownTools(never, tools, absentFromRules),
      ...expressionsOf(never).flatMap((expression) => unknownArguments(expression, tools)),
    ]);
}

/**
 * A file may be written for more tools than the user has, as the starter is. So a name is let pass if a rule has it too,
 * unless it looks like a misspelling of a write that does exist.
 */
function unknownTools(never: RuleEntry, tools: readonly CheckedTool[], absentFromRules: string[]): Problem[] {
  const listed = [never.tool, never.after?.tool].flat();
  const others = tools.filter(({ name }) => !listed.includes(name));
  const otherNames = others.map(({ name }) => name);
  const otherWrites = others.filter(({ isRead }) => !isRead).map(({ name }) => name);
  return absencesOf(never, tools).flatMap(({ path, names }) =>
    names
      .filter((name) => !absentFromRules.includes(name) || likely(name, otherWrites))
      .map((name) => ({ path, problem: unknownName('tool', name, otherNames) })),
  );
}
