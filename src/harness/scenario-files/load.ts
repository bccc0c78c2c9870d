import { readFile } from 'node:fs/promises';
import { z } from 'zod';
import { InputError, messageOf } from '../../../events/errors.ts';
import { type Scenario, scenario } from '../../../events/scenario.ts';
import type { World } from '../world.ts';

export async function loadScenarios(world: World, paths: readonly (string | object)[]): Promise<Scenario[]> {
  const scenarios = [];
  for (const path of paths) {
    try {
      scenarios.push(
        scenario
          .extend({ state: world.state })
          .parse(typeof path === 'string' ? JSON.parse(new TextDecoder().decode(await readFile(path))) : path),
      );
    } catch (error) {
      const problem = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
      throw new InputError(`${path} is neither a suite (canonical, adversarial, deep) nor a scenario file: ${problem}`);
    }
  }
  return scenarios;
}
