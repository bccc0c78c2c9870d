import type { AnyStateMachine } from 'xstate';
import { afterRule, customRule, limitRule } from '../rules/part-rules.ts';
import { rulebookRule } from '../rules/rulebook-rule.ts';
import { approvalRule } from './approval-rule.ts';
import { baselineRule } from './baseline.ts';
import { freshnessRule } from './freshness.ts';
import { gateRule } from './gate.ts';
import { requestRule } from './request.ts';
import { restoreRule } from './restore.ts';
import type { SafetyRule } from './rule.ts';
import { writeRule } from './write-rule.ts';

/** What carries out users' own rules. They are idle until a person sets some. */
const FOR_USERS = [rulebookRule, limitRule, afterRule, customRule];

/** Every safety rule. A write starts only if all of them accept it. Where several refuse, the first is reported. */
const LIST = [requestRule, writeRule, ...FOR_USERS, approvalRule, freshnessRule, gateRule, baselineRule, restoreRule];

/** The codes that the rules refuse with. */
export type RuleCode = (typeof LIST)[number] extends SafetyRule<infer Code> ? Code : never;

export const RULES: readonly SafetyRule<RuleCode>[] = LIST;

/** The rules' machines by id, in alphabetical order. The fuzzer and the charts substitute copies of them. */
export type Machines = Readonly<Record<string, AnyStateMachine>>;
export const MACHINES: Machines = Object.fromEntries(
  RULES.map(({ machine }) => [machine.id, machine] as const).sort(([a], [b]) => (a < b ? -1 : 1)),
);

/** The machines that are at work in a conversation without users' rules. */
export const builtInOf = (machines: Machines): Machines =>
  Object.fromEntries(Object.entries(machines).filter(([id]) => !FOR_USERS.some(({ machine }) => machine.id === id)));
