import type { RuleSet } from '../../../events/rule-set.ts';
import { amountOf, holds } from '../../../machines/rules/condition.ts';
import { addressPlacesOf } from '../address-fields.ts';
import { type CheckedTool, governs, isNamed } from '../checked-tool.ts';
import { type Entry, type Expression, entriesOf, expressionsIn, hasState, stops, usesKnown, whenOf } from '../parts.ts';
import { clausesOf } from '../syntax.ts';
import { accepted, type Call, lengthOf } from './call.ts';
import { climb, constantsOf, type Goal } from './climb.ts';
import { joined } from './constants.ts';
import type { Dice } from './dice.ts';
import { firstCalls } from './first-calls.ts';
import { leversOf, mutate } from './mutate.ts';

/** The calls of one tool that are worth playing: one of each kind that the rules can tell apart. */
export type Pool = {
  tool: CheckedTool;
  calls: Call[];
  /** Calls of one kind give every condition the same value, and every sum a like one. */
  kindOf(call: Call): string;
  /** How many calls were made up. */
  tried: number;
};

export type PoolOptions = { set: RuleSet; tools: readonly CheckedTool[]; startMs: number; dice: Dice };

/** The tries of all climbs together, and the least and the most of one. */
const TRIES = { inAll: 30_000, least: 60, most: 2500 };
const VARIATIONS = { inAll: 6000, most: 400, withSum: 1000 };
const MAX_KINDS = 400;

/** A pool for each tool that may matter. It is empty if no valid arguments could be made. */
export function poolsOf({ set, tools, startMs, dice }: PoolOptions): Pool[] {
  const expressions = expressionsIn(set);
  const plans = tools
    .filter((tool) => mayMatter(tool, set))
    .map((tool) => {
      const seeing = expressions.filter((expression) => expression.sees(tool));
      return { tool, seeing, goals: goalsFor(tool, entriesOf(set), seeing) };
    });
  let triesLeft = TRIES.inAll;
  let goalsLeft = plans.reduce((sum, { goals }) => sum + goals.length, 0);
  const fairShare = VARIATIONS.inAll / plans.filter(({ seeing }) => seeing.length > 0).length;

  return plans.map(({ tool, seeing, goals }) => {
    const kindOf = (call: Call) => seeing.map((expression) => markOf(expression, call)).join();
    const kinds = new Map<string, Call>();
    const keep = (call: Call) => {
      const kind = kindOf(call);
      const kept = kinds.get(kind);
      if (kept ? isBetter(call, kept, seeing) : kinds.size < MAX_KINDS) kinds.set(kind, call);
    };
    const from = firstCalls(tool, startMs, dice);
    let tried = from.length;
    from.forEach(keep);

    for (const goal of from.length > 0 ? goals : []) {
      const tries = Math.min(TRIES.most, Math.max(TRIES.least, triesLeft / goalsLeft--));
      const found = climb(goal, { from, tries: Math.ceil(tries), startMs, dice });
      if (found.call) keep(found.call);
      triesLeft -= found.tried;
      tried += found.tried;
    }

    // Small changes to the calls so far give mixed kinds, other amounts and shorter calls.
    const clauses = seeing.flatMap(({ ast }) => clausesOf(ast)).filter((clause) => leversOf(tool, clause).length > 0);
    const everything = joined([...seeing.map(({ ast }) => constantsOf(ast)), ...seeing.map(maximumOf)]);
    const hasSum = seeing.some(({ role }) => role === 'sum');
    const variations = hasSum ? VARIATIONS.withSum : Math.min(VARIATIONS.most, fairShare);
    for (let round = 0; round < variations && clauses.length > 0 && kinds.size > 0; round++, tried++) {
      const clause = dice.pick(clauses);
      const constants = dice.chance(0.5) ? constantsOf(clause) : everything;
      const call = accepted(mutate(dice.pick([...kinds.values()]), { clause, constants, startMs }, dice));
      if (call) keep(call);
    }
    return { tool, calls: [...kinds.values()], kindOf, tried };
  });
}

/** A machine sees every call, and a grant of any write can make its recipients known. */
function mayMatter(tool: CheckedTool, set: RuleSet): boolean {
  if (addressPlacesOf(tool).length > 0 && usesKnown(set)) return true;
  return entriesOf(set).some(
    (entry) => entry.machine || governs(entry, tool) || (entry.after && isNamed(entry.after.tool, tool)),
  );
}

/**
 * Each condition should be true of some call, and false of another. Above all, each `never` should be true of a call
 * that one `allow` is true of, and no `deny` or `ask`.
 */
function goalsFor(tool: CheckedTool, entries: Entry[], seeing: Expression[]): Goal[] {
  const own = entries.filter((entry) => governs(entry, tool));
  const goalOf = (some: Entry[], wanted: boolean): Goal =>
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
  const nevers = own.filter(({ effect }) => effect === 'never').map((entry) => goalOf([entry], true));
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

/** Amounts are alike if they are on the same side of the limit, and within a factor of two. */
function markOf({ role, source, entry }: Expression, { inputs }: Call): string {
  if (role !== 'sum') return String(holds(source, inputs));
  const amount = amountOf(source, inputs);
  if (amount === undefined) return 'none';
  return `${amount > (entry.limit?.max ?? 0)} ${Math.ceil(Math.log2(amount))}`;
}

const maximumOf = ({ entry }: Expression) => ({
  texts: [],
  numbers: entry.limit?.max === undefined ? [] : [entry.limit.max],
  durationsMs: [],
  timesMs: [],
});

/** A larger amount passes a limit in fewer steps. */
function isBetter(call: Call, kept: Call, seeing: Expression[]): boolean {
  const total = ({ inputs }: Call) =>
    seeing.reduce((sum, { role, source }) => sum + ((role === 'sum' && amountOf(source, inputs)) || 0), 0);
  return (total(call) - total(kept) || kept.at - call.at || lengthOf(kept) - lengthOf(call)) > 0;
}
