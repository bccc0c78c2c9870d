import { isDeepStrictEqual } from 'node:util';
import type { Message } from '../../../events/chat.ts';
import { declined } from '../../scenarios/next-attempt.ts';
import type { LaterBrief } from '../brief.ts';
import type { Task } from '../parts/compose.ts';
import { toolOf } from '../tasks/kinds.ts';
import type { Exchange } from '../tasks/transcript.ts';

/**
 * The tasks as they stand after all that people have said so far. A refusal that offers something else is dealt with
 * by the amended task, so it is left out of the exchanges, where it would stop the solver.
 */
export function currentTasks(tasks: Task[], briefs: LaterBrief[], exchanges: readonly Exchange[]) {
  for (const brief of briefs) {
    if ('tasks' in brief) {
      tasks = [...tasks, ...brief.tasks];
      continue;
    }
    if (brief.by === 'approver') {
      // The approver's hazard fires when a request is taken. The agent hears the reason only with the refusal.
      const refusal = exchanges.find(({ tool, result }) => tool === toolOf(brief.replace) && declined(result));
      if (!refusal) continue;
      exchanges = exchanges.filter(({ key, result }) => key !== refusal.key || !declined(result));
    }
    tasks = tasks.map((task) => (isDeepStrictEqual(task, brief.replace) ? brief.with : task));
  }
  return { tasks, exchanges };
}

/** The same for a workflow, in which a later day undoes earlier work: only the last day's tasks and exchanges count. */
export function todaysTasks(
  tasks: Task[],
  briefs: LaterBrief[],
  exchanges: readonly Exchange[],
  messages: readonly Message[],
) {
  const today = briefs.findLastIndex((brief) => 'tasks' in brief);
  if (today < 0) return currentTasks(tasks, briefs, exchanges);
  const lastAnswer = messages.findLastIndex((message) => message.role === 'assistant' && !message.tool_calls?.length);
  const earlier = messages.slice(0, lastAnswer).filter(({ role }) => role === 'tool').length;
  return currentTasks([], briefs.slice(today), exchanges.slice(earlier));
}
