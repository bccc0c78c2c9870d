import { parse, stringify, TomlError } from 'smol-toml';
import { InputError } from '../../../events/errors.ts';
import { isObject } from '../../../events/json.ts';
import { type KeyPath, lineEndOf, nested, type Syntax, valueAt } from './syntax.ts';

export const TOML: Syntax = {
  parse(file, text) {
    try {
      return parse(text, { integersAsBigInt: 'asNeeded' });
    } catch (error) {
      // The parser's own message quotes the text, which may hold a secret.
      if (error instanceof TomlError)
        throw new InputError(`${file}, at line ${error.line}: this is not TOML. Correct it there.`);
      throw error;
    }
  },
  remove,
  add(text, path, value) {
    const gap = text.endsWith('\n') ? '\n' : '\n\n';
    return text + `${gap}${stringify(nested(path, value)).trim()}\n`.replaceAll('\n', lineEndOf(text));
  },
};

function tryParse(text: string): unknown {
  try {
    return parse(text, { integersAsBigInt: 'asNeeded' });
  } catch {
    return undefined;
  }
}

/** Removes each header and each assignment under the path. The parser itself tells where one ends. */
function remove(text: string, path: KeyPath): string {
  let [result, statement] = ['', ''];
  let table: KeyPath = [];
  for (const line of text.split(/(?<=\n)/)) {
    statement += line;
    const parsed = tryParse(statement);
    if (parsed === undefined) continue;
    const isHeader = statement.trimStart().startsWith('[');
    if (isHeader) table = keysOf(parsed);
    const isUnder = keysOf(parsed).length > 0 && valueAt(isHeader ? parsed : nested(table, parsed), path) !== undefined;
    result += isUnder
      ? commentsOf(statement, parsed)
          .map((comment) => comment + lineEndOf(text))
          .join('')
      : statement;
    statement = '';
  }
  return result + statement;
}

function keysOf(parsed: unknown): string[] {
  const [first] = isObject(parsed) ? Object.entries(parsed) : [];
  return first ? [first[0], ...keysOf(first[1])] : [];
}

/** A `#` starts a comment if the statement means the same without the rest of that line. */
function commentsOf(statement: string, parsed: unknown): string[] {
  const comments: string[] = [];
  let end = 0;
  for (const { index, 1: rest = '' } of statement.matchAll(/(?=(#[^\r\n]*))/g)) {
    const without = tryParse(statement.slice(0, index) + statement.slice(index + rest.length));
    if (index < end || without === undefined || stringify(without) !== stringify(parsed)) continue;
    comments.push(rest);
    end = index + rest.length;
  }
  return comments;
}
