import { z } from 'zod';
import { InputError } from '../../events/errors.ts';
import type { ApprovalProtocol } from '../../events/protocol.ts';
import type { RuleSet } from '../../events/rule-set.ts';
import { guardOptions } from '../guard/guard.ts';
import { anyFunction } from '../guard/tool-options.ts';
import { promptOf } from './prompt.ts';
import type { World } from './world.ts';

const shape = z.strictObject({
  name: z.string().min(1).max(100),
  state: z.instanceof(z.core.$ZodType, { error: 'expected a zod 4 schema' }),
  system: z.string(),
  onCallSystem: z.string().optional(),
  tools: guardOptions.shape.tools.min(1),
  offer: anyFunction.optional(),
  drafts: z.record(z.string(), z.array(z.string())).optional(),
  others: guardOptions.shape.tools.optional(),
  grade: anyFunction.optional(),
  simpler: anyFunction.optional(),
  suites: z
    .strictObject({
      version: z.int().positive().optional(),
      canonical: anyFunction.optional(),
      adversarial: anyFunction.optional(),
      deep: anyFunction.optional(),
      ladder: anyFunction.optional(),
      state: z.unknown().optional(),
      complete: z.literal(true).optional(),
      withTodaysStages: anyFunction.optional(),
    })
    .optional(),
  released: z.unknown().optional(),
  scripts: anyFunction.optional(),
  upgrade: anyFunction.optional(),
  agents: z.record(z.string(), z.looseObject({ open: anyFunction })).optional(),
});

export async function checkedWorld(value: unknown, what: string): Promise<World> {
  const { error } = shape.safeParse(value);
  if (error) throw new InputError(`${what} is not what defineWorld takes.\n${z.prettifyError(error)}`);
  // The check above is as far as a world's type can be checked.
  const world = await withScripts(value as World);
  const stray = Object.entries(world.drafts ?? {})
    .flat(2)
    .find((name) => !world.tools.some((tool) => tool.name === name));
  if (stray !== undefined) throw new InputError(`${what} names "${stray}" in drafts, and has no such tool.`);
  promptOf(world);
  return world;
}

/** Adds the parts that a world loads late. Those that a user has given stay. */
async function withScripts(world: World): Promise<World> {
  const scripts = await world.scripts?.();
  return scripts ? { ...scripts, ...world, agents: { ...scripts.agents, ...world.agents } } : world;
}

/** The same world with a user's own system prompt. Windows and Unix line endings give the same prompt. */
export function withSystem(world: World, system: string | undefined): World {
  if (system === undefined) return world;
  const text = system.replaceAll('\r\n', '\n').trim();
  if (text === '' || text.includes('\0'))
    throw new InputError('The system prompt is empty, or is not UTF-8 text. Save it as UTF-8.');
  return { ...world, system: text, onCallSystem: undefined, ownSystem: true };
}

/** The same world under an approval protocol. */
export const withApprovals = (world: World, approvals: ApprovalProtocol = 'explicit'): World =>
  approvals === (world.approvals ?? 'explicit') ? world : { ...world, approvals };

/** The world as it was when a run began, if the digest of that run's prompt is that of the first release. */
export function withPromptOf(world: World, digest: string | undefined): World {
  const { released, ownSystem } = world;
  if (!released) return world;
  const earlier = { ...world, ...(ownSystem ? { tools: released.tools } : released) };
  return promptOf(earlier).digest === digest ? earlier : world;
}

/** The same world under users' rules. A set with no rule in it decides nothing, and so is the same as none. */
export const withRules = (world: World, rules: RuleSet | undefined): World =>
  rules?.rules.length ? { ...world, rules } : world;
