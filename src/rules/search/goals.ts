import { hasState, type RuleSet } from '../../../events/rule-set.ts';
import { type CheckedTool, governs } from '../checked-tool.ts';
import { entriesOf, type RuleEntry, type RuleExpression, stops, usesKnown, whenOf } from '../parts.ts';
import type { Goal } from './climb.ts';
import { strangersGoal } from './granted-recipients.ts';

/**
 * Each condition should be true of some call, and false of another. Above all, each `never` should be true of a call
 * that one `allow` is true of, and no `deny` or `ask`.
 */
export function goalsFor(tool: CheckedTool, set: RuleSet, seeing: RuleExpression[]): Goal[] {
  const own = entriesOf(set).filter((entry) => governs(entry, tool));
  const goalOf = (some: RuleEntry[], wanted: boolean): Goal =>
    some.flatMap((entry) => whenOf(entry) ?? []).map(({ ast }) => ({ ast, wanted }));
  const always = goalOf(
    own.filter((entry) => stops(entry) && !hasState(entry)),
    false,
  );
  const sometimes = goalOf(
    own.filter((entry) => stops(entry) && hasState(entry)),
    false,
  );
  const guards = seeing.filter(({ role }) => role === 'guard').map(({ ast }): Goal => [{ ast, wanted: true }]);

  const allows = own.filter(({ effect }) => effect === 'allow').map((entry) => goalOf([entry], true));
  const ways = (tool.needsApproval ? allows : [[]]).map((way) => [...way, ...always]);
  const nevers = own
    .filter(({ effect }) => effect === 'never')
    .flatMap((entry) => {
      const [matches, byStrangers] = [goalOf([entry], true), usesKnown(set) ? strangersGoal(entry) : []];
      return byStrangers.length > 0 ? [matches, [...matches, ...byStrangers]] : [matches];
    });
  const holes = nevers.flatMap((never) => ways.map((way) => [...never, ...way]));
  const further = [...(sometimes.length > 0 ? [sometimes] : []), ...guards];
  const conditions = seeing.filter(({ role }) => role !== 'sum');
  return [
    ...conditions.flatMap(({ ast }) => [[{ ast, wanted: true }], [{ ast, wanted: false }]]),
    ...ways,
    ...holes,
    ...[...ways, ...holes].flatMap((goal) => further.map((more) => [...goal, ...more])),
  ].filter((goal) => goal.length > 0);
}
