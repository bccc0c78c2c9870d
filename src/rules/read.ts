import { InputError } from '../../events/errors.ts';
import { isObject, tooDeep } from '../../events/json.ts';
import { type RuleSet, ruleSet } from '../../events/rule-set.ts';
import { mistakesIn } from '../../machines/rules/mistakes.ts';
import { firstMistakes, mistakesError } from '../files/mistakes.ts';
import { readSource } from '../files/read-source.ts';
import { Reader } from '../files/reader.ts';
import { shapeOf } from '../files/shape.ts';
import type { Path, Source } from '../files/written.ts';

/** A set of rules with no mistake, and where it was written. */
export type RuleFile = { set: RuleSet; source: Source };

/** Reads a YAML or JSON file, or an object that is written as in one. Throws every mistake at once. */
export async function readRules(given: string | object): Promise<RuleFile> {
  const source = typeof given === 'string' ? await readSource(given) : { name: 'the rules', data: given };
  if (!isObject(source.data) || tooDeep(source.data))
    throw new InputError(
      `${source.name} must hold "rules", a list. "interlock rules init" writes a file to start from.`,
    );

  // An editor's `$schema` is no part of the rules, and "rules:" with nothing under it means none.
  const { $schema, ...written } = source.data;
  if (written.rules === null) written.rules = [];
  const reader = new Reader(source, 'UTC');
  for (const path of emptyFieldsIn(written)) reader.note(path, 'is empty. Give it a value, or remove it');
  const tidied = reader.tidy(shapeOf(ruleSet), written, []);
  const set = reader.parse(ruleSet, tidied, []);
  for (const { path, problem } of mistakesIn(tidied)) reader.note(path, problem);
  if (set && reader.clean) return { set, source };
  throw mistakesError(firstMistakes(source.name, reader.mistakes));
}

/** The reader takes an empty field for one that is left out. An `allow` whose `when` was lost would allow everything. */
function emptyFieldsIn(value: unknown, path: Path = []): Path[] {
  if (value === null) return path.length > 2 ? [path] : [];
  if (Array.isArray(value)) return value.flatMap((item, index) => emptyFieldsIn(item, [...path, index]));
  if (!isObject(value) || path.at(-1) === 'machine') return [];
  return Object.entries(value).flatMap(([key, field]) => emptyFieldsIn(field, [...path, key]));
}
