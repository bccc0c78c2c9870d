import type { JsonObject } from '../../../events/json.ts';
import type { ApprovalProtocol } from '../../../events/protocol.ts';
import {
  callsForNewRead,
  countUnknowns,
  declined,
  nextAttempt,
  type ScriptedCall,
  succeeded,
} from '../../scenarios/next-attempt.ts';
import { isApprovedTool, isKeyedTool } from '../tools.ts';
import { type Exchange, keyOf } from './transcript.ts';

/**
 * A solver runs from its start on every turn, against the transcript so far. It yields the first call whose result is
 * not there yet, or why it cannot go on, and is never resumed. So it needs no memory, and can take over any episode.
 */
export type Solver<Value> = Generator<ScriptedCall | { stuck: string }, Value, never>;

/** All that a solver knows, besides its task. `zone` is the user's. */
export type SolverView = { exchanges: readonly Exchange[]; zone: string; protocol: ApprovalProtocol };

/** How often one call may go wrong before the agent gives up on it. */
const MAX_SETBACKS = 8;
/** A write without a key is looked for twice more, because a late commit shows only at the second look. */
const MAX_UNKEYED_UNKNOWNS = 3;

export function* stuck(why: string): Solver<never> {
  return yield { stuck: why };
}

/** The result of a read made after the exchange at position `since`. */
export function* read<Value>({ exchanges }: SolverView, call: ScriptedCall, since = -1): Solver<Value> {
  const key = keyOf(call);
  const tries = exchanges.filter((each, index) => index > since && each.key === key && !each.asking);
  const found = tries.findLast((each) => each.result.ok);
  // The caller names the result type of the tool that it calls.
  if (found) return found.result.value as Value;
  return tries.length < MAX_SETBACKS ? yield call : yield* stuck(`${call.tool} kept failing`);
}

/** The next call towards a write that is not finished. The caller must have read again since `lastStaleAt`. */
export function* write({ exchanges, protocol }: SolverView, call: ScriptedCall): Solver<never> {
  const key = keyOf(call);
  const attempts = exchanges.filter((each) => each.key === key);
  const next = nextAttempt(call, attempts, {
    protocol,
    needsApproval: isApprovedTool(call.tool),
    maxSetbacks: MAX_SETBACKS,
    maxUnknowns: isKeyedTool(call.tool) ? Infinity : MAX_UNKEYED_UNKNOWNS,
  });
  if (typeof next !== 'string') return yield next;
  if (next === 'too-many-setbacks') return yield* giveUp(attempts, `${call.tool} kept meeting obstacles`);
  if (next === 'unknown') return yield* giveUp(attempts, 'the outcome is unknown');
  const code = attempts.at(-1)?.result.code;
  return yield* giveUp(attempts, code === 'dry_run' ? 'this is a dry run' : `it was refused (${code})`);
}

/** Recognises a task's write among the calls in the transcript, however they were worded. */
type IsOurs = (args: JsonObject) => boolean;

export const hasTitle =
  (title: string): IsOurs =>
  (args) =>
    String(args.title).toLowerCase() === title.toLowerCase();

/** The arguments of a task's write, if it has succeeded. If the approver has said no to it, the solver stops. */
export function* finishedWrite(
  { exchanges }: SolverView,
  tool: string,
  isOurs: IsOurs,
): Solver<JsonObject | undefined> {
  const attempts = exchanges.filter((each) => each.tool === tool && isOurs(each.args));
  const done = attempts.find(succeeded);
  if (done) return done.args;
  const no = attempts.map((each) => declined(each.result)).find(Boolean);
  return no ? yield* giveUp(attempts, `approval was ${no}`) : undefined;
}

/** A task's write whose outcome is unknown. Repeat it unchanged: another wording could land beside it. */
export function unknownWrite({ exchanges }: SolverView, tool: string, isOurs: IsOurs): ScriptedCall | undefined {
  const found = exchanges.findLast(
    (each) => each.tool === tool && each.result.code === 'outcome_unknown' && isOurs(each.args),
  );
  return found && { tool, args: found.args };
}

/** The task's event is not in the list. Its own call may have been granted late and have run, and a repeat tells. */
export function* eventIsMissing(view: SolverView, tool: string, isOurs: IsOurs): Solver<never> {
  const last = view.exchanges.findLast((each) => each.tool === tool && isOurs(each.args));
  if (last?.result.code === 'approval_pending') return yield* write(view, { tool, args: last.args });
  return yield* stuck('I found no such event');
}

/** The position of the last sign that the reads behind this tool's write are out of date, or -1. */
export const lastStaleAt = ({ exchanges }: SolverView, tool?: string): number =>
  exchanges.findLastIndex(
    (each) => each.tool === tool && (callsForNewRead(each.result) || each.result.code === 'tool_failed'),
  );

const giveUp = (attempts: readonly Exchange[], why: string) =>
  stuck(countUnknowns(attempts) > 0 ? `${why}, and an attempt may have gone through, so please check` : why);
