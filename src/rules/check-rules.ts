import { randomInt } from 'node:crypto';
import { z } from 'zod';
import { InputError } from '../../events/errors.ts';
import type { RuleSet } from '../../events/rule-set.ts';
import { guardOptions } from '../guard/guard.ts';
import { byName } from '../guard/offered-tools.ts';
import type { Tool } from '../guard/tool.ts';
import type { RulesReport } from './check.ts';

export type CheckRulesOptions = {
  /** The path of a rule file, or an object that is written as in one. */
  rules: string | object;
  tools: readonly Tool[];
  /** What conditions see as `connector`. */
  conversation?: string;
  /** Valid arguments, by tool, for tools whose schemas are not enough to make some up. */
  examples?: Record<string, readonly unknown[]>;
  seed?: number;
};

/** What `interlock rules check` does, for a program's own tools. It runs none of them. `rules` is ready for `setRules`. */
export async function checkRules(given: CheckRulesOptions): Promise<RulesReport & { rules: RuleSet }> {
  const options = z.strictObject({
    rules: z.union([z.string(), z.looseObject({})], 'expected the path of a file, or { rules, never }'),
    tools: guardOptions.shape.tools,
    conversation: guardOptions.shape.conversation.default('check'),
    examples: z.record(z.string(), z.array(z.unknown())).optional(),
    seed: z.int32().default(randomInt(2 ** 31)),
  });
  const parsed = options.safeParse(given);
  if (!parsed.success) throw new InputError(`checkRules was given wrong options.\n${z.prettifyError(parsed.error)}`);
  const { conversation, examples, seed } = parsed.data;
  // These load fast-check and the CEL library, which importing the guard must not pay for.
  const [{ readRules }, { checkRuleFile }] = await Promise.all([import('./read.ts'), import('./check.ts')]);
  const file = await readRules(given.rules);
  const tools = [...byName(given.tools).values()];
  return { ...(await checkRuleFile(file, [{ connector: conversation, tools, examples }], seed)), rules: file.set };
}
