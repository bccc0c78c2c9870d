import { InputError } from '../../events/errors.ts';
import type { Event } from '../../events/event.ts';
import { sameJson } from '../../events/json.ts';
import type { UserRule } from '../../events/rule-set.ts';
import { rulesSetBy } from '../../machines/rules/restarts.ts';
import { type ChartMarks, marksOf } from './marks.ts';
import { idUnder } from './rules.ts';
import { type Frame, ruleChartName } from './trace.ts';

/** The rules that a log was under, by name. Where a name was set more than once, it is the newest. */
export const rulesSetIn = (events: readonly Event[]): Map<string, UserRule> =>
  new Map(events.flatMap((event) => rulesSetBy(event)?.rules ?? []).map((rule) => [rule.name, rule]));

/** The states that these rules went through, in the chart of `graphOfRules`. They must be rules of that log. */
export function marksOfRules(
  rules: readonly UserRule[],
  events: readonly Event[],
  frames: readonly Frame[],
): ChartMarks {
  const recorded = rulesSetIn(events);
  const other = rules.find((rule) => !sameJson(rule, recorded.get(rule.name)));
  if (other)
    throw new InputError(
      `${events[0]?.stream} was not under the rule "${other.name}" as this file has it. Leave out --run, or use "interlock rules try".`,
    );
  const classes = rules.flatMap((rule) =>
    [...marksOf(frames, ruleChartName(rule)).classes].map(([id, marks]) => [idUnder(rule.name, id), marks] as const),
  );
  return { classes: new Map(classes), caption: `After event ${frames.at(-1)?.seq ?? 0}.` };
}
