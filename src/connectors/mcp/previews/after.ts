import { isObject, type Json, type JsonObject, parseJson } from '../../../../events/json.ts';
import type { Pairing } from '../../config-schema.ts';
import { isIdentifying, showsFile, wordSet, wordsOf } from './names.ts';

const DELETING_VERBS = wordSet('delete remove');

/**
 * Both sides of a write's preview. `shown` is what its paired read gave, or null if the thing does not exist. There is
 * no `after` where the arguments do not tell.
 */
export function sidesOf(
  tool: string,
  args: JsonObject,
  pairing: Pairing,
  shown: string | null,
): { before: Json; after?: Json } {
  const json = shown === null || showsFile(pairing) ? undefined : parseJson(shown);
  const record = isObject(json) ? json : undefined;
  const before = record ?? shown;
  const changed = Object.entries(args).filter(([field]) => !Object.values(pairing.args).includes(field));

  // `remove_issue` deletes the issue, and `remove_issue_assignee` does not.
  const lastButOne = wordsOf(tool).at(-2) ?? tool;
  if (changed.length === 0 && DELETING_VERBS.has(lastButOne)) return { before, after: null };
  const isUpdate = wordsOf(tool).some((word) => ['update', 'edit', 'set', 'patch', 'rename'].includes(word));
  if (record && isUpdate && changed.length > 0 && changed.every(([field]) => Object.hasOwn(record, field)))
    return { before, after: { ...record, ...Object.fromEntries(changed) } };
  if (pairing.replacedBy !== undefined) return { before: shown, after: args[pairing.replacedBy] };
  // Servers differ in what an edit does to Windows line endings.
  const edited = shown === null || shown.includes('\r') ? undefined : withEdits(shown, args);
  return edited === undefined ? { before } : { before: shown, after: edited };
}

/** The text after edits such as `{ oldText, newText }`. Each old text must occur exactly once, or we cannot tell. */
function withEdits(text: string, args: JsonObject): string | undefined {
  const edits = editsIn(args);
  let edited = text;
  for (const { old, fresh } of edits) {
    const at = edited.indexOf(old);
    if (at < 0 || edited.includes(old, at + 1)) return undefined;
    edited = edited.slice(0, at) + fresh + edited.slice(at + old.length);
  }
  return edits.length > 0 ? edited : undefined;
}

/** The write's edits, or none unless each of them names a text and what takes its place. */
export function editsIn(args: JsonObject): { old: string; fresh: string }[] {
  const list = Object.values(args).find(Array.isArray) ?? [args];
  const edits = list.flatMap((edit) => {
    const side = (word: string) =>
      Object.entries(Object(edit)).find(([field]) => wordsOf(field)[0] === word && !isIdentifying(field))?.[1];
    const [old, fresh] = [side('old'), side('new')];
    return typeof old === 'string' && typeof fresh === 'string' && old !== '' ? [{ old, fresh }] : [];
  });
  return edits.length === list.length ? edits : [];
}
