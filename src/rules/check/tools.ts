import { likely } from '../../../events/likely.ts';
import { clip } from '../../../events/text.ts';
import type { Problem } from '../../files/located.ts';
import { type CheckedTool, governs, isNamed } from '../checked-tool.ts';
import type { Entry } from '../parts.ts';

/** Names of tools that do not exist, and rules about tools that no rule can decide. */
export function toolWarnings(entries: readonly Entry[], tools: readonly CheckedTool[]): Problem[] {
  const names = tools.map(({ name }) => name);
  return entries.flatMap((entry) => {
    const unknownIn = (patterns: Entry['tool'], ...field: string[]): Problem[] => {
      const given = [patterns ?? []].flat();
      const absent = given.filter((pattern) => !tools.some((tool) => isNamed(pattern, tool)));
      if (absent.length === 0) return [];
      const meant = absent.flatMap(
        (name) =>
          likely(
            name,
            names.filter((each) => !given.includes(each)),
          ) ?? [],
      );
      const quoted = (some: string[]) => clip(some.map((name) => JSON.stringify(name)).join(' or '), 400);
      const outcome = absent.length === given.length ? `, so "${entry.name}" never applies` : '';
      const remedy =
        meant.length > 0 ? `Did you mean ${quoted(meant)}?` : 'Correct the name, unless the tool is yet to come';
      return [{ path: [...entry.path, ...field], problem: `there is no tool ${quoted(absent)}${outcome}. ${remedy}` }];
    };
    return [
      ...unknownIn(entry.tool, 'tool'),
      ...unknownIn(entry.after?.tool, 'after', 'tool'),
      ...beyondRules(entry, tools),
    ];
  });
}

function beyondRules(entry: Entry, tools: readonly CheckedTool[]): Problem[] {
  const named = tools.filter((tool) => isNamed(entry.tool, tool));
  const writes = named.filter((tool) => governs(entry, tool));
  const list = clip(named.map(({ name }) => name).join(', '), 200);
  const warn = (problem: string) => [{ path: [...entry.path, 'tool'], problem }];
  if (named.length === 0) return [];
  if (writes.length === 0)
    return warn(
      `"${entry.name}" never applies, since rules decide only writes, and it names only reads: ${list}. To react to a read, use "after"`,
    );
  if (entry.effect === 'allow' && writes.every(({ needsApproval }) => !needsApproval))
    return warn(
      `"${entry.name}" has no effect, since no approval is needed for ${list}. To restrict such a tool, use "ask" or "deny"`,
    );
  return [];
}
