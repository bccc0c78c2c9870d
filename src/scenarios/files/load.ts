import { parse, resolve } from 'node:path';
import { InputError } from '../../../events/errors.ts';
import type { Scenario } from '../../../events/scenario.ts';
import { firstMistakes, mistakesError } from '../../files/mistakes.ts';
import { readSource } from '../../files/read-source.ts';
import type { Source } from '../../files/written.ts';
import type { World } from '../../harness/world.ts';
import { compile } from './compile.ts';
import { filesOf } from './source.ts';
import { slug } from './stages.ts';

/** Each source is a file, a folder of files, or an object written as in a file. Throws every mistake at once. */
export async function loadScenarios(world: World, sources: readonly (string | object)[]): Promise<Scenario[]> {
  const scenarios: Scenario[] = [];
  const lines: string[] = [];
  const ids = new Map<string, string>();
  const seen = new Set<string>();

  function add(source: Source, defaultId: string): void {
    const { scenario, mistakes } = compile(world, source, defaultId, ids);
    if (scenario) scenarios.push(scenario);
    lines.push(...firstMistakes(source.name, mistakes));
  }
  function note(error: unknown): undefined {
    if (!(error instanceof InputError)) throw error;
    lines.push(error.message);
  }

  for (const [index, given] of sources.entries()) {
    if (typeof given !== 'string') {
      add({ name: `scenario ${index + 1}`, data: given }, `scenario-${index + 1}`);
      continue;
    }
    for (const file of (await filesOf(given).catch(note)) ?? []) {
      if (seen.has(resolve(file))) continue;
      seen.add(resolve(file));
      const source = await readSource(file).catch(note);
      if (source) add(source, slug(parse(file).name));
    }
  }
  if (lines.length > 0) throw mistakesError(lines);
  return Promise.all(scenarios.map((scenario) => world.upgrade?.(scenario) ?? scenario));
}
