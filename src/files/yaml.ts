import { isAlias, isMap, isNode, isScalar, isSeq, LineCounter, type Node, parseDocument, visit } from 'yaml';
import { InputError, messageOf } from '../../events/errors.ts';
import type { Path, Source } from './written.ts';

const MAX_ALIASES = 1000;
/** How many characters the aliases of one file may add, once they are written out. */
const MAX_ALIAS_CHARS = 8_000_000;

// The library's own search for a repeated key is quadratic, and a world may keep a large table by id.
const OPTIONS = { schema: 'core', merge: true, uniqueKeys: false, prettyErrors: false, logLevel: 'error' } as const;

const REMEDIES: Record<string, string> = {
  BLOCK_AS_IMPLICIT_KEY: 'Put a text that holds ": " in quotes, and indent the keys of one entry alike',
  MULTIPLE_DOCS: 'Give each document a file of its own',
  TAG_RESOLVE_FAILED: 'Put a text that begins with ! in quotes',
};

type YamlEntry = { key: unknown; value: unknown };

/** JSON is read as the YAML that it is, which gives it line numbers and finds a repeated key. */
export function parseSource(name: string, text: string): Source {
  if (/^\s*```/.test(text)) throw new InputError(`${name}:1: this is a Markdown block. Remove the lines with \`\`\`.`);
  const lineCounter = new LineCounter();
  const line = (offset = 0) => lineCounter.linePos(offset).line;
  const document = parseDocument(text, { ...OPTIONS, lineCounter });

  const problems = new Map<number, string>();
  const note = (offset: number | undefined, problem: string) => {
    if (!problems.has(line(offset))) problems.set(line(offset), `${name}:${line(offset)}: ${problem}.`);
  };
  for (const { pos, code, message } of [...document.errors, ...document.warnings]) {
    const written = text.slice(lineCounter.lineStarts[line(pos[0]) - 1], lineCounter.lineStarts[line(pos[0]) + 1]);
    const unseen = /^ *\t|:\u00a0/m.test(written) && !/\.json$/i.test(name);
    // YAML takes `!known(a) && …` for a tag, and then stumbles over what follows in many ways.
    const cause = /^[^\n"'#]*?: +!/.test(written) ? 'TAG_RESOLVE_FAILED' : code;
    const remedy = unseen
      ? 'There is a tab or a no-break space here. Use plain spaces'
      : (REMEDIES[cause] ?? 'Check the indentation, brackets and commas here, and put odd texts in quotes');
    note(pos[0], `${message.split(/;|\n/)[0]}. ${remedy}`);
  }
  const anchors = new Map<string, Node>();
  const targets = new Map<unknown, unknown>();
  /** Where each alias stands, and how many characters all the aliases up to it add. */
  const added: { at: number; chars: number }[] = [];
  const addedBefore = (offset: number) => added.findLast(({ at }) => at < offset)?.chars ?? 0;
  const tables = new Map<unknown, Map<PropertyKey | undefined, YamlEntry>>();
  if (problems.size === 0)
    visit(document, {
      Node(_, node) {
        const at = node.range?.[0];
        if (node.anchor) anchors.set(node.anchor, node);
        if (isScalar(node) && node.type === 'PLAIN' && /^\d/.test(node.comment ?? ''))
          note(at, 'YAML drops the # and all that follows it. Put the text in quotes');
        if (node.tag === '!') note(at, 'YAML drops a ! at the start. Put the text in quotes');
        const rest = isMap(node) && node.flow && node.items.slice(1).find(({ value }) => value === null)?.key;
        if (isNode(rest))
          note(rest.range?.[0], 'inside { }, a comma ends a value. Put a text in quotes, and a list in [ ]');
        if (isMap(node)) {
          const table = new Map<PropertyKey | undefined, YamlEntry>();
          tables.set(node, table);
          const values = new Set<unknown>();
          for (const pair of node.items) {
            if (!isScalar(pair.key)) continue;
            if (values.has(pair.key.value)) note(pair.key.range?.[0], 'Map keys must be unique. Keep one of the two');
            values.add(pair.key.value);
            if (!table.has(pair.key.source)) table.set(pair.key.source, pair);
          }
        }
        if (!isAlias(node)) return undefined;
        if (!anchors.has(node.source))
          note(at, `*${node.source} names no anchor. Put a text that begins with * in quotes`);
        targets.set(node, anchors.get(node.source));
        const [start = 0, end = 0] = anchors.get(node.source)?.range ?? [];
        const chars = addedBefore(Infinity) + end - start + addedBefore(end) - addedBefore(start);
        added.push({ at: at ?? 0, chars });
        if (at !== undefined && at < end)
          note(at, `*${node.source} names a value that holds itself. Write the value out`);
        else if (chars > MAX_ALIAS_CHARS)
          note(at, `the aliases up to here expand to more than ${MAX_ALIAS_CHARS / 1e6} MB. Use fewer aliases`);
        else if (targets.size > MAX_ALIASES)
          note(at, `there are more than ${MAX_ALIASES} aliases. Write the values out`);
        else return undefined;
        return visit.BREAK;
      },
    });
  if (problems.size > 0) throw new InputError([...problems.values()].slice(0, 20).join('\n'));

  function entryOf(parent: unknown, step: PropertyKey): YamlEntry | undefined {
    const node = targets.get(parent) ?? parent;
    if (isSeq(node) && typeof step === 'number') return { key: node.items[step], value: node.items[step] };
    if (isSeq(node)) return node.items.map((each) => entryOf(each, step)).find(Boolean);
    const table = tables.get(node);
    return table && (table.get(step) ?? entryOf(table.get('<<')?.value, step));
  }
  function walk(path: Path): (YamlEntry | undefined)[] {
    const entries: (YamlEntry | undefined)[] = [{ key: document.contents, value: document.contents }];
    for (const step of path) entries.push(entryOf(entries.at(-1)?.value, step));
    return entries;
  }

  try {
    return {
      name,
      data: document.toJS({ maxAliasCount: MAX_ALIASES + 1 }),
      lineOf: (path) =>
        line(
          walk(path)
            .map((entry) => entry?.key)
            .findLast(isNode)?.range?.[0],
        ),
      typed(path) {
        const found = walk(path).at(-1)?.value;
        const node = targets.get(found) ?? found;
        return isScalar(node) ? node.source : undefined;
      },
    };
  } catch (error) {
    throw new InputError(`${name}: ${messageOf(error)}. Write the values out, with fewer aliases.`);
  }
}
