// The library's own `modify` drops the comments around what it removes, and reformats the neighbours.
import jsonc, { type Node } from 'jsonc-parser';
import { jsoncTree, parseJsonc } from '../jsonc.ts';
import { type KeyPath, lineEndOf, nested, type Syntax } from './syntax.ts';

export const JSONC: Syntax = { parse: parseJsonc, remove, add };

const nodeAt = (text: string, path: KeyPath) => jsonc.findNodeAtLocation(jsoncTree('', text), [...path]);
const endOf = ({ offset, length }: Node) => offset + length;
const indentAt = (text: string, at: number) => /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', at) + 1))?.[0] ?? '';

/** The position of the comma that follows a node, if there is one. */
function commaAfter(text: string, node?: Node): number | undefined {
  if (!node) return undefined;
  const scanner = jsonc.createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}

function remove(text: string, path: KeyPath): string {
  const property = nodeAt(text, path)?.parent;
  if (!property) return text;
  const siblings = property.parent?.children ?? [];
  const comma = commaAfter(text, property) ?? commaAfter(text, siblings[siblings.indexOf(property) - 1]);
  const rest = comma === undefined ? text : text.slice(0, comma) + text.slice(comma + 1);
  const start = property.offset - Number(comma !== undefined && comma < property.offset);
  const [before, after] = [rest.slice(0, start), rest.slice(start + property.length)];

  const comments: string[] = [];
  const removed = `{${rest.slice(start, start + property.length)}}`;
  jsonc.visit(removed, { onComment: (at, length) => void comments.push(removed.slice(at, at + length)) });
  const newLine = lineEndOf(text) + indentAt(text, property.offset);
  const kept = before + comments.map((comment) => comment + newLine).join('');
  // A line that is now empty goes too.
  return (/^[ \t]*\r?\n/.test(after) ? kept.replace(/\r?\n[ \t]*$/, '') : kept) + after;
}

/** Adds the property first in its object, where it needs no change to the lines around it. */
function add(text: string, path: KeyPath, value: unknown): string {
  const parentPath = path.slice(0, -1);
  const parent = nodeAt(text, parentPath);
  if (!parent) return add(text, parentPath, nested(path.slice(-1), value));
  const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const outer = lineEndOf(text) + indentAt(text, parent.offset);
  const property = `\n${JSON.stringify(path.at(-1))}: ${JSON.stringify(value, null, step)}`.replaceAll(
    '\n',
    outer + step,
  );
  const inside = parent.offset + 1;
  const ending = parent.children?.length ? ',' : text[inside] === '}' ? outer : '';
  return text.slice(0, inside) + property + ending + text.slice(inside);
}
