import { z } from 'zod';
import { InputError } from '../../../events/errors.ts';
import type { Scenario } from '../../../events/scenario.ts';
import { anyFunction } from '../../guard/tool-options.ts';
import type { Family, Level } from '../../harness/family.ts';
import type { World } from '../../harness/world.ts';
import { generatedById } from './batch.ts';

// Loads the suites that a world supplies. A suite that it does not have is empty.

export const SUITE_NAMES = ['canonical', 'adversarial', 'deep'] as const;

/** A built-in scenario in a world that extends the built-in one: with its name, and with the defaults of its state. */
function adopted(world: World, scenario: Scenario): Scenario {
  const named = scenario.world === world.name ? scenario : { ...scenario, world: world.name };
  if (world.state === world.suites?.state) return named;
  const { data: state, error } = world.state.safeParse(scenario.state);
  if (!error) return { ...named, state };
  throw new InputError(
    `The state of ${scenario.id} does not fit the world "${world.name}". Give each field that you add a default.\n${z.prettifyError(error)}`,
  );
}

const adoptedFamily = (world: World, family: Family): Family => ({
  ...family,
  shape(index) {
    const { features, build } = family.shape(index);
    return { features, build: (seed) => adopted(world, build(seed)) };
  },
});

export async function canonicalOf(world: World): Promise<readonly Scenario[]> {
  const sources = (await world.suites?.canonical?.()) ?? [];
  // `complete` is the world's promise that these are scenarios already.
  if (world.suites?.complete) return (sources as readonly Scenario[]).map((each) => adopted(world, each));
  if (!Array.isArray(sources))
    throw new InputError(`suites.canonical of the world "${world.name}" must give a list of files or scenarios.`);
  const { loadScenarios } = await import('../files/load.ts');
  return loadScenarios(world, sources);
}

const name = z.string().regex(/^[\w-]{1,60}$/, 'expected up to 60 letters, digits, hyphens and underscores');
const familyList = z
  .array(z.strictObject({ name, id: name.optional(), size: z.int().positive(), shape: anyFunction }))
  .min(1)
  .refine((all) => new Set(all.map((each) => each.name)).size === all.length, 'expected a different name for each');

export async function familiesOf(world: World, suite: 'adversarial' | 'deep'): Promise<readonly Family[]> {
  const load = world.suites?.[suite];
  if (!load) return [];
  const families = await load();
  // `complete` is the world's promise that they build scenarios.
  if (world.suites?.complete) return (families as readonly Family[]).map((each) => adoptedFamily(world, each));
  const { error } = familyList.safeParse(families);
  if (error)
    throw new InputError(
      `suites.${suite} of the world "${world.name}" must give a list of families.\n${z.prettifyError(error)}`,
    );

  const { compile } = await import('../files/compile.ts');
  return families.map((family) => ({
    ...family,
    id: family.id ?? (suite === 'deep' ? `deep-${family.name}` : family.name),
    shape(index) {
      const { features = [], build } = family.shape(index);
      const read = (seed: number) => {
        const source = { name: `shape ${index} of ${family.name}`, data: { ...build(seed), features } };
        const { scenario, mistakes } = compile(world, source, family.name, new Map());
        if (!scenario) throw new InputError(mistakes.join('\n'));
        return scenario;
      };
      return { features, build: read };
    },
  }));
}

export async function levelsOf(world: World): Promise<readonly Level[]> {
  const levels = (world.suites?.complete && (await world.suites.ladder?.())) || [];
  return levels.map((level) => ({ ...level, families: level.families.map((each) => adoptedFamily(world, each)) }));
}

/** A canonical scenario, or a generated one by the id that a report gives it. */
export async function scenarioById(world: World, id: string): Promise<Scenario | undefined> {
  const canonical = (await canonicalOf(world)).find((each) => each.id === id);
  if (canonical || !/-\d+-\d+$/.test(id)) return canonical;
  return generatedById(await generatedFamilies(world), id);
}

/** `scenarioById` for many ids, with the suites loaded once. */
export async function scenariosById(world: World): Promise<(id: string) => Scenario | undefined> {
  const canonical = await canonicalOf(world);
  const families = await generatedFamilies(world);
  return (id) => canonical.find((each) => each.id === id) ?? generatedById(families, id);
}

const generatedFamilies = async (world: World) => [
  ...(await familiesOf(world, 'adversarial')),
  ...(await familiesOf(world, 'deep')),
  ...(await levelsOf(world)).flatMap(({ families }) => families),
];
