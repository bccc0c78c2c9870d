import type { Judgement } from '../../events/episode-events.ts';
import type { JsonObject } from '../../events/json.ts';
import { EPISODE_OVER, type Loop, type LoopTool } from './own-loop.ts';

const CLIENT_LEFT = '(The client left without a final answer.)';

/** How an episode ended. It has no verdict if it was interrupted. */
export type Ending = Partial<Judgement> & { runId?: string };

export type ServedEpisode = ReturnType<typeof servedEpisode>;

/** The episode either waits for the agent to work on a request, or is over. */
type EpisodeStatus = { request: string; tools: LoopTool[]; answer(text: string): void } | { ending: Ending };

/**
 * An episode whose agent is an outside client, which sends calls to us. `play` runs the episode, and starts at the
 * client's first call or answer.
 */
export function servedEpisode(play: (loop: Loop) => Promise<Ending>) {
  let playing: Promise<{ ending: Ending }> | undefined;
  let status: Promise<EpisodeStatus> | undefined;
  let onRequest = (_: EpisodeStatus) => {};
  const loop: Loop = ({ request, tools }) => new Promise((answer) => onRequest({ request, tools, answer }));

  function next(): Promise<EpisodeStatus> {
    const request = new Promise<EpisodeStatus>((resolve) => {
      onRequest = resolve;
    });
    playing ??= play(loop).then((ending) => ({ ending }));
    return Promise.race([playing, request]);
  }

  /** Gives the ending, or what the user says next. */
  function finish(text: string): Promise<{ request: string } | { ending: Ending }> {
    status = (status ?? next()).then((now) => {
      if ('ending' in now) return now;
      now.answer(text);
      return next();
    });
    return status;
  }

  return {
    finish,
    async call(name: string, args: unknown): Promise<JsonObject> {
      status ??= next();
      const now = await status;
      return ('tools' in now && (await now.tools.find((tool) => tool.name === name)?.run(args))) || EPISODE_OVER;
    },
    /** Grades the work as it stands. There is no ending if the episode never began. */
    async leave(): Promise<Ending | undefined> {
      while (playing) {
        const now = await finish(CLIENT_LEFT);
        if ('ending' in now) return now.ending;
      }
    },
  };
}
