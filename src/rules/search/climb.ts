import type { ASTNode } from '@marcbachmann/cel-js';
import { memoOf } from '../../../events/memo.ts';
import { holds } from '../../../machines/rules/condition.ts';
import type { Dice } from '../../scenarios/dice.ts';
import { clausesOf, sourceOf } from '../syntax.ts';
import { accepted, clutterOf, type SampleCall } from './call.ts';
import { constantsIn, joined } from './constants.ts';
import { leversOf, mutate } from './mutate.ts';

/** Conditions, each with the value that it should have. */
export type Goal = { ast: ASTNode; wanted: boolean }[];

export type ClimbOptions = { from: readonly SampleCall[]; tries: number; startMs: number; dice: Dice };

/** After this many tries that bring nothing, the climb starts again from another call. */
const PATIENCE = 250;

export const constantsOf = memoOf(constantsIn);

/**
 * Looks for a call that meets a goal. It changes something that an unmet clause reads, and keeps the change unless more
 * clauses are then unmet. `tried` is how many calls it made up.
 */
export function climb(goal: Goal, { from, tries, startMs, dice }: ClimbOptions): { call?: SampleCall; tried: number } {
  const everything = joined(goal.map(({ ast }) => constantsOf(ast)));
  const clauses = goal.flatMap(({ ast }) => clausesOf(ast));
  const judged = (call: SampleCall) => ({
    call,
    ...all(goal.map(({ ast, wanted }) => gapOf(ast, wanted, call, dice))),
  });

  let best = from.map(judged).reduce((one, other) => (other.distance < one.distance ? other : one));
  for (let tried = 0, idle = 0; tried < tries; tried++, idle++) {
    if (best.distance === 0) return { call: best.call, tried };
    if (best.distance === Infinity) return { tried };
    if (idle > PATIENCE) [best, idle] = [judged(dice.pick(from)), 0];
    const clause = dice.pick(dice.chance(0.8) && best.unmet.length > 0 ? best.unmet : clauses);
    const constants = dice.chance(0.6) ? constantsOf(clause) : everything;
    let call = accepted(mutate(best.call, { clause, constants, startMs }, dice));
    // Two clauses may each break when the other is mended, so some tries change two things.
    if (call && dice.chance(0.2))
      call = accepted(mutate(call, { clause: dice.pick(clauses), constants: everything, startMs }, dice));
    if (!call) continue;
    const next = judged(call);
    const gain = best.distance - next.distance;
    if (gain > 0) idle = 0;
    if (gain > 0 || (gain === 0 && (clutterOf(call) <= clutterOf(best.call) || dice.chance(0.3)))) best = next;
  }
  return { call: best.distance === 0 ? best.call : undefined, tried: tries };
}

/** The fewest clauses that must change. `distance` counts them, and is infinite if no call of the tool changes one. */
type Gap = { unmet: ASTNode[]; distance: number };

const all = (gaps: Gap[]): Gap => ({
  unmet: gaps.flatMap(({ unmet }) => unmet),
  distance: gaps.reduce((sum, { distance }) => sum + distance, 0),
});

function gapOf(node: ASTNode, wanted: boolean, call: SampleCall, dice: Dice): Gap {
  if (node.op === '!_') return gapOf(node.args, !wanted, call, dice);
  if (node.op !== '&&' && node.op !== '||') {
    if (holds(sourceOf(node), call.inputs) === wanted) return all([]);
    return { unmet: [node], distance: leversOf(call.tool, node).length > 0 ? 1 : Infinity };
  }
  const [left, right] = [gapOf(node.args[0], wanted, call, dice), gapOf(node.args[1], wanted, call, dice)];
  if ((node.op === '&&') === wanted) return all([left, right]);
  if (left.distance === right.distance) return dice.pick([left, right]);
  return left.distance < right.distance ? left : right;
}
