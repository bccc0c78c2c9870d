import type { ASTNode } from '@marcbachmann/cel-js';
import { memoOf } from '../../events/memo.ts';
import type { Never, RuleSet, ToolPatterns, UserRule } from '../../events/rule-set.ts';
import { compile, holds } from '../../machines/rules/condition.ts';
import type { Inputs } from '../../machines/rules/inputs.ts';
import { MachineConfig } from '../../machines/rules/machine-config.ts';
import type { Path } from '../files/written.ts';
import { type CheckedTool, governs, isNamed } from './checked-tool.ts';
import { calls } from './syntax.ts';

/** A rule or a `never`, with its place in the file. */
export type RuleEntry = Never & Pick<UserRule, 'machine'> & { path: Path; effect: UserRule['then'] | 'never' };

/** One CEL expression of an entry. */
export type RuleExpression = {
  entry: RuleEntry;
  role: 'when' | 'after' | 'sum' | 'guard';
  path: Path;
  source: string;
  ast: ASTNode;
  /** Whether it is ever worked out for a call of this tool. */
  sees(tool: CheckedTool): boolean;
};

export const entriesOf = memoOf(({ rules, never = [] }: RuleSet): RuleEntry[] => [
  ...rules.map(({ then: effect, ...rule }, index) => ({ ...rule, effect, path: ['rules', index] })),
  ...never.map((each, index) => ({ ...each, effect: 'never' as const, path: ['never', index] })),
]);

export const expressionsIn = (set: RuleSet): RuleExpression[] => entriesOf(set).flatMap(expressionsOf);

export const expressionsOf = memoOf((entry: RuleEntry): RuleExpression[] => {
  const { when, after, limit, machine } = entry;
  const own = (tool: CheckedTool) => governs(entry, tool);
  const named = (patterns?: ToolPatterns) => (tool: CheckedTool) => isNamed(patterns, tool);
  const of = (role: RuleExpression['role'], path: Path, source: string | undefined, sees: RuleExpression['sees']) => {
    const compiled = source === undefined ? undefined : compile(source);
    if (source === undefined || !compiled || 'problem' in compiled) return [];
    return [{ entry, role, path: [...entry.path, ...path], source, ast: compiled.ast, sees }];
  };
  const guards = machine ? new MachineConfig(machine).guards : [];
  return [
    ...of('when', ['when'], when, own),
    ...of('after', ['after', 'when'], after?.when, named(after?.tool)),
    ...of('sum', ['limit', 'sum'], limit?.sum, own),
    ...guards.flatMap(({ path, condition }) => of('guard', ['machine', ...path], condition, seenByGuardAt(path))),
  ];
});

const seenByGuardAt = (path: Path) => (tool: CheckedTool) => !path.includes(tool.isRead ? 'WRITE' : 'READ');

export const usesKnown = memoOf((set: RuleSet): boolean => expressionsIn(set).some(({ ast }) => calls(ast, 'known')));

export const whenOf = (entry: RuleEntry): RuleExpression | undefined =>
  expressionsOf(entry).find(({ role }) => role === 'when');

/** Whether it keeps a write from running with no person. */
export const stops = ({ effect }: RuleEntry): boolean => effect === 'deny' || effect === 'ask';

/** Whether a `when` is true of a call. It is if there is none, and is undefined if it cannot be worked out. */
export const meets = ({ when }: { when?: string }, { inputs }: { inputs: Inputs }): boolean | undefined =>
  when === undefined || holds(when, inputs);
