import type { ToolPatterns } from '../../events/rule-set.ts';
import { matchesTool } from '../../machines/rules/tool-patterns.ts';
import type { JsonSchema } from '../files/shape.ts';
import { schemaOf } from '../guard/arguments.ts';
import { isRead, needsApproval, type ToolRules } from '../guard/tool.ts';

/** The tools of one connector or conversation. */
export type ToolGroup = {
  connector: string;
  tools: readonly (ToolRules & { preview?: unknown })[];
  /** Valid arguments, by tool. */
  examples?: Record<string, readonly unknown[]>;
};

/** What a check knows of a tool. It holds no `run`, `preview` or `reconcile`, so a check cannot call one. */
export type CheckedTool = {
  name: string;
  connector: string;
  rules: ToolRules;
  schema: JsonSchema;
  examples: readonly unknown[];
  isRead: boolean;
  needsApproval: boolean;
  hasPreview: boolean;
};

export const checkedTools = ({ connector, tools, examples = {} }: ToolGroup): CheckedTool[] =>
  tools.map((tool) => ({
    name: tool.name,
    connector,
    // It is not `gated`: rules are checked as they will work once the connector is live.
    rules: {
      name: tool.name,
      input: tool.input,
      reads: tool.reads?.bind(tool),
      writes: tool.writes?.bind(tool),
      approval: tool.approval,
    },
    schema: schemaOf(tool).jsonSchema,
    examples: Object.hasOwn(examples, tool.name) ? (examples[tool.name] ?? []) : [],
    isRead: isRead(tool),
    needsApproval: needsApproval(tool),
    hasPreview: !!tool.preview,
  }));

export const isNamed = (patterns: ToolPatterns | undefined, tool: CheckedTool): boolean =>
  matchesTool(patterns, tool.name, tool.connector);

/**
 * Whether a rule or a `never` speaks of this tool. Rules decide only writes. A `never` that names a read outright
 * speaks of it too, since a write that is listed as a read runs with no person.
 */
export function governs(
  { tool: patterns, effect }: { tool?: ToolPatterns; effect: string },
  tool: CheckedTool,
): boolean {
  if (!tool.isRead) return isNamed(patterns, tool);
  const outright = [patterns ?? []].flat().filter((pattern) => !pattern.includes('*'));
  return effect === 'never' && isNamed(outright, tool);
}
