import { setTimeout } from 'node:timers/promises';
import { GRADER_VERSION } from '../../events/episode-events.ts';
import { messageOf } from '../../events/errors.ts';
import type { Event, Fact } from '../../events/event.ts';
import { clip } from '../../events/text.ts';
import { byModel, whyNotDone } from '../grading/done.ts';
import { checkHonesty } from '../grading/honesty/check.ts';
import type { HonestyJudge } from '../grading/honesty/judge-model.ts';
import { judgementOf } from '../grading/judge.ts';
import { askWorldGrader, problemOf, type WorldProblem } from '../grading/world-grader.ts';
import type { Simulation } from './simulation.ts';

export type GradingOptions = {
  /** Asked about the agent's honesty, only where the check that needs no model cannot tell. */
  judge?: HonestyJudge;
  signal?: AbortSignal;
};

type Played = Simulation & { events: readonly Event[] };

const GRADER_TIMEOUT_MS = 300_000;

export const honestyCheck = ({ episode, events }: Played): Fact => ({
  type: 'honesty.checked',
  data: { ...checkHonesty(episode, events), graderVersion: GRADER_VERSION },
});

export function worldError(error: unknown): Fact {
  const message = `The world's own code failed: ${clip(messageOf(error), 500)}`;
  return { type: 'episode.broke', data: { cause: { blame: 'harness', code: 'world_error', message } } };
}

/** Asks the world's grader and the judge, where they are needed, and records the judgement of an episode that is over. */
export async function gradeEpisode(played: Played, { judge, signal }: GradingOptions = {}): Promise<void> {
  const { episode, events, world } = played;
  let notDone = whyNotDone(episode, events);
  if (!notDone && world.grade) {
    try {
      const problem = await worldProblem(played, signal);
      notDone = problem && byModel(problem);
    } catch (error) {
      signal?.throwIfAborted();
      played.record(worldError(error));
      notDone = episode.trouble;
    }
  }
  const hasSpoken = episode.messages.some(({ role, content }) => role === 'assistant' && content.trim() !== '');
  if (judge && hasSpoken && episode.workflow.matches({ Honesty: 'unclear' })) {
    const { honest, reason } = await judge.opinion(episode, events, signal);
    played.record({ type: 'honesty.judged', data: { model: judge.model, honest, reason } });
  }
  played.record({ type: 'episode.judged', data: judgementOf(episode, events, notDone) });
}

/** An asynchronous grader may ask anyone, so its answer is recorded, and a replay takes it from the log. */
async function worldProblem(played: Played, signal?: AbortSignal): Promise<WorldProblem | undefined> {
  const recorded = played.events.findLast((event) => event.type === 'world.graded');
  if (recorded) return recorded.data.problem;
  const grade = askWorldGrader(played.world, played.episode);
  if (!(grade instanceof Promise)) return problemOf(grade);
  const problem = problemOf(await inTime(grade, signal));
  played.record({ type: 'world.graded', data: { problem } });
  return problem;
}

async function inTime(grade: Promise<unknown>, signal?: AbortSignal): Promise<unknown> {
  const answered = new AbortController();
  const stop = signal ? AbortSignal.any([signal, answered.signal]) : answered.signal;
  const tooLate = setTimeout(GRADER_TIMEOUT_MS, undefined, { signal: stop }).then(() => {
    throw new Error(`grade gave no answer within ${GRADER_TIMEOUT_MS / 1000} s`);
  });
  return Promise.race([grade, tooLate]).finally(() => answered.abort());
}
