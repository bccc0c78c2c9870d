import type { AnyEventObject, AnyMachineSnapshot } from 'xstate';
import { accepts } from '../step.ts';
import { findInstance, type Known } from './known.ts';
import type { Check, Obstacle, RequestAttempt, SafetyRule, WriteAttempt } from './rule.ts';
import { RULES, type RuleCode } from './rules.ts';

/** One rule's check of one attempt: which instance is asked, in which state, and with which event. */
export type Question = {
  rule: SafetyRule;
  instance: string;
  /** Undefined if the instance does not exist, which only a forged log can cause. */
  snapshot?: AnyMachineSnapshot;
  event: AnyEventObject;
  refusal(snapshot: AnyMachineSnapshot): Obstacle<RuleCode>;
};

export type RefusedQuestion = Question & { snapshot: AnyMachineSnapshot; obstacle: Obstacle<RuleCode> };

export const questionsBeforeWrite = (known: Known, attempt: WriteAttempt): Question[] =>
  questionsOf(known, attempt, (rule) => rule.beforeWrite);

export const questionsBeforeRequest = (known: Known, attempt: RequestAttempt): Question[] =>
  questionsOf(known, attempt, (rule) => rule.beforeRequest);

function questionsOf<Attempt>(
  known: Known,
  attempt: Attempt,
  checkOf: (rule: SafetyRule<RuleCode>) => Check<Attempt, AnyMachineSnapshot, AnyEventObject, RuleCode> | undefined,
): Question[] {
  const questions: Question[] = [];
  for (const rule of RULES) {
    const check = checkOf(rule);
    const instance = check?.instance(attempt, known);
    if (!check || instance === undefined) continue;
    questions.push({
      rule,
      instance,
      snapshot: findInstance(known, rule.machine, instance),
      event: check.event(attempt, known),
      refusal: (snapshot) => check.refusal(snapshot, attempt, known),
    });
  }
  return questions;
}

/** The questions that a machine answers with no, in the order of the list of rules. */
export function refusedQuestions(questions: readonly Question[]): RefusedQuestion[] {
  const refused: RefusedQuestion[] = [];
  for (const question of questions) {
    const { rule, instance, snapshot, event } = question;
    if (!snapshot) throw new Error(`The ${rule.machine.id} machine has no instance "${instance}".`);
    if (!accepts(snapshot, event)) refused.push({ ...question, snapshot, obstacle: question.refusal(snapshot) });
  }
  return refused;
}
