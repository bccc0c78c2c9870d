import type { ASTNode } from '@marcbachmann/cel-js';
import { answerKey, widerRootsKey } from '../../events/erased.ts';
import { messageOf } from '../../events/errors.ts';
import { memo } from '../../events/memo.ts';
import { ROOTS_FIELD, WIDER_ROOTS_FIELD } from '../../events/roots.ts';
import { MAX_CONDITION_CHARS } from '../../events/rule-set.ts';
import { clip } from '../../events/text.ts';
import { isSpent, refill, TOO_COSTLY } from './cel/budget.ts';
import { buildEnvironments } from './cel/environment.ts';
import { compilePattern } from './cel/matches.ts';
import { rewrite } from './cel/rewrite.ts';
import { nodesOf } from './cel/syntax.ts';
import { Inputs } from './inputs.ts';

/** A CEL expression that has been parsed and checked. */
export type Expression = {
  /** As the user wrote it. */
  ast: ASTNode;
  /** The type of its result. It is `dyn` if that depends on the arguments. */
  type: string;
  /** The variables and the functions that it mentions. */
  names: ReadonlySet<string>;
  /** Its value, or why that cannot be worked out. It never throws, and its work is bounded. */
  evaluate(inputs: Inputs): { value: unknown } | { problem: string };
};

let environments: ReturnType<typeof buildEnvironments> | undefined;

/** The inputs of the evaluation that is running, for `known()` and `inside()`. */
let current: Inputs | undefined;

/** The expression, or what is wrong with it. The first call loads the CEL library. */
export const compile = memo((source: string): Expression | { problem: string } => {
  if (source.length > MAX_CONDITION_CHARS) return { problem: `it is longer than ${MAX_CONDITION_CHARS} characters` };
  environments ??= buildEnvironments(() => current);
  try {
    const { ast, check } = environments.written.parse(source);
    const { type = 'dyn', error } = check();
    if (error) throw error;
    const nodes = nodesOf(ast);
    for (const node of nodes) checkPattern(node);
    const run = environments.rewritten.parse(rewrite(ast, source));
    const checked = run.check();
    if (checked.error) throw checked.error;
    return { ast, type, names: new Set(nodes.flatMap(nameIn)), evaluate: (inputs) => evaluate(run, inputs) };
  } catch (error) {
    return { problem: problemOf(error) };
  }
}, MAX_CONDITION_CHARS);

function nameIn(node: ASTNode): string[] {
  if (node.op === 'id') return [node.args];
  return node.op === 'call' ? [node.args[0]] : [];
}

function checkPattern(node: ASTNode): void {
  const [pattern] = node.op === 'rcall' && node.args[0] === 'matches' ? node.args[2] : [];
  if (pattern?.op === 'value' && typeof pattern.args === 'string') compilePattern(pattern.args);
}

function evaluate(run: (inputs: Inputs) => unknown, inputs: Inputs): ReturnType<Expression['evaluate']> {
  current = inputs;
  refill();
  try {
    const value = run(inputs);
    // CEL drops an error on one side of `||` if the other side is true.
    return isSpent() ? { problem: TOO_COSTLY.message } : { value };
  } catch (error) {
    return { problem: problemOf(error) };
  } finally {
    current = undefined;
  }
}

/** The library's `summary` is its message without a drawing of the source. */
const problemOf = (error: unknown): string => clip(Object(error).summary ?? messageOf(error), 300);

/** Whether a condition is true. It is undefined if that cannot be worked out. */
export function holds(condition: string, inputs: Inputs): boolean | undefined {
  const value = resultOf(condition, inputs);
  return typeof value === 'boolean' ? value : undefined;
}

/** Whether a call is made under wider roots, and the condition would also be true of it in no folder, and under no roots. */
export function ignoresWiderRoots(condition: string | undefined, { call, isKnown }: Inputs): boolean {
  if (call.answers) return call.answers[widerRootsKey(condition)] === true;
  if (call.args[WIDER_ROOTS_FIELD] !== true) return false;
  const { [ROOTS_FIELD]: _roots, [WIDER_ROOTS_FIELD]: _widen, ...args } = call.args;
  return condition === undefined || holds(condition, new Inputs({ ...call, args, inNoFolder: true }, isKnown)) === true;
}

/** The amount that a limit's `sum` gives. It is undefined if that cannot be worked out, or is negative. */
export function amountOf(sum: string, inputs: Inputs): number | undefined {
  const value = resultOf(sum, inputs);
  const amount = typeof value === 'bigint' ? Number(value) : value;
  return typeof amount === 'number' && Number.isFinite(amount) && amount >= 0 ? amount : undefined;
}

function resultOf(source: string, inputs: Inputs): unknown {
  const { answers } = inputs.call;
  if (answers) return answers[answerKey(source)];
  const expression = compile(source);
  const result = 'problem' in expression ? expression : expression.evaluate(inputs);
  return 'value' in result ? result.value : undefined;
}
