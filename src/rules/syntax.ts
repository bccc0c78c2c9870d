import { type ASTNode, serialize } from '@marcbachmann/cel-js';
import { memoOf } from '../../events/memo.ts';
import { childrenOf, LOOPS, nodesOf } from '../../machines/rules/cel/syntax.ts';

// What can be told from the text of a condition, with no call to try it on.

/** A value that a condition reads, such as `['args', 'edits', ITEM, 'oldText']`. */
export type ConditionField = readonly string[];

/** In a field, any item of a list. */
export const ITEM = '[]';

/** One node of a condition. `fieldOf` says which field it or one of its children reads, if it is nothing more. */
export type Term = { node: ASTNode; fieldOf(node: ASTNode): ConditionField | undefined };

/** Every node of a condition, outermost first. */
export function* termsOf(
  node: ASTNode,
  loopVariables = new Map<string, ConditionField | undefined>(),
): Generator<Term> {
  const fieldOf = (each: ASTNode) => fieldAt(each, loopVariables);
  yield { node, fieldOf };
  if (node.op === 'rcall' && LOOPS.has(node.args[0])) {
    const [, list, [variable, ...body]] = node.args;
    const field = fieldOf(list);
    const inLoop = new Map(loopVariables).set(String(variable?.args), field && [...field, ITEM]);
    yield* termsOf(list, loopVariables);
    for (const part of body) yield* termsOf(part, inLoop);
  } else for (const child of childrenOf(node)) yield* termsOf(child, loopVariables);
}

function fieldAt(
  node: ASTNode,
  loopVariables: ReadonlyMap<string, ConditionField | undefined>,
): ConditionField | undefined {
  const within = (parent: ASTNode, key: string) => fieldAt(parent, loopVariables)?.concat(key);
  switch (node.op) {
    case 'id':
      return loopVariables.has(node.args) ? loopVariables.get(node.args) : [node.args];
    case '.':
    case '.?':
      return within(...node.args);
    case '[]':
    case '[?]': {
      const key = literalOf(node.args[1]);
      return within(node.args[0], typeof key === 'string' ? key : ITEM);
    }
    case 'rcall':
      return node.args[0] === 'filter' ? fieldAt(node.args[1], loopVariables) : undefined;
    default:
      return undefined;
  }
}

/** The fields that a condition reads. With `args.a.b`, that is `args` and `args.a` too. The `ignored` nodes do not count. */
export function fieldsIn(ast: ASTNode, ignored: readonly ASTNode[] = []): ConditionField[] {
  const terms = [...termsOf(ast)].filter(({ node }) => !ignored.includes(node));
  const fields = terms.flatMap(({ node, fieldOf }) => [fieldOf(node)].filter((field) => !!field));
  return [...new Map(fields.map((field) => [fieldText(field), field])).values()];
}

export const fieldText = (field: ConditionField): string => field.join('.').replaceAll(`.${ITEM}`, ITEM);

export function literalOf(node: ASTNode | undefined): string | number | boolean | null | undefined {
  if (node?.op !== 'value') return undefined;
  const value = node.args;
  if (value instanceof Uint8Array) return undefined;
  return typeof value === 'bigint' || (typeof value === 'object' && value !== null) ? Number(value) : value;
}

/** The name of the function that a node calls, and its arguments. In `a.f(b)`, those are `a` and `b`. */
export function callOf(node: ASTNode): { name: string; operands: ASTNode[] } | undefined {
  if (node.op === 'call') return { name: node.args[0], operands: node.args[1] };
  if (node.op === 'rcall') return { name: node.args[0], operands: [node.args[1], ...node.args[2]] };
  return undefined;
}

export const calls = (ast: ASTNode, name: string): boolean => nodesOf(ast).some((node) => callOf(node)?.name === name);

/** The parts that `&&`, `||` and `!` join. */
export const clausesOf = (node: ASTNode): ASTNode[] =>
  ['&&', '||', '!_'].includes(node.op) ? childrenOf(node).flatMap(clausesOf) : [node];

/** A part of a condition, as text that can be worked out by itself. */
export const sourceOf = memoOf((node: ASTNode): string => serialize(node));
