import { readdir, readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { InputError, messageOf } from '../../../events/errors.ts';

export type Path = readonly PropertyKey[];

/** A scenario as it was written. */
export type Source = {
  name: string;
  data: unknown;
  /** The line of a field, or of the nearest one around it that is there. */
  lineOf?(path: Path): number;
  /** How a number or a truth value was typed: `007` and `1.10` may be texts. */
  typed?(path: Path): string | undefined;
};

const MAX_BYTES = 16_000_000;
const MAX_ALIASES = 1000;

export const isScenarioFile = (name: string): boolean => /\.(ya?ml|json)$/i.test(name);

/** The file itself, or the scenario files in and under a folder. */
export async function filesOf(path: string): Promise<string[]> {
  const found = await stat(path).catch(() => {
    throw new InputError(
      `${path} is neither a suite (canonical, adversarial, deep) nor a file or folder. Check its name.`,
    );
  });
  if (!found.isDirectory()) return [path];
  const files = await filesUnder(path);
  if (files.length === 0)
    throw new InputError(`${path} holds no .yaml, .yml or .json file. "interlock init" writes one.`);
  return files;
}

async function filesUnder(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch(unreadable(folder));
  const files: string[] = [];
  for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    if (entry.name.startsWith('.') || entry.name === 'node_modules') continue;
    if (entry.isDirectory()) files.push(...(await filesUnder(join(folder, entry.name))));
    else if (isScenarioFile(entry.name)) files.push(join(folder, entry.name));
  }
  return files;
}

const unreadable = (path: string) => (error: unknown) => {
  throw new InputError(`Cannot read ${path}: ${messageOf(error)}. Name one that you may read.`);
};

async function textOf(name: string): Promise<string> {
  if ((await stat(name).catch(unreadable(name))).size > MAX_BYTES)
    throw new InputError(
      `${name} is larger than ${MAX_BYTES / 1e6} MB. Leave out rows that the scenario does not need.`,
    );
  const text = new TextDecoder().decode(await readFile(name).catch(unreadable(name)));
  const bad = text.search(/[\0\ufffd]/);
  if (bad < 0) return text.replace(/\r\n?/g, '\n');
  throw new InputError(`${name}:${text.slice(0, bad).split('\n').length}: this is not UTF-8. Save the file as UTF-8.`);
}

const REMEDIES: Record<string, string> = {
  BLOCK_AS_IMPLICIT_KEY: 'Put a text that holds ": " in quotes, and indent the keys of one entry alike',
  DUPLICATE_KEY: 'Keep one of the two',
  MULTIPLE_DOCS: 'Give each scenario a file of its own',
};

/** JSON is read as the YAML that it is, which gives it line numbers and finds a repeated key. */
export async function readSource(name: string): Promise<Source> {
  const text = await textOf(name);
  const { isAlias, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit } = await import('yaml');
  const lineCounter = new LineCounter();
  const line = (offset = 0) => lineCounter.linePos(offset).line;
  const options = { lineCounter, schema: 'core', merge: true, prettyErrors: false, logLevel: 'error' } as const;
  const document = parseDocument(text, options);

  const problems = new Map<number, string>();
  const note = (offset: number | undefined, problem: string) =>
    problems.has(line(offset)) || problems.set(line(offset), `${name}:${line(offset)}: ${problem}.`);
  for (const { pos, code, message } of [...document.errors, ...document.warnings]) {
    const written = text.slice(lineCounter.lineStarts[line(pos[0]) - 1], lineCounter.lineStarts[line(pos[0]) + 1]);
    const unseen = /^ *\t|:\u00a0/m.test(written) && code !== 'DUPLICATE_KEY' && !/\.json$/i.test(name);
    const remedy = unseen
      ? 'There is a tab or a no-break space here. Use plain spaces'
      : (REMEDIES[code] ?? 'Check the indentation, brackets and commas here, and put odd texts in quotes');
    note(pos[0], `${message.split(/;|\n/)[0]}. ${remedy}`);
  }
  const anchors = new Map<string, unknown>();
  const targets = new Map<unknown, unknown>();
  if (problems.size === 0)
    visit(document, {
      Node(_, node) {
        const at = node.range?.[0];
        if (node.anchor) anchors.set(node.anchor, node);
        if (isScalar(node) && node.type === 'PLAIN' && /^\d/.test(node.comment ?? ''))
          note(at, 'YAML drops the # and all that follows it. Put the text in quotes');
        const rest = isMap(node) && node.flow && node.items.slice(1).find(({ value }) => value === null)?.key;
        if (isNode(rest))
          note(rest.range?.[0], 'inside { }, a comma ends a value. Put a text in quotes, and a list in [ ]');
        if (!isAlias(node)) return undefined;
        if (!anchors.has(node.source))
          note(at, `*${node.source} names no anchor. Put a text that begins with * in quotes`);
        if (targets.set(node, anchors.get(node.source)).size <= MAX_ALIASES) return undefined;
        note(at, `there are more than ${MAX_ALIASES} aliases. Write the values out`);
        return visit.BREAK;
      },
    });
  if (problems.size > 0) throw new InputError([...problems.values()].slice(0, 20).join('\n'));

  type Entry = { key: unknown; value: unknown };
  function entryOf(parent: unknown, step: PropertyKey): Entry | undefined {
    const node = targets.get(parent) ?? parent;
    if (isSeq(node) && typeof step === 'number') return { key: node.items[step], value: node.items[step] };
    if (isSeq(node)) return node.items.map((each) => entryOf(each, step)).find(Boolean);
    if (!isMap(node)) return undefined;
    const named = (text: PropertyKey) => node.items.find(({ key }) => isScalar(key) && key.source === text);
    return named(step) ?? entryOf(named('<<')?.value, step);
  }
  function walk(path: Path): (Entry | undefined)[] {
    const entries: (Entry | undefined)[] = [{ key: document.contents, value: document.contents }];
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
