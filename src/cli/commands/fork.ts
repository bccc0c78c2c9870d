import { isDeepStrictEqual } from 'node:util';
import type { Turn } from '../../../events/chat.ts';
import type { AgentInfo } from '../../../events/model-events.ts';
import { pastEpisode } from '../../harness/past-episode.ts';
import { forkRun } from '../../harness/resume.ts';
import type { Agent } from '../../harness/world.ts';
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
    const recorded = parent.run.settings.agent;
    const agent = await chooseAgent(world, withRecordedDefaults(recorded, options));
    const countsAlike = isDeepStrictEqual(promptSettings(agent), promptSettings(recorded));
    const players = { world, agent: countsAlike ? agent : withoutEarlierCounts(agent) };
    return play(await forkRun(store, parent, players, options.at), players, options);
  });
}

/** What decides how many tokens a transcript takes. */
const promptSettings = ({ name, settings }: AgentInfo) => [
  name,
  settings?.provider,
  settings?.reasoningEffort,
  settings?.toolCalls ?? 'native',
];

/** With other settings, a prompt that is shorter than the parent's does not show that the server dropped messages. */
const withoutEarlierCounts = (agent: Agent): Agent => ({
  ...agent,
  open(brief, scenario) {
    const respond = agent.open(brief, scenario);
    return Object.assign((turn: Turn) => respond({ ...turn, earlier: undefined }), { end: respond.end });
  },
});
