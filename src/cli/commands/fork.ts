import { forkRun } from '../../harness/resume.ts';
import { RunLog } from '../../harness/run-log.ts';
import { type AgentOptions, chooseAgent, overRecorded } from '../agent.ts';
import { play } from '../play.ts';
import type { PresentOptions } from '../present.ts';
import { withStore } from '../store.ts';
import { worldCalled } from '../worlds.ts';

export default function fork(
  run: string,
  episode: string,
  options: AgentOptions & PresentOptions & { at: number },
): Promise<number> {
  return withStore(options, false, async (store) => {
    const parent = await RunLog.open(store, run);
    const world = worldCalled(parent.run.plan[0]?.scenario.world);
    const players = { world, agent: await chooseAgent(world, overRecorded(parent.run.settings.agent, options)) };
    return play(await forkRun(parent, players, episode, options.at), players, options);
  });
}
