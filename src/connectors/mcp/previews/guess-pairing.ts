import type { Tool as Listed } from '@modelcontextprotocol/client';
import type { Pairing } from '../../config-schema.ts';
import { fieldsOf, type ToolField } from './fields.ts';
import { isContentField, isIdentifying, isIndirect, isPathField, lastWordOf, wordSet, wordsOf } from './names.ts';

const READ_VERBS = wordSet('read get open show fetch view load retrieve cat look');
const REPLACING_VERBS = wordSet('write save put set replace overwrite update');
/** A read with only these nouns can show anything that its server keeps. */
const GENERAL_NOUNS = wordSet('node item record object entity resource content text');
/** For these words in a write's name, the words of the reads that show its effect, best first. */
const SHOWN_BY = new Map([
  ['commit', ['staged', 'status']],
  ['reset', ['staged']],
  ['add', ['status']],
  ['checkout', ['status']],
]);

/** The read that most likely shows what a write changes, if there is one. */
export function guessPairing(write: Listed, reads: readonly Listed[]): Pairing | undefined {
  const fields = fieldsOf(write.inputSchema);
  const candidates = reads.flatMap((read) => {
    const args = argumentsFor(read, fields);
    const score = args ? likelihood(write, read, reads) : 0;
    return args && score > 0 ? { read: read.name, args, score } : [];
  });
  const [best] = candidates.sort((a, b) => b.score - a.score);
  if (!best) return undefined;
  const naming = Object.values(best.args);
  const replacedBy = replacingField(
    write,
    fields.filter(({ path }) => !naming.includes(path)),
  );
  return { read: best.read, args: best.args, ...(replacedBy && { replacedBy }) };
}

/** For each argument of the read, the field of the write that fills it. All that the read requires must be filled. */
function argumentsFor(read: Listed, fields: ToolField[]): Pairing['args'] | undefined {
  const filled: [string, string][] = [];
  for (const wanted of fieldsOf(read.inputSchema)) {
    const usable = fields.filter(({ isList }) => wanted.isList || !isList);
    const source = wanted.path === wanted.name ? sourceOf(wanted, usable) : undefined;
    if (source) filled.push([wanted.name, source.path]);
    else if (wanted.required) return undefined;
  }
  return filled.length > 0 ? Object.fromEntries(filled) : undefined;
}

function sourceOf({ name, required }: ToolField, fields: ToolField[]): ToolField | undefined {
  const same = fields.find((field) => field.path === name);
  if (same) return isIdentifying(name) || (required && !isContentField(name)) ? same : undefined;
  if (!required || !isIdentifying(name)) return undefined;
  // A move replaces what is at its destination.
  const destination = isPathField(name) && fields.find((field) => wordsOf(field.name).includes('destination'));
  // A link between two things, such as a relation, is shown with the one that it starts from.
  const isLink = (field: ToolField) => field.name === 'from' && field.path !== 'from';
  const alike = fields.filter((field) => lastWordOf(field.name) === lastWordOf(name) || isLink(field));
  return destination || (alike.length === 1 ? alike[0] : undefined);
}

/** How well the read's name fits the write's. At 0 they are not paired. */
function likelihood(write: Listed, read: Listed, reads: readonly Listed[]): number {
  const written = wordsOf(write.name);
  const words = wordsOf(read.name);
  // Version control names its reads after what they show, and not after the writes that change it.
  const hint = SHOWN_BY.get(written.at(-1) ?? '')?.indexOf(words.at(-1) ?? '') ?? -1;
  if (hint >= 0) return 100 - hint;
  if (written.includes('directory') && words.join() === 'list,directory') return 50;
  if (isIndirect(read.name)) return 0;

  // A prefix such as `git_` says nothing.
  const isPrefix = reads.length > 1 && [write, ...reads].every(({ name }) => wordsOf(name)[0] === words[0]);
  const nouns = words.slice(isPrefix ? 1 : 0).filter((word) => !READ_VERBS.has(word));
  const shared = nouns.filter((word) => written.includes(word)).length;
  const unrelated = nouns.filter((word) => !written.includes(word) && !GENERAL_NOUNS.has(word)).length;
  if (shared === 0 && unrelated > 0) return 0;
  return 20 + 10 * shared - 3 * unrelated - (/deprecated/i.test(read.description ?? '') ? 1 : 0);
}

/** The field that holds all of the new content. With a further field, such as `mode`, the write might only append. */
function replacingField(write: Listed, fields: ToolField[]): string | undefined {
  const [only, ...others] = fields.filter(({ name }) => !isIdentifying(name));
  const replaces = wordsOf(write.name).some((word) => REPLACING_VERBS.has(word));
  return replaces && only && others.length === 0 && !only.isList && isContentField(only.path) ? only.path : undefined;
}
