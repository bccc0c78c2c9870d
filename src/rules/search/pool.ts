import type { RuleSet } from '../../../events/rule-set.ts';
import { amountOf, holds } from '../../../machines/rules/condition.ts';
import type { Dice } from '../../scenarios/dice.ts';
import { addressPlacesOf } from '../address-fields.ts';
import { type CheckedTool, governs, isNamed } from '../checked-tool.ts';
import { entriesOf, expressionsIn, type RuleExpression, usesKnown } from '../parts.ts';
import { clausesOf } from '../syntax.ts';
import { accepted, clutterOf, type SampleCall } from './call.ts';
import { climb, constantsOf, type Goal } from './climb.ts';
import { joined } from './constants.ts';
import { firstCalls } from './first-calls.ts';
import { goalsFor } from './goals.ts';
import { restsOnGrants } from './granted-recipients.ts';
import { leversOf, mutate } from './mutate.ts';

/** The calls of one tool that are worth playing: one of each kind that the rules can tell apart. */
export type Pool = {
  tool: CheckedTool;
  calls: SampleCall[];
  /** Calls of one kind give every condition the same value, and every sum a like one. */
  kindOf(call: SampleCall): string;
  /** How many calls were made up. */
  tried: number;
};

export type PoolOptions = { set: RuleSet; tools: readonly CheckedTool[]; startMs: number; dice: Dice };

/** The tries of each goal at first, of all open goals together, and of one of them at most. */
const TRIES = { atFirst: 60, inAll: 24_000, most: 2500 };
const VARIATIONS = { inAll: 6000, most: 400, withSum: 1000 };
const MAX_KINDS = 400;

/** A pool for each tool that may matter. It is empty if no valid arguments could be made. */
export function poolsOf({ set, tools, startMs, dice }: PoolOptions): Pool[] {
  const builders = tools
    .filter((tool) => mayMatter(tool, set))
    .map((tool) => new PoolBuilder(tool, set, startMs, dice));
  // Most goals are met at once, or can never be. The others share the tries that are left.
  const open = builders.flatMap((builder) =>
    builder.goals.filter((goal) => builder.staysOpen(goal, TRIES.atFirst)).map((goal) => ({ builder, goal })),
  );
  const tries = Math.min(TRIES.most, Math.floor(TRIES.inAll / open.length));
  for (const { builder, goal } of open) builder.staysOpen(goal, tries);
  const variations = VARIATIONS.inAll / builders.length;
  return builders.map((builder) => builder.finish(variations));
}

class PoolBuilder {
  readonly goals: Goal[];
  readonly #tool: CheckedTool;
  readonly #expressions: RuleExpression[];
  readonly #first: SampleCall[];
  readonly #kinds = new Map<string, SampleCall>();
  readonly #startMs: number;
  readonly #dice: Dice;
  #tried: number;

  constructor(tool: CheckedTool, set: RuleSet, startMs: number, dice: Dice) {
    this.#tool = tool;
    this.#startMs = startMs;
    this.#dice = dice;
    this.#expressions = expressionsIn(set).filter((expression) => expression.sees(tool));
    this.#first = firstCalls(tool, startMs, dice);
    this.#tried = this.#first.length;
    for (const call of this.#first) this.#keep(call);
    this.goals = this.#first.length > 0 ? goalsFor(tool, set, this.#expressions) : [];
  }

  /** Looks for a call that meets the goal, and says whether more tries might still find one. */
  staysOpen(goal: Goal, tries: number): boolean {
    const { call, tried } = climb(goal, { from: this.#first, tries, startMs: this.#startMs, dice: this.#dice });
    if (call) this.#keep(call);
    this.#tried += tried;
    return !call && tried === tries;
  }

  /** Small changes to the calls so far give mixed kinds, other amounts and shorter calls. */
  finish(share: number): Pool {
    const [tool, expressions, dice] = [this.#tool, this.#expressions, this.#dice];
    const clauses = expressions.flatMap(({ ast }) => clausesOf(ast)).filter((each) => leversOf(tool, each).length > 0);
    const everything = joined([...expressions.map(({ ast }) => constantsOf(ast)), ...expressions.map(maximumOf)]);
    const hasSum = expressions.some(({ role }) => role === 'sum');
    const variations = hasSum ? VARIATIONS.withSum : Math.min(VARIATIONS.most, share);
    for (let round = 0; round < variations && clauses.length > 0 && this.#kinds.size > 0; round++, this.#tried++) {
      const clause = dice.pick(clauses);
      const change = { clause, constants: dice.chance(0.5) ? constantsOf(clause) : everything, startMs: this.#startMs };
      const call = accepted(mutate(dice.pick([...this.#kinds.values()]), change, dice));
      if (call) this.#keep(call);
    }
    return { tool, calls: [...this.#kinds.values()], kindOf: this.#kindOf, tried: this.#tried };
  }

  #kindOf = (call: SampleCall): string => this.#expressions.map((expression) => markOf(expression, call)).join();

  #keep(call: SampleCall): void {
    const kind = this.#kindOf(call);
    const kept = this.#kinds.get(kind);
    if (kept ? isBetter(call, kept, this.#expressions) : this.#kinds.size < MAX_KINDS) this.#kinds.set(kind, call);
  }
}

/** A machine sees every call, and a grant of any write can make its recipients known. */
function mayMatter(tool: CheckedTool, set: RuleSet): boolean {
  if (addressPlacesOf(tool).length > 0 && usesKnown(set)) return true;
  return entriesOf(set).some(
    (entry) => entry.machine || governs(entry, tool) || (entry.after && isNamed(entry.after.tool, tool)),
  );
}

/** Amounts are alike if they are on the same side of the limit, and within a factor of two. */
function markOf({ role, source, entry }: RuleExpression, { inputs }: SampleCall): string {
  if (role !== 'sum') {
    const value = holds(source, inputs);
    return value && entry.effect === 'never' && restsOnGrants(entry, inputs) ? 'granted' : String(value);
  }
  const amount = amountOf(source, inputs);
  if (amount === undefined) return 'none';
  return `${amount > (entry.limit?.max ?? 0)} ${Math.ceil(Math.log2(amount))}`;
}

const maximumOf = ({ entry }: RuleExpression) => ({
  texts: [],
  numbers: entry.limit?.max === undefined ? [] : [entry.limit.max],
  durationsMs: [],
  timesMs: [],
});

/** A larger amount passes a limit in fewer steps. */
function isBetter(call: SampleCall, kept: SampleCall, seeing: RuleExpression[]): boolean {
  const total = ({ inputs }: SampleCall) =>
    seeing.reduce((sum, { role, source }) => sum + ((role === 'sum' && amountOf(source, inputs)) || 0), 0);
  return (total(call) - total(kept) || kept.at - call.at || clutterOf(kept) - clutterOf(call)) > 0;
}
