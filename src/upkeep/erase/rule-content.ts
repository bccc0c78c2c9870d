import { answerKey, erasedArguments, erasedName, widerRootsKey } from '../../../events/erased.ts';
import type { Event } from '../../../events/event.ts';
import { isObject } from '../../../events/json.ts';
import type { Activity } from '../../../events/rule-events.ts';
import type { RuleSet, UserRule } from '../../../events/rule-set.ts';
import type { Answers } from '../../../events/upkeep-events.ts';
import { splitSubject } from '../../../machines/guard/binding.ts';
import type { Known } from '../../../machines/guard/known.ts';
import { landedBy } from '../../../machines/rules/activity.ts';
import { amountOf, holds, ignoresWiderRoots } from '../../../machines/rules/condition.ts';
import { familiarityOf } from '../../../machines/rules/contacts.ts';
import { Inputs, type SeenCall } from '../../../machines/rules/inputs.ts';
import { rulesOfTool } from '../../../machines/rules/rule-index.ts';
import { rulebookOf } from '../../../machines/rules/rulebook.ts';
import { wholeBefore } from '../../../machines/rules/verdict.ts';
import { Obstacle, type Selection } from './selection.ts';
import type { WantedText } from './wanted-text.ts';

// Users' rules decide by a call's arguments. So an erased call keeps what each condition gave for it. The fold and the
// auditor then reach the same decisions, counts and states without the arguments.

type JudgedCall = SeenCall & Pick<Activity, 'known'>;

/** What the conditions of these rules give for a call, under the keys that they have after the erasure. */
export function answersFor(call: JudgedCall, sets: readonly UserRule[][], text?: WantedText): Answers | undefined {
  const inputs = new Inputs(call, (address) => call.known?.find(([each]) => each === address)?.[1]);
  const answers: Answers = {};
  for (const rules of sets) {
    const { conditions, judging } = rulesOfTool({ rules, connector: call.connector }, call.tool);
    for (const source of conditions)
      answers[answerKey(erasedCondition(source, text))] = holds(source, inputs) ?? amountOf(source, inputs) ?? null;
    for (const { when } of judging)
      if (ignoresWiderRoots(when, inputs)) answers[widerRootsKey(when && erasedCondition(when, text))] = true;
  }
  return Object.keys(answers).length > 0 ? answers : undefined;
}

/** The conversation's own call that the rules see in an event, if any. `subject` is that of the event's write. */
export function judgedCallOf(event: Event, subject: string | undefined, known: Known): JudgedCall | undefined {
  const { type, data, at, erased } = event;
  const place = { connector: rulebookOf(known).connector, at, answers: erased?.answers };
  if (type === 'read.succeeded' || type === 'read.failed') return { ...data.call, ...place };
  if (subject === undefined) return undefined;
  const { tool, scope: args } = splitSubject(subject);
  if (landedBy(event) !== undefined) return { tool, args, ...place };
  const write = { tool, args, known: familiarityOf(known, subject), ...place };
  if (type === 'approval.requested') return { ...write, before: wholeBefore(data.preview) };
  if (type === 'input.refused') return { ...write, before: wholeBefore(data.request?.preview) };
  if (type === 'approval.granted' && data.rule)
    return { ...write, before: wholeBefore(known.approvals.get(data.id)?.context.preview) };
  if (type === 'write.started' || type === 'write.rehearsed' || type === 'write.refused')
    return { ...write, before: data.call.before };
  return undefined;
}

/** A connector's call as the others hear it. It goes by its own time, so that every copy of it is erased alike. */
export function erasedActivity(activity: Activity, { before, text }: Selection): Activity {
  const { connector, args, at } = activity;
  const renamed = text?.isIn(connector) ? { ...activity, connector: erasedName(connector) } : activity;
  const goes = text ? text.isIn([args, activity.before]) : at < (before ?? -Infinity);
  return goes ? { ...renamed, args: erasedArguments(args), before: undefined, known: undefined } : renamed;
}

/** In CEL, this stand-in is a text. It is never worked out, since the calls that it judged have their answers. */
const erasedCondition = (source: string, text?: WantedText): string =>
  text?.isIn(source) ? JSON.stringify(erasedName(source)) : source;

/** In a machine, a guard is its condition, or `{ type: condition }`. */
const CONDITION_PATH = /\.(when|sum|(guard|cond)(\.type)?)$/;

/** A set of rules in which each condition that mentions the text is replaced whole. */
export function withoutConditions<Set extends RuleSet>(set: Set, text: WantedText): Set {
  const walk = (value: unknown, path: string): unknown => {
    if (typeof value === 'string') return CONDITION_PATH.test(path) ? erasedCondition(value, text) : value;
    if (Array.isArray(value)) return value.map((item) => walk(item, path));
    if (!isObject(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, walk(field, `${path}.${key}`)]));
  };
  // Only texts change, each into another.
  return walk(set, '') as Set;
}

/** Changing a rule that is in force would change what it allows and denies. */
export function refuseRulesInForce({ rules, never = [] }: RuleSet, text?: WantedText): void {
  const mentions = (rule: object) => text && JSON.stringify(text.replacedIn(rule)) !== JSON.stringify(rule);
  const rule = [...rules, ...never].find(mentions);
  if (!rule) return;
  throw new Obstacle(`the rule "${rule.name}" is in force and mentions the text. Set the rules without it first`);
}
