import { InputError } from '../../events/errors.ts';
import { assistant } from '../assistant/world.ts';
import type { World } from '../harness/world.ts';

export function worldCalled(name = assistant.name): World {
  if (name === assistant.name) return assistant;
  throw new InputError(`There is no world called "${name}".`);
}
