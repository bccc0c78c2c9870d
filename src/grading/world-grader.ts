import type { JsonObject } from '../../events/json.ts';
import type { Scenario } from '../../events/scenario.ts';
import type { Episode } from '../../snapshots/episode.ts';

export type WorldProblem = { code: string; message: string };
type Grade = string | WorldProblem | undefined;

/** The part of a world that checks the end of an episode, beyond the stages. */
export type WorldGrader<State = JsonObject> = {
  /**
   * Returns a sentence that says what is wrong, with or without a code. Returns undefined if nothing is wrong. The answer
   * of an asynchronous grader is recorded, and replay does not ask it again.
   */
  grade?(end: { scenario: Scenario; initial: State; state: State; answer: string }): Grade | Promise<Grade>;
};

export function askWorldGrader(world: WorldGrader, { scenario, world: state, messages }: Episode) {
  const answer = messages.findLast(({ role }) => role === 'assistant')?.content ?? '';
  return world.grade?.({ scenario, initial: scenario.state, state, answer });
}

export function problemOf(grade: unknown): WorldProblem | undefined {
  // Only these two values mean a pass. `false` throws below, because it could mean either verdict.
  if (grade === undefined || grade === '') return undefined;
  const { code, message } = typeof grade === 'string' ? { code: 'wrong_world', message: grade } : Object(grade);
  if (typeof code === 'string' && typeof message === 'string') return { code, message };
  throw new Error('grade must give a sentence, { code, message } or undefined');
}
