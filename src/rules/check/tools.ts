import { likely } from '../../../events/likely.ts';
import { clip } from '../../../events/text.ts';
import type { Problem } from '../../files/located.ts';
import type { Path } from '../../files/written.ts';
import { type CheckedTool, governs, isNamed } from '../checked-tool.ts';
import type { RuleEntry } from '../parts.ts';

/** One `tool` field, with those of its names that no tool has. With `isIdle`, that is all of them. */
type Absence = { entry: RuleEntry; path: Path; names: string[]; isIdle: boolean; meant: string[] };

/** With more absences than this that are no typos, the file was written for other tools too. One line then tells. */
const MAX_APART = 2;

/** Names of tools that do not exist, and rules about tools that no rule can decide. */
export function toolWarnings(entries: readonly RuleEntry[], tools: readonly CheckedTool[]): Problem[] {
  const absences = entries.flatMap((entry) => absencesOf(entry, tools));
  const foreign = absences.filter(({ meant }) => meant.length === 0);
  const together = foreign.length > MAX_APART ? foreign : [];
  const groups = [together, ...absences.filter((each) => !together.includes(each)).map((each) => [each])];
  return [...groups.flatMap(warningOf), ...entries.flatMap((entry) => beyondRules(entry, tools))];
}

export const absencesOf = (entry: RuleEntry, tools: readonly CheckedTool[]): Absence[] => [
  ...absenceIn(entry, ['tool'], entry.tool, tools),
  ...absenceIn(entry, ['after', 'tool'], entry.after?.tool, tools),
];

function absenceIn(
  entry: RuleEntry,
  field: Path,
  patterns: RuleEntry['tool'],
  tools: readonly CheckedTool[],
): Absence[] {
  const given = [patterns ?? []].flat();
  const names = given.filter((pattern) => !tools.some((tool) => isNamed(pattern, tool)));
  const others = tools.map(({ name }) => name).filter((name) => !given.includes(name));
  const meant = names.flatMap((name) => likely(name, others) ?? []);
  const isIdle = names.length === given.length;
  return names.length > 0 ? [{ entry, path: [...entry.path, ...field], names, isIdle, meant }] : [];
}

function warningOf(group: Absence[]): Problem[] {
  const [first] = group;
  if (!first) return [];
  const listed = (names: string[]) => clip([...new Set(names)].map((name) => `"${name}"`).join(', '), 600);
  const idle = group.filter(({ isIdle }) => isIdle).map(({ entry }) => entry.name);
  const outcome = idle.length > 0 ? `, so ${listed(idle)} can never apply` : '';
  const remedy =
    first.meant.length > 0 ? `Did you mean ${listed(first.meant)}?` : 'Check the names of the tools that you do have';
  const problem = `there is no tool ${listed(group.flatMap(({ names }) => names))}${outcome}. ${remedy}`;
  return [{ path: first.path, problem }];
}

function beyondRules(entry: RuleEntry, tools: readonly CheckedTool[]): Problem[] {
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
