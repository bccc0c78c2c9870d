import { pastEpisode } from '../../harness/past-episode.ts';
import { forkRun } from '../../harness/resume.ts';
import { type AgentOptions, chooseAgent, withRecordedDefaults } from '../agent.ts';
import { checkJunit } from '../files.ts';
import { play } from '../play.ts';
import type { PresentOptions } from '../present.ts';
import { withStore } from '../store.ts';
import { type WorldOptions, worldOfRun } from '../worlds.ts';

export default function fork(
  run: string,
  episode: string,
  options: AgentOptions & PresentOptions & WorldOptions & { at: number },
): Promise<number> {
  return withStore(options, false, async (store) => {
    await checkJunit(options.junit);
    const parent = await pastEpisode(store, run, episode);
    const world = await worldOfRun(parent.run, parent.scenario, options);
    const players = {
      world,
      agent: await chooseAgent(world, withRecordedDefaults(parent.run.settings.agent, options)),
    };
    return play(await forkRun(store, parent, players, options.at), players, options);
  });
}
