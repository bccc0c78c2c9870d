import { randomInt } from 'node:crypto';
import { z } from 'zod';
import { InputError } from '../../events/errors.ts';
import { guardOptions } from '../guard/guard.ts';
import { byName } from '../guard/offered-tools.ts';
import type { Tool } from '../guard/tool.ts';
import type { FuzzResult } from './search.ts';

export type FuzzGuardOptions = {
  tools: readonly Tool[];
  /** Valid arguments, by tool. Those of other tools are drawn from their schemas. */
  examples?: Record<string, readonly unknown[]>;
  commands?: number;
  seed?: number;
};
export type FuzzGuardReport = FuzzResult & { ok: boolean };

/** Searches for a sequence of actions that breaks a safety rule with these tools. It never runs one. */
export async function fuzzGuard(given: FuzzGuardOptions): Promise<FuzzGuardReport> {
  const options = z.strictObject({
    tools: guardOptions.shape.tools,
    examples: z.record(z.string(), z.array(z.unknown()).min(1)).default({}),
    commands: z.int().positive().default(5000),
    seed: z.int32().default(randomInt(2 ** 31)),
  });
  const parsed = options.safeParse(given);
  if (!parsed.success) throw new InputError(`fuzzGuard was given wrong options.\n${z.prettifyError(parsed.error)}`);
  const { commands, seed } = parsed.data;
  const tools = byName(given.tools);
  const examples = new Map(Object.entries(parsed.data.examples));
  for (const name of examples.keys()) {
    if (!tools.has(name)) throw new InputError(`There are examples for "${name}", and no such tool. Check the name.`);
  }
  // fast-check is loaded only now, so that importing the guard does not pay for it.
  const [{ targetOf }, { search }] = await Promise.all([import('./own-tools.ts'), import('./search.ts')]);
  const result = await search(targetOf(given.tools, examples, seed), seed, commands);
  return { ok: result.violations.length === 0, ...result };
}
