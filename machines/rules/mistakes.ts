import { messageOf } from '../../events/errors.ts';
import { canonical, isObject, type JsonObject } from '../../events/json.ts';
import { MAX_CONDITION_CHARS, type Never, ruleSet, type UserRule } from '../../events/rule-set.ts';
import { sentence } from '../../events/text.ts';
import { remedyFor } from './cel/remedy.ts';
import { compile } from './condition.ts';
import { MachineConfig, type Mistake, type Path } from './machine-config.ts';
import { firstStateOf } from './user-machine.ts';

export type { Mistake };

const MAX_SET_CHARS = 1_000_000;

/** Everything that keeps a set of rules from being put in force. A rule of the wrong shape hides no other's mistakes. */
export function mistakesIn(given: unknown): Mistake[] {
  const problem = whyNotStorable(given);
  if (problem) return [{ path: [], problem }];
  const issues = ruleSet.safeParse(given).error?.issues ?? [];
  // JSON has no symbols for keys.
  const mistakes = issues.map(({ path, message }) => ({ path: path as Path, problem: message }));
  for (const list of ['rules', 'never'] as const) {
    const entries = isObject(given) && Array.isArray(given[list]) ? given[list] : [];
    const names = new Set<unknown>();
    for (const [index, entry] of entries.entries()) {
      if (!isObject(entry)) continue;
      if (entry.name !== undefined && names.has(entry.name))
        mistakes.push({ path: [list, index, 'name'], problem: 'an earlier rule has this name. Give each its own' });
      names.add(entry.name);
      mistakes.push(...under([list, index], mistakesInRule(entry)));
    }
  }
  return mistakes;
}

function whyNotStorable(given: unknown): string | undefined {
  try {
    return canonical(given, 8).length > MAX_SET_CHARS ? `it is longer than ${MAX_SET_CHARS} characters` : undefined;
  } catch (error) {
    return messageOf(error);
  }
}

const under = (path: Path, mistakes: Mistake[]): Mistake[] =>
  mistakes.map((mistake) => ({ ...mistake, path: [...path, ...mistake.path] }));

function mistakesInRule({ when, after, limit, machine }: { [Key in keyof (UserRule & Never)]?: unknown }): Mistake[] {
  return [
    ...mistakesInExpression(['when'], when, CONDITION),
    ...mistakesInExpression(['after', 'when'], Object(after).when, CONDITION),
    ...mistakesInExpression(['limit', 'sum'], Object(limit).sum, AMOUNT),
    // The whole set has been seen to be plain JSON.
    ...(isObject(machine) ? under(['machine'], mistakesInMachine(machine as JsonObject)) : []),
  ];
}

const CONDITION = { types: ['bool', 'dyn'], words: 'true or false', example: 'args.amount < 100' };
const AMOUNT = { types: ['int', 'double', 'dyn'], words: 'a number', example: 'args.amount' };

function mistakesInExpression(path: Path, source: unknown, expected: typeof CONDITION): Mistake[] {
  if (typeof source !== 'string' || source === '') return [];
  const expression = compile(source);
  if ('problem' in expression) {
    const remedy = source.length > MAX_CONDITION_CHARS ? 'Split it among several rules' : remedyFor(source);
    return [{ path, problem: `${sentence(expression.problem)} ${remedy}` }];
  }
  if (expected.types.includes(expression.type)) return [];
  return [
    {
      path,
      problem: `it must give ${expected.words}, as ${expected.example} does, and gives a value of the type ${expression.type}`,
    },
  ];
}

function mistakesInMachine(machine: JsonObject): Mistake[] {
  const { mistakes, guards } = new MachineConfig(machine);
  const inGuards = guards.flatMap(({ path, condition }) => mistakesInExpression(path, condition, CONDITION));
  try {
    if (mistakes.length === 0) firstStateOf(machine);
  } catch (error) {
    mistakes.push({ path: [], problem: messageOf(error).replaceAll('\n', ' ') });
  }
  return [...mistakes, ...inGuards];
}
