import type { JsonObject } from '../../events/json.ts';
import type { Report } from '../reports/report.ts';
import { type Loop, type LoopTool, OVER } from './own-loop.ts';

const LEFT = '(The client left without a final answer.)';

/** The episode either waits for the agent to work on a request, or is over and has a report. */
type Standing = { request: string; tools: LoopTool[]; answer(text: string): void } | { report: Report };

/**
 * An episode whose agent is an outside client, which sends calls to us. `play` runs the episode, and starts at the
 * client's first call or answer.
 */
export function servedEpisode(play: (loop: Loop) => Promise<Report>) {
  let playing: Promise<{ report: Report }> | undefined;
  let standing: Promise<Standing> | undefined;
  let asked = (_: Standing) => {};
  const loop: Loop = ({ request, tools }) => new Promise((answer) => asked({ request, tools, answer }));

  function next(): Promise<Standing> {
    const request = new Promise<Standing>((resolve) => {
      asked = resolve;
    });
    playing ??= play(loop).then((report) => ({ report }));
    return Promise.race([playing, request]);
  }

  /** Gives the report, or what the user says next. */
  function finish(text: string): Promise<{ request: string } | { report: Report }> {
    standing = (standing ?? next()).then((now) => {
      if ('report' in now) return now;
      now.answer(text);
      return next();
    });
    return standing;
  }

  return {
    finish,
    async call(name: string, args: unknown): Promise<JsonObject> {
      standing ??= next();
      const now = await standing;
      return ('tools' in now && (await now.tools.find((tool) => tool.name === name)?.run(args))) || OVER;
    },
    /** Grades the work as it stands. There is no report if the episode never began. */
    async leave(): Promise<Report | undefined> {
      while (playing) {
        const now = await finish(LEFT);
        if ('report' in now) return now.report;
      }
    },
  };
}
