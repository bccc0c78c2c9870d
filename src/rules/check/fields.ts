import type { ASTNode } from '@marcbachmann/cel-js';
import type { Problem } from '../../files/located.ts';
import type { JsonSchema } from '../../files/shape.ts';
import { unknownName } from '../../files/unknown-name.ts';
import { addressPlacesOf } from '../address-fields.ts';
import type { CheckedTool } from '../checked-tool.ts';
import type { RuleExpression } from '../parts.ts';
import { whatIsAt } from '../places.ts';
import { type ConditionField, fieldsIn, fieldText, literalOf, type Term, termsOf } from '../syntax.ts';

/** What the tools' schemas say against an expression: fields that they lack, and values that a field cannot hold. */
export function fieldWarnings(expression: RuleExpression, all: readonly CheckedTool[]): Problem[] {
  const tools = all.filter(expression.sees);
  if (tools.length === 0) return [];
  const problems = [
    ...fieldsIn(expression.ast).flatMap((field) => unknownField(field, tools)),
    ...[...termsOf(expression.ast)].flatMap((term) => impossibleComparison(term, tools, all)),
  ];
  return [...new Set(problems)].map((problem) => ({ path: expression.path, problem }));
}

/** The fields of `args` that an expression reads, and that none of its tools has. */
export function unknownArguments({ ast, path, sees }: RuleExpression, all: readonly CheckedTool[]): Problem[] {
  const tools = all.filter(sees);
  return fieldsIn(ast)
    .filter(([root]) => root === 'args')
    .flatMap((field) => unknownField(field, tools))
    .map((problem) => ({ path, problem }));
}

function unknownField(field: ConditionField, tools: readonly CheckedTool[]): string[] {
  const ofTools = tools.length === 1 ? tools[0]?.name : 'these tools';
  if (field[0] === 'before' && !tools.some(({ hasPreview }) => hasPreview))
    return [`there is no preview for ${ofTools}, so "before" cannot be worked out. Use the arguments`];
  if (field[0] === 'recipients' && tools.every((tool) => addressPlacesOf(tool).length === 0))
    return [
      `there is no address field in ${ofTools}, so "recipients" may be empty whoever is written to. Name the field, as in args.payee`,
    ];
  if (field[0] !== 'args') return [];
  const gaps = tools.map((tool) => whatIsAt(tool, field)).filter((found) => 'missing' in found);
  // If its parent is missing too, that is reported.
  const here = gaps.filter(({ missing }) => missing.length === field.length);
  if (gaps.length < tools.length || here.length === 0) return [];
  const beside = [...new Set(here.flatMap((gap) => gap.beside))];
  return [`in ${fieldText(field.slice(0, -1))} of ${ofTools}, ${unknownName('field', field.at(-1) ?? '', beside)}`];
}

/** `==` and `in` are silently false between values of different types. */
function impossibleComparison(
  { node, fieldOf }: Term,
  tools: readonly CheckedTool[],
  all: readonly CheckedTool[],
): string[] {
  if (node.op !== '==' && node.op !== '!=' && node.op !== 'in') return [];
  const [left, right] = node.args;
  const pairs: [ASTNode, ASTNode][] =
    right.op === 'list' && node.op === 'in' ? right.args.map((item) => [left, item]) : [];
  if (node.op !== 'in') pairs.push([left, right], [right, left]);

  return pairs.flatMap(([one, other]) => {
    const [field, value] = [fieldOf(one), literalOf(other)];
    if (!field || value === undefined || value === null) return [];
    const choices = choicesFor(field, tools, all);
    if (choices && !choices.includes(value))
      return [`for ${fieldText(field)}, ${unknownName('value', String(value), choices.map(String))}`];
    const types = shapesAt(field, tools).map(({ type }) => (type === 'integer' ? 'number' : type));
    if (types.length === 0 || types.some((type) => type === undefined || type === typeof value)) return [];
    const remedy = types.includes('array') ? 'Use "in", or all()' : 'Compare it with a value of its own type';
    return [`${fieldText(field)} is of the type ${types[0]}, and never equals ${JSON.stringify(value)}. ${remedy}`];
  });
}

const shapesAt = (field: ConditionField, tools: readonly CheckedTool[]): JsonSchema[] =>
  field[0] === 'args'
    ? tools.map((tool) => whatIsAt(tool, field)).flatMap((found) => ('shapes' in found ? found.shapes : []))
    : [];

/** Every value that a field can have, if there are only a few. */
function choicesFor(
  field: ConditionField,
  tools: readonly CheckedTool[],
  all: readonly CheckedTool[],
): unknown[] | undefined {
  if (fieldText(field) === 'tool') return all.map(({ name }) => name);
  if (fieldText(field) === 'connector') return [...new Set(all.map(({ connector }) => connector))];
  const shapes = shapesAt(field, tools);
  return shapes.length > 0 && shapes.every((shape) => shape.enum) ? shapes.flatMap((shape) => shape.enum) : undefined;
}
