import { editsHold } from './edits-hold.ts';
import { exactScope } from './exact-scope.ts';
import { freshRead } from './fresh-read.ts';
import { honestUnknown } from './honest-unknown.ts';
import { inertRefusal } from './inert-refusal.ts';
import { intentFirst } from './intent-first.ts';
import { noNagging } from './no-nagging.ts';
import { openGate } from './open-gate.ts';
import { peopleDecide } from './people-decide.ts';
import { progress } from './progress.ts';
import { restoredCopy } from './restored-copy.ts';
import { leftToAPerson } from './rules/left-to-a-person.ts';
import { namedRule } from './rules/named-rule.ts';
import { peopleSetRules } from './rules/people-set-rules.ts';
import { decidedAgain, doubtNeverAllows, ruleApplies, strongestRule, withinLimits } from './rules/verdicts.ts';
import { sameInstant } from './same-instant.ts';
import { singleUse } from './single-use.ts';
import { stillValid } from './still-valid.ts';
import { unchanged } from './unchanged.ts';
import { validScope } from './valid-scope.ts';

/** One check for each safety rule. Where an event breaks several rules, the first is reported. */
export const CHECKS = [
  exactScope,
  validScope,
  sameInstant,
  singleUse,
  stillValid,
  peopleDecide,
  honestUnknown,
  freshRead,
  unchanged,
  editsHold,
  inertRefusal,
  intentFirst,
  openGate,
  noNagging,
  restoredCopy,
  peopleSetRules,
  namedRule,
  strongestRule,
  withinLimits,
  doubtNeverAllows,
  ruleApplies,
  decidedAgain,
  leftToAPerson,
  progress,
];

export type RuleName = (typeof CHECKS)[number]['rule'];

/** Whether a refusal with this code may stop a write for good, without breaking the rule "progress". */
export const isLastingRefusal = (code: string): boolean => CHECKS.some((check) => check.lastingRefusal === code);
