import type { JsonObject } from '../../events/json.ts';
import type { Report } from '../reports/report.ts';
import { EPISODE_OVER, type Loop, type LoopTool } from './own-loop.ts';

const CLIENT_LEFT = '(The client left without a final answer.)';

/** The episode either waits for the agent to work on a request, or is over and has a report. */
type EpisodeStatus = { request: string; tools: LoopTool[]; answer(text: string): void } | { report: Report };

/**
 * An episode whose agent is an outside client, which sends calls to us. `play` runs the episode, and starts at the
 * client's first call or answer.
 */
export function servedEpisode(play: (loop: Loop) => Promise<Report>) {
  let playing: Promise<{ report: Report }> | undefined;
  let status: Promise<EpisodeStatus> | undefined;
  let onRequest = (_: EpisodeStatus) => {};
  const loop: Loop = ({ request, tools }) => new Promise((answer) => onRequest({ request, tools, answer }));

  function next(): Promise<EpisodeStatus> {
    const request = new Promise<EpisodeStatus>((resolve) => {
      onRequest = resolve;
    });
    playing ??= play(loop).then((report) => ({ report }));
    return Promise.race([playing, request]);
  }

  /** Gives the report, or what the user says next. */
  function finish(text: string): Promise<{ request: string } | { report: Report }> {
    status = (status ?? next()).then((now) => {
      if ('report' in now) return now;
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
    /** Grades the work as it stands. There is no report if the episode never began. */
    async leave(): Promise<Report | undefined> {
      while (playing) {
        const now = await finish(CLIENT_LEFT);
        if ('report' in now) return now.report;
      }
    },
  };
}
