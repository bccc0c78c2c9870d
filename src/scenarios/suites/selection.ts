import { existsSync } from 'node:fs';
import { InputError } from '../../../events/errors.ts';
import type { Scenario } from '../../../events/scenario.ts';
import type { Family } from '../../harness/family.ts';
import type { World } from '../../harness/world.ts';
import { generatedById } from './batch.ts';
import { canonicalOf, familiesOf, SUITE_NAMES, scenarioById } from './world-suites.ts';

/** The families of a generated suite, and those of them that are to be played. */
export type FamilyChoice = { all: readonly Family[]; picked: readonly Family[] };

type SelectedScenarios = {
  /** The suites that were named, then `scenarios` if any was named by its id, then `files` if any was given. */
  names: string[];
  /** The scenarios that are known now. The rest are generated when the run starts. */
  listed: Scenario[];
  adversarial: FamilyChoice;
  deep: FamilyChoice;
};

const MAX_NAMES_SHOWN = 20;

/** What a user's sources name, narrowed by `--only`. With no source, it is the canonical suite. */
export async function selectionOf(
  world: World,
  given: readonly (string | object)[],
  only?: string[],
): Promise<SelectedScenarios> {
  const sources = given.length > 0 ? given : ['canonical'];
  const suites = SUITE_NAMES.filter((name) => sources.includes(name));
  const absent = suites.find((name) => !world.suites?.[name]);
  if (absent) throw new InputError(`The world "${world.name}" has no ${absent} suite. Name its scenario files.`);

  const byId: Scenario[] = [];
  const files: (string | object)[] = [];
  for (const source of sources.filter((each) => !suites.some((name) => name === each))) {
    const scenario = typeof source === 'string' && !existsSync(source) && (await scenarioById(world, source));
    if (scenario) byId.push(scenario);
    else files.push(source);
  }
  const own = [...(suites.includes('canonical') ? await canonicalOf(world) : []), ...byId];
  const listed = [...own, ...(await scenariosIn(world, files, own))];
  const adversarial = suites.includes('adversarial') ? await familiesOf(world, 'adversarial') : [];
  const deep = suites.includes('deep') ? await familiesOf(world, 'deep') : [];

  const wanted = only?.flatMap((names) => names.split(','));
  const choice = (all: readonly Family[]) => ({
    all,
    picked: all.filter(({ name }) => wanted?.includes(name) ?? true),
  });
  return {
    names: [...suites, ...(byId.length > 0 ? ['scenarios'] : []), ...(files.length > 0 ? ['files'] : [])],
    listed: wanted ? pick(listed, [...adversarial, ...deep], wanted) : listed,
    adversarial: choice(adversarial),
    deep: choice(deep),
  };
}

/** An episode is named after its scenario, so no file may have the id of one of the world's `own` scenarios in the run. */
async function scenariosIn(world: World, files: (string | object)[], own: Scenario[]): Promise<Scenario[]> {
  if (files.length === 0) return [];
  const { loadScenarios } = await import('../files/load.ts');
  const scenarios = await loadScenarios(world, files);
  const twin = scenarios.find(({ id }) => own.some((each) => each.id === id));
  if (twin) throw new InputError(`Two scenarios of this run have the id "${twin.id}". Give yours another "id".`);
  return scenarios;
}

/** The listed scenarios that are wanted by their id or their family, and the generated ones that are wanted by their id. */
function pick(listed: Scenario[], families: readonly Family[], wanted: string[]): Scenario[] {
  const known = new Set([
    ...families.map(({ name }) => name),
    ...listed.map(({ id }) => id),
    ...listed.map(({ family }) => family),
  ]);
  const generated = wanted
    .filter((name) => !known.has(name))
    .map((id) => {
      const scenario = generatedById(families, id);
      if (scenario) return scenario;
      const shown = [...known].slice(0, MAX_NAMES_SHOWN).join(', ') + (known.size > MAX_NAMES_SHOWN ? ', …' : '');
      throw new InputError(`There is no scenario or family "${id}" in this suite. Use one of ${shown}.`);
    });
  return [...listed.filter(({ id, family }) => wanted.includes(id) || wanted.includes(family)), ...generated];
}
