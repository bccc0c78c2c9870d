import type { ASTNode } from '@marcbachmann/cel-js';
import type { Json } from '../../../events/json.ts';
import { hasState } from '../../../events/rule-set.ts';
import { childrenOf, nodesOf } from '../../../machines/rules/cel/syntax.ts';
import { holds } from '../../../machines/rules/condition.ts';
import { recipientsOf } from '../../../machines/rules/recipients.ts';
import type { Problem } from '../../files/located.ts';
import { addressPlacesOf } from '../address-fields.ts';
import { type CheckedTool, governs } from '../checked-tool.ts';
import { type RuleEntry, type RuleExpression, stops, whenOf } from '../parts.ts';
import { changedAt, valuesAt } from '../places.ts';
import { accepted, type SampleCall } from '../search/call.ts';
import { type ConditionField, callOf, fieldsIn, fieldText, ITEM, literalOf, termsOf } from '../syntax.ts';

// Conditions that work, and say less than their author is likely to think.

/** `list.all(…)` is true of an empty list. */
export function emptyLists(
  { ast, source, role, path, sees, entry }: RuleExpression,
  all: readonly SampleCall[],
): Problem[] {
  if (role === 'sum' || nodesOf(ast).some(testsForEmpty)) return [];
  const lists = [...termsOf(ast)].flatMap(({ node, fieldOf }) => {
    const { name, operands: [list] = [] } = callOf(node) ?? {};
    const field = list && fieldOf(list);
    const passesEmpty = name === 'all' || (name === 'exists' && entry.effect === 'allow');
    return passesEmpty && field && !field.includes(ITEM) ? [field] : [];
  });
  const calls = all.filter((call) => sees(call.tool));
  // It must be the emptiness that makes it true, and not another part of the condition.
  const found = lists.find((list) =>
    calls.some((call) => holds(source, call.inputs) === false && holdsIfEmpty(source, list, call)),
  );
  if (!found) return [];
  const list = fieldText(found);
  return [{ path, problem: `this is true when ${list} is empty. If that is not meant, test size(${list}) > 0 too` }];
}

/** With `size(list) == 0`, the author has thought of it. */
const testsForEmpty = (node: ASTNode): boolean =>
  node.op === '==' && callOf(node.args[0])?.name === 'size' && literalOf(node.args[1]) === 0;

function holdsIfEmpty(source: string, list: ConditionField, call: SampleCall): boolean {
  const { inputs } = withEmpty(list, call);
  const { args, before } = inputs.call;
  const items = valuesAt({ args, before, recipients: recipientsOf(args).addresses }, [...list, ITEM]);
  return items.length === 0 && holds(source, inputs) === true;
}

/** The call with this list emptied, as far as its tool accepts that. */
function withEmpty([root, ...field]: ConditionField, call: SampleCall): SampleCall {
  const part = root === 'before' ? 'before' : 'args';
  const fields = root === 'recipients' ? addressPlacesOf(call.tool).map((place) => place.field.slice(1)) : [field];
  const firstItem = () => 0;
  let emptied = call;
  for (const at of fields.filter((each) => valuesAt(call[part], each).length > 0)) {
    const values = EMPTY.map((empty) => changedAt(emptied[part], at, () => empty, firstItem));
    emptied = values.map((value) => accepted({ ...emptied, [part]: value })).find(Boolean) ?? emptied;
  }
  return emptied;
}

/** A field that refuses an empty list may still be left out, or be an empty text. */
const EMPTY: (Json | undefined)[] = [[], undefined, ''];

/** Address fields of a tool that neither an `allow` looks at, nor a `deny` or `ask` that is always in force. */
export function uncheckedAddresses(
  entry: RuleEntry,
  entries: readonly RuleEntry[],
  tools: readonly CheckedTool[],
): Problem[] {
  if (entry.effect !== 'allow') return [];
  const unchecked = tools
    .filter((tool) => governs(entry, tool) && tool.needsApproval)
    .flatMap((tool) => {
      const checking = [entry, ...entries.filter((other) => stops(other) && !hasState(other) && governs(other, tool))];
      if (checking.some((other) => stops(other) && other.when === undefined)) return [];
      const read = checking.flatMap((each) => {
        const ast = whenOf(each)?.ast;
        return ast ? fieldsIn(ast, each === entry ? listsOnlyCounted(ast) : []).map(fieldText) : [];
      });
      const fields = addressPlacesOf(tool).map(({ field }) => fieldText(field));
      const left = read.includes('recipients') ? [] : fields.filter((field) => !read.includes(field));
      return left.length > 0 ? [`${left.join(', ')} of ${tool.name}`] : [];
    });
  if (unchecked.length === 0) return [];
  const problem = `"${entry.name}" allows any address in ${unchecked.join('; ')}. Test "recipients", which holds every address field`;
  return [{ path: entry.path, problem }];
}

/** `size(recipients) > 0` and `size(args.cc) <= 5` say nothing of who is in the list. `size(args.cc) == 0` does. */
function listsOnlyCounted(ast: ASTNode): ASTNode[] {
  return nodesOf(ast).flatMap((node) => {
    const [left, right] = childrenOf(node);
    const count = left && callOf(left);
    const bound = literalOf(right);
    if (count?.name !== 'size' || typeof bound !== 'number') return [];
    const demandsEmpty = node.op === '<' ? bound === 1 : bound === 0 && ['==', '<='].includes(node.op);
    return demandsEmpty ? [] : count.operands;
  });
}

/** `"/notes/../.ssh/key".startsWith("/notes/")` is true. */
export function pathPrefixes({ ast, path, role }: RuleExpression): Problem[] {
  const terms = [...termsOf(ast)];
  const minds = terms.some(
    ({ node }) => callOf(node)?.name === 'inside' || /\.\.|\\\.|\/\./.test(String(literalOf(node))),
  );
  if (role === 'sum' || minds) return [];
  return terms.flatMap(({ node, fieldOf }) => {
    const { name, operands: [text, prefix] = [] } = callOf(node) ?? {};
    const [field, folder] = [text && fieldOf(text), literalOf(prefix)];
    if (name !== 'startsWith' || !field || typeof folder !== 'string' || !/^(\/|[A-Za-z]:[\\/])./.test(folder))
      return [];
    const problem = `".." in a path gets round startsWith. Use inside(${fieldText(field)}, ${JSON.stringify(folder)})`;
    return [{ path, problem }];
  });
}
