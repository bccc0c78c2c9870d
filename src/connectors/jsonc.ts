import jsonc, { type Node, type ParseError } from 'jsonc-parser';
import { InputError } from '../../events/errors.ts';
import { markInexactNumbers } from '../../events/exact-numbers.ts';

/** The syntax tree of JSON that may have comments and trailing commas. An error never quotes the text, which may hold a secret. */
export function jsoncTree(file: string, text: string): Node {
  const errors: ParseError[] = [];
  const tree = jsonc.parseTree(text, errors, { allowTrailingComma: true });
  if (tree && errors.length === 0) return tree;
  const line = text.slice(0, errors[0]?.offset).split('\n').length;
  throw new InputError(`${file}, at line ${line}: this is not JSON. Check the commas and quotes.`);
}

/** A long number, such as an account's id in `env`, is read as a string, so that it keeps its digits. */
export function parseJsonc(file: string, text: string): unknown {
  function read(node: Node): unknown {
    const { type, offset, length, children = [] } = node;
    if (type === 'object') return Object.fromEntries(children.map(({ children: pair = [] }) => pair.map(read)));
    if (type === 'array') return children.map(read);
    return type === 'number' ? JSON.parse(markInexactNumbers(text.slice(offset, offset + length), '')) : node.value;
  }
  return read(jsoncTree(file, text));
}
