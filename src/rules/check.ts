import type { Json } from '../../events/json.ts';
import type { Limit } from '../../events/rule-set.ts';
import { clip } from '../../events/text.ts';
import { DAY_MS } from '../../events/time.ts';
import { located, type Problem } from '../files/located.ts';
import { firstMistakes, mistakesError } from '../files/mistakes.ts';
import { diceOf } from '../scenarios/dice.ts';
import { neverMistakes } from './check/never-mistakes.ts';
import { warningsOf } from './check/warnings.ts';
import { checkedTools, governs, type ToolGroup } from './checked-tool.ts';
import { entriesOf, expressionsIn, type RuleEntry } from './parts.ts';
import type { RuleFile } from './read.ts';
import { type Exploration, explore } from './search/explore.ts';
import { movesOf } from './search/moves.ts';
import { type Pool, poolsOf } from './search/pool.ts';
import { shrink } from './search/shrink.ts';
import type { SearchStep } from './search/trial.ts';
import { fieldsIn } from './syntax.ts';

/** In a `grant`, a person granted the write. A `call` ran with nobody asked. `before` is a preview that was made up. */
export type HoleStep =
  { do: 'call' | 'grant'; connector: string; tool: string; args: Json; before?: Json } | { do: 'wait'; ms: number };

/** Steps that break a `never`. `log` is an export of them. `limit.total` is the count or the sum that they reach. */
export type Hole = { never: string; line?: number; steps: HoleStep[]; limit?: Limit & { total: number }; log: string };

export type RulesReport = {
  /** No hole was found. That is no proof that there is none. */
  ok: boolean;
  seed: number;
  /** When the simulated clock starts. */
  start: string;
  warnings: { line?: number; text: string }[];
  holes: Hole[];
  searched: {
    tools: number;
    /** The calls that were made up, and tried on the conditions. */
    calls: number;
    /** For each `never`: how many kinds of call match it, and how many steps were played against the guard. */
    never: { name: string; attempts: number; steps: number }[];
  };
};

/** With more `never` entries than this, each gets a smaller share of the steps. */
const FULL_SHARES = 3;
const LEAST_SHARE = 0.15;

/**
 * Gives the warnings about valid rules, and looks for a way past each `never`. It runs no tool. It throws if a `never`
 * names a tool or an argument that does not exist.
 */
export async function checkRuleFile(
  { set, source }: RuleFile,
  groups: readonly ToolGroup[],
  seed: number,
): Promise<RulesReport> {
  // Conditions may name dates, so the clock starts today. A seed repeats a search on the same day.
  const startMs = Date.now() - (Date.now() % DAY_MS);
  const dice = diceOf(seed);
  const all = groups.flatMap(checkedTools);
  const mistakes = located(source, neverMistakes(set, all)).map(({ text }) => text);
  if (mistakes.length > 0) throw mistakesError(firstMistakes(source.name, mistakes));
  const pools = poolsOf({ set, tools: all, startMs, dice });
  const problems = warningsOf(set, all, pools);

  const readsBefore = expressionsIn(set).some(({ ast }) => fieldsIn(ast).some(([root]) => root === 'before'));
  const tools = all.map((tool) => ({ ...tool, hasPreview: tool.hasPreview && readsBefore }));
  const nevers = entriesOf(set).filter(({ effect }) => effect === 'never');
  const share = Math.max(LEAST_SHARE, Math.min(1, FULL_SHARES / nevers.length));
  const holes: Hole[] = [];
  const searched: RulesReport['searched']['never'] = [];
  for (const never of nevers) {
    const stage = { set, never, tools, startMs, played: 0 };
    const moves = movesOf(stage, pools);
    const found = await explore(stage, moves, share, dice);
    searched.push({ name: never.name, attempts: moves.attempts.length, steps: stage.played });
    problems.push(...caveatsOf(never, found, pools));
    if (!found.steps) continue;
    const trial = await shrink(stage, found.steps);
    const steps = trial.steps.map((step) => holeStep(step, readsBefore));
    const limit = never.limit && { ...never.limit, total: trial.referee.total ?? 0 };
    holes.push({ never: never.name, line: source.lineOf?.(never.path), steps, limit, log: await trial.exported() });
  }
  return {
    ok: holes.length === 0,
    seed,
    start: new Date(startMs).toISOString(),
    warnings: located(source, problems).map(({ line, text }) => ({ line, text })),
    holes,
    searched: { tools: all.length, calls: pools.reduce((sum, { tried }) => sum + tried, 0), never: searched },
  };
}

/** Where the search could not tell, or left the judgement to the user. */
function caveatsOf(never: RuleEntry, { doubted, excused, cutShort }: Exploration, pools: readonly Pool[]): Problem[] {
  const skipped = pools.filter(({ tool, calls }) => calls.length === 0 && governs(never, tool));
  const problems = skipped.map(
    ({ tool }) =>
      `no valid arguments could be made for ${tool.name}, so it was not searched. In a config file, give some under interlock.${tool.connector}.tools.${tool.name}.examples`,
  );
  if (doubted)
    problems.push(
      `"${never.name}" cannot be worked out for a call that runs with no person: ${doubted.tool.name} ${clip(doubted.scope, 300)}. Look for a missing field, a negative amount or an odd address or path, and stop such calls or make it cover them`,
    );
  if (excused)
    problems.push(
      `once a person has granted any write to an address, such as an invitation, known() lets ${excused.tool.name} go to it with nobody asked, despite "${never.name}". If that is meant, exempt known() addresses here. If not, narrow the allow`,
    );
  if (cutShort)
    problems.push(`the search ran out of steps before it reached the limit of "${never.name}". Check that one by hand`);
  return problems.map((problem) => ({ path: never.path, problem }));
}

function holeStep(step: SearchStep, withBefore: boolean): HoleStep {
  if (step.do === 'wait') return step;
  const { tool, args, before } = step.call.inputs.call;
  return { do: step.do, connector: step.call.tool.connector, tool, args, ...(withBefore && { before }) };
}
