import { InputError } from '../../../events/errors.ts';
import type { Scenario } from '../../../events/scenario.ts';
import { canonical } from '../../assistant/canonical.ts';
import { assistant } from '../../assistant/world.ts';
import { startRun } from '../../harness/run.ts';
import { type AgentOptions, chooseAgent } from '../agent.ts';
import { writeOut } from '../files.ts';
import { play } from '../play.ts';
import type { PresentOptions } from '../present.ts';
import { resume } from '../resume.ts';
import { withStore } from '../store.ts';

type Options = AgentOptions &
  PresentOptions & { only?: string[]; repeat?: number; concurrency?: number; resume?: string };

export default async function run(names: string[], options: Options): Promise<number> {
  const { only, repeat = 1, concurrency = 1, junit } = options;
  // Found out now, and not after an hour's run.
  if (junit !== undefined) await writeOut(junit, '');
  if (options.resume !== undefined) return resume(options.resume, names, options);
  const unknown = names.find((name) => name !== 'canonical');
  if (unknown !== undefined) throw new InputError(`There is no suite "${unknown}". Use canonical.`);
  const scenarios = only ? pick(canonical, only) : canonical;
  const players = { world: assistant, agent: await chooseAgent(assistant, options) };
  const plan = { suite: 'canonical', scenarios, repeat, concurrency, diagnostic: !!only };
  return withStore(options, true, async (store) => play(await startRun(store, players, plan), players, options));
}

function pick(scenarios: readonly Scenario[], only: string[]): Scenario[] {
  const wanted = only.flatMap((ids) => ids.split(','));
  const missing = wanted.find((id) => !scenarios.some((scenario) => scenario.id === id));
  if (missing === undefined) return scenarios.filter(({ id }) => wanted.includes(id));
  const known = scenarios.slice(0, 40).map(({ id }) => id);
  throw new InputError(`There is no scenario "${missing}" in this suite. Use one of ${known.join(', ')}.`);
}
