import { startRun } from '../../harness/run.ts';
import { historyOf } from '../../harness/suites/history.ts';
import { type AgentOptions, chooseAgent } from '../agent.ts';
import { writeOut } from '../files.ts';
import { play } from '../play.ts';
import type { PresentOptions } from '../present.ts';
import { resume } from '../resume.ts';
import { withStore } from '../store.ts';
import { type SuiteOptions, suiteOf } from '../suites.ts';
import { worldCalled } from '../worlds.ts';

type Options = AgentOptions &
  PresentOptions &
  SuiteOptions & { concurrency?: number; resume?: string; diagnostic?: boolean };

export default async function run(names: string[], options: Options): Promise<number> {
  const { only, repeat = 1, concurrency = 1, junit } = options;
  // Found out now, and not after an hour's run.
  if (junit !== undefined) await writeOut(junit, '');
  if (options.resume !== undefined) return resume(options.resume, names, options);
  const world = worldCalled();
  const suite = await suiteOf(world, names, options);
  const agent = await chooseAgent(world, options);
  const players = { world, agent };

  return withStore(options, true, async (store) => {
    const history = suite.name === 'adversarial' ? await historyOf(store, agent) : [];
    const context = agent.settings?.contextLength ?? options.context;
    const chosen = await suite.choose({ history, context, maxTokens: agent.settings?.maxTokens });
    const plan = {
      ...chosen,
      suite: suite.name,
      version: suite.version,
      repeat,
      concurrency,
      diagnostic: !!(only || options.diagnostic),
    };
    return play(await startRun(store, players, plan), players, options);
  });
}
