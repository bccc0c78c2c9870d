import type { Event } from '../../../events/event.ts';
import type { History } from './history/history.ts';

/** The auditor's check of one safety rule. It must use no machine, fold or decision of the guard's. */
export type AuditCheck<Rule extends string = string> = {
  /** The rule's name, as reports and the docs give it. */
  rule: Rule;
  /**
   * Called once for each log. The function that it gives sees every event in order, and may keep notes of its own,
   * which must not grow with the log. If an event breaks the rule, that function says how.
   */
  start(history: History): (event: Event) => string | undefined;
  /**
   * For a rule that may stop a write for good, such as a quota: the code of its refusal. The fuzzer and the exhaustive
   * search then do not demand that such a write be finished.
   */
  lastingRefusal?: string;
};

/** Keeps the rule's name as a type, so that the compiler asks for the rule's canary. */
export const defineCheck = <const Rule extends string>(check: AuditCheck<Rule>): AuditCheck<Rule> => check;
