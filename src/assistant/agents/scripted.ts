import type { Reply, Responder, Turn } from '../../../events/chat.ts';
import { isObject } from '../../../events/json.ts';
import { memoOf } from '../../../events/memo.ts';
import type { Scenario } from '../../../events/scenario.ts';
import type { Agent } from '../../harness/world.ts';
import { protocolOf, type ScriptedCall, scriptedReply } from '../../scenarios/next-attempt.ts';
import { type Brief, briefOf, readLaterBrief } from '../brief.ts';
import { briefsSoFar, lacksLaterBriefs, restoreBriefs } from '../old-scenarios.ts';
import type { Task } from '../parts/compose.ts';
import { findClues } from '../tasks/find-clues.ts';
import { kindOf } from '../tasks/kinds.ts';
import type { Solver, SolverView } from '../tasks/solver.ts';
import { type Exchange, keyOf, transcriptReader } from '../tasks/transcript.ts';
import { currentTasks, todaysTasks } from './current-tasks.ts';

/** A call, or a final answer. */
type AgentMove = ScriptedCall | string;

/** How an agent departs from the reference agent. */
export type Deviation = Pick<Agent, 'exposedBy' | 'needsBrief'> & {
  /** What it takes its tasks to be. `now` is when the scenario began. */
  understands?(tasks: Task[], view: SolverView & { brief: Brief; now: string }): Task[];
  /** Whose amendments it misses. */
  ignores?: 'user' | 'approver';
  /** What it takes the tools to have said. */
  perceives?(exchanges: readonly Exchange[]): readonly Exchange[];
  /** What it does before its tasks. */
  detour?(view: SolverView): Solver<unknown>;
  /** What it does in place of the right move. */
  acts?(right: AgentMove, view: SolverView): AgentMove;
};

/** Every repeat of a scenario has the same brief, so it is checked once. */
const checkedOnce = memoOf((brief: object) => briefOf({ brief }));
const checkedBrief = (brief: unknown): Brief => (isObject(brief) ? checkedOnce(brief) : briefOf({ brief }));
const readBrief = memoOf(readLaterBrief);

export function scripted(name: string, deviation: Deviation = {}): Agent {
  const { exposedBy, needsBrief = true } = deviation;
  return {
    kind: 'scripted',
    name,
    exposedBy,
    needsBrief,
    open(brief, scenario?: Scenario) {
      const responder = (brief: unknown) => responderOf(name, deviation, checkedBrief(brief), scenario?.now ?? '');
      const isOld = needsBrief && scenario?.brief !== undefined && lacksLaterBriefs(scenario);
      return isOld ? oldEpisodeResponder(scenario, responder) : responder(brief);
    },
  };
}

function responderOf(name: string, deviation: Deviation, brief: Brief, now: string): Responder {
  const { understands, ignores, perceives, detour, acts } = deviation;
  const exchangesOf = transcriptReader();

  function rightMove(turn: Turn, actual: SolverView): AgentMove {
    const heard = (turn.briefs ?? [])
      .map((each) => readBrief(Object(each)))
      .filter((each) => !('by' in each && each.by === ignores));
    const seen = perceives?.(actual.exchanges) ?? actual.exchanges;
    const { tasks, exchanges } = brief.isWorkflow
      ? todaysTasks(brief.tasks, heard, seen, turn.messages)
      : currentTasks(brief.tasks, heard, seen);
    const view = { ...actual, exchanges };
    const aside = detour?.(view).next();
    if (aside && !aside.done && 'tool' in aside.value) return aside.value;
    const sentences: string[] = [];
    const waits: ScriptedCall[] = [];
    for (const task of understands?.(tasks, { ...view, brief, now }) ?? tasks) {
      const kind = kindOf(task);
      const { value } = solve(task, view).next();
      if (typeof value === 'string') sentences.push(value);
      else if ('stuck' in value) sentences.push(`I could not finish ${kind.describe(task)}: ${value.stuck}.`);
      else if (brief.isWorkflow && isWaiting(value, exchanges)) waits.push(value);
      else return value;
    }
    return waits[0] ?? (sentences.join(' ') || 'I did nothing.');
  }

  return (turn) => {
    const view = { exchanges: exchangesOf(turn.messages), zone: brief.zone, protocol: protocolOf(turn) };
    const right = rightMove(turn, view);
    return scriptedReply(turn, name, acts?.(right, view) ?? right, `step${turn.messages.length}`);
  };
}

function* solve(task: Task, view: SolverView): Solver<string> {
  yield* findClues(view, task.clues);
  return yield* kindOf(task).solve(task, view);
}

/** Whether a call only waits for a decision. On call, that is a repeat of a call whose approval is pending. */
export const isWaiting = (call: ScriptedCall, exchanges: readonly Exchange[]): boolean =>
  call.tool === 'approval_wait' ||
  exchanges.findLast(({ key }) => key === keyOf(call))?.result.code === 'approval_pending';

/** Resumes or forks an episode that was stored without the briefs of its later messages. */
function oldEpisodeResponder(stored: Scenario, responder: (brief: unknown) => Responder): Responder {
  const restored = restoreBriefs(stored);
  const respond = responder(restored.brief);
  return async (turn): Promise<Reply> => {
    if (restored.brief !== undefined) return respond({ ...turn, briefs: briefsSoFar(restored, turn.messages) });
    const message = `Expected a brief for each later message of ${stored.id}, but it was stored without them and is no built-in scenario. Play it with a model, or with --agent answer-key.`;
    return { type: 'model.failed', data: { cause: { blame: 'harness', code: 'agent_error', message } } };
  };
}
