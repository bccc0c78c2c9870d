import { readFile } from 'node:fs/promises';
import { pathToFileURL } from 'node:url';
import { InputError, messageOf } from '../../events/errors.ts';
import type { Event } from '../../events/event.ts';
import { useFileAs } from '../../events/file-roles.ts';
import type { ApprovalProtocol } from '../../events/protocol.ts';
import type { RuleSet } from '../../events/rule-set.ts';
import type { Scenario } from '../../events/scenario.ts';
import { decodeTextFile } from '../../events/text-file.ts';
import type { NormaliseArguments } from '../../snapshots/episode.ts';
import type { Run } from '../../snapshots/run.ts';
import { assistant } from '../assistant/world.ts';
import { checkedWorld, withApprovals, withPromptOf, withRules, withSystem } from '../harness/own-world.ts';
import { gradedBy } from '../harness/player.ts';
import type { World } from '../harness/world.ts';

export type WorldOptions = { world?: string; system?: string; approvals?: ApprovalProtocol };

/** Code is loaded only from a path that the user gives, never from one in a log. */
export async function loadWorld({ world, system, approvals }: WorldOptions): Promise<World> {
  for (const path of [world, system]) if (path !== undefined) useFileAs('input', path);
  const failed = (path: string) => (error: unknown) => {
    throw new InputError(`Cannot load ${path}: ${messageOf(error)}`);
  };
  const module = world === undefined ? undefined : await import(pathToFileURL(world).href).catch(failed(world));
  if (module && module.default === undefined)
    throw new InputError(`${world} has no default export. Write "export default defineWorld({ … })".`);
  const text = system === undefined ? undefined : decodeTextFile(system, await readFile(system).catch(failed(system)));
  const loaded = module ? await checkedWorld(module.default, `The default export of ${world}`) : assistant;
  return withApprovals(withSystem(loaded, text), approvals);
}

/** How the options of a command changed the built-in world. */
export type WorldVariant = { system?: string; approvals?: ApprovalProtocol; rules?: RuleSet };

/**
 * The data from which a thread can make `world` again. A user's own world has none: its module may keep state between
 * episodes, or do something as it loads, so it is loaded only once.
 */
export const variantOf = (
  { system, ownSystem, approvals, rules }: World,
  options: WorldOptions,
): WorldVariant | undefined =>
  options.world === undefined ? { system: ownSystem && system, approvals, rules } : undefined;

export const worldOfVariant = ({ system, approvals, rules }: WorldVariant): World =>
  withRules(withApprovals(withSystem(assistant, system), approvals), rules);

/** `world`, if it is the one that a recording names. */
export function asRecorded(world: World, name = world.name): World {
  if (name === world.name) return world;
  throw new InputError(
    `This was recorded in the world "${name}", not "${world.name}". Give that world's module with --world.`,
  );
}

/** The world in which to play more of a run, under its protocol and its rules. `scenario` is any one of the run's. */
export async function worldOfRun(
  { id, settings }: Pick<Run, 'id' | 'settings'>,
  scenario: Scenario | undefined,
  options: WorldOptions,
): Promise<World> {
  if (settings.system !== undefined && options.system === undefined) {
    throw new InputError(
      `Run ${id} had a system prompt of its own, and only its digest is stored. Give the file again with --system.`,
    );
  }
  const world = asRecorded(await loadWorld({ ...options, approvals: settings.approvals }), scenario?.world);
  return withRules(withPromptOf(world, settings.prompt), settings.rules);
}

/** How an episode's world spells arguments for grading. Without the world's module, they are compared as they are. */
export async function gradingOf(
  [first]: readonly Event[],
  options: WorldOptions,
): Promise<NormaliseArguments | undefined> {
  if (first?.type !== 'episode.started') return undefined;
  const world = await loadWorld(options);
  const { scenario } = first.data;
  return world.name === scenario.world ? gradedBy(world, scenario) : undefined;
}
