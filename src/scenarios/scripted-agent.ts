import { InputError } from '../../events/errors.ts';
import type { Agent, World } from '../harness/world.ts';
import { ANSWER_KEY, answerKey } from './files/answer-key.ts';

/** One of a world's own scripted agents, or the answer key, which every world has. */
export function scriptedAgent(world: World, name: string): Agent {
  const { agents = {} } = world;
  const agent = Object.hasOwn(agents, name) ? agents[name] : undefined;
  if (agent) return agent;
  if (name === ANSWER_KEY)
    return { kind: 'scripted', name, open: (brief, scenario) => answerKey(world, scenario).open(brief, scenario) };
  const known = [...Object.keys(agents), ANSWER_KEY].join(', ');
  throw new InputError(`There is no scripted agent "${name}". Use one of ${known}, or name a model with --provider.`);
}
