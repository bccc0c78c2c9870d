import type { Data, Fact } from '../../events/event.ts';
import type { Finding } from '../../events/guard-events.ts';
import { copyOf } from '../../events/json.ts';
import { utc } from '../../events/time.ts';
import type { Write } from '../../machines/guard/write.ts';
import type { ParsedCall } from './arguments.ts';
import {
  type Completion,
  errorText,
  LazyAbort,
  runToCompletion,
  staleFacts,
  toolContextOf,
  withTimeout,
} from './attempt.ts';
import { decideOutcome, type WriteOutcome } from './decide.ts';
import { type Inspection, observe } from './observe.ts';
import type { Result } from './refusal.ts';
import type { GuardParts } from './settings.ts';
import { storable } from './storable.ts';
import { isNotApplied, type Tool } from './tool.ts';
import { answerOutcome } from './write-answers.ts';

/** A write whose intent is in the log. `attempt` is the position of that event. */
export type StartedWrite = { intent: Data<'write.started'>; attempt: number; inspection?: Inspection };

type ToolCall = { tool: Tool; parsed: ParsedCall };

/** The result of a write is not held back for longer than this. If nothing is observed, the agent must read again. */
const OBSERVE_WITHIN_MS = 2000;

/** Runs a write's tool, and records the outcome. */
export async function runTool(
  guard: GuardParts,
  { tool, parsed }: ToolCall,
  { intent, attempt, inspection }: StartedWrite,
): Promise<Result> {
  const { ledger } = guard;
  const { id, key, call } = intent;
  const settle = (end: Completion): Promise<Result> => {
    const outcome = outcomeOf(end, id, attempt);
    const stale = staleFacts(call.resource, end);
    return ledger.transact({
      needs: () => ({ write: id }),
      decide: (state) => ({
        facts: [...decideOutcome(state, outcome), ...stale],
        answer: (after) => answerOutcome(after, call, outcome, stale.length > 0),
      }),
    });
  };

  // The tool gets its own copy of the arguments, so that neither it nor the caller can alter what was approved.
  const abort = new LazyAbort();
  const context = Object.assign(
    toolContextOf(key, abort),
    inspection?.given && { preview: inspection.given },
    intent.rule && { byRule: true as const },
  );
  const running = runToCompletion(() => tool.run(JSON.parse(parsed.text), context));
  const end = await withTimeout(call.timeoutMs, running, abort);
  if (end) {
    const result = await settle(end);
    if ('value' in end && inspection) await recordWhatItLeft(guard, { tool, parsed }, id, inspection.found);
    return result;
  }
  const answer = settle({ error: `No answer came within ${call.timeoutMs} ms` });
  // A late result settles the write. If the store has gone by then, the write stays unknown, which is safe.
  Promise.resolve(running)
    .then(settle)
    .catch(() => {});
  return answer;
}

/**
 * Looks at the service again after a success. So the agent's own change does not count as someone else's, and a later
 * preview can show that the result is gone.
 */
async function recordWhatItLeft(
  { ledger, tools, settings }: GuardParts,
  call: ToolCall,
  id: string,
  found: Finding,
): Promise<void> {
  const write = { ...call, tools, timeoutMs: Math.min(settings.readTimeoutMs, OBSERVE_WITHIN_MS) };
  const now = await observe(write, found.reads, found.began).catch(() => undefined);
  if (!now) return;
  const reads = now.found.reads
    .map((read, index) => ({ ...read, from: found.reads[index]?.digest ?? '' }))
    .filter(({ digest, from }) => digest !== from);
  // A preview that shows nothing either before or after, such as that of a mail, cannot show that the result is gone.
  const left =
    now.preview?.before === null && (found.before ?? now.found.before) === now.found.before
      ? undefined
      : now.found.before;
  if (left === undefined && reads.length === 0) return;
  const facts: Fact[] = [{ type: 'write.observed', data: { id, left, reads } }];
  // The success is stored, so the caller must hear of it even if the store fails now.
  await ledger.transact({ needs: () => ({ write: id }), decide: () => ({ facts, answer() {} }) }).catch(() => {});
}

/**
 * Asks the tool whether a write with an unknown outcome has landed. If it has, this records the success and returns the
 * result.
 */
export async function reconcile(
  guard: GuardParts,
  { tool, parsed }: ToolCall,
  write: Write,
  timeoutMs: number,
): Promise<Result | undefined> {
  const { id, first, key = '', startedAt } = write.context;
  const abort = new LazyAbort();
  const context = Object.assign(toolContextOf(key, abort), { startedAt: utc(startedAt) });
  const looking = runToCompletion(() => tool.reconcile?.(JSON.parse(parsed.text), context));
  const end = await withTimeout(timeoutMs, looking, abort);
  if (!end || 'error' in end || end.value == null || end.value === false) return undefined;
  const data = { id, attempt: first, value: storable(end.value), reconciled: true as const };
  const result = await guard.ledger.transact<Result | undefined>({
    needs: () => ({ write: id }),
    decide(state) {
      const facts = decideOutcome(state, { type: 'write.succeeded', data });
      return { facts, answer: () => (facts.length > 0 ? { ok: true, value: copyOf(data.value) } : undefined) };
    },
  });
  // Someone else may have written since, so no baseline moves.
  if (result && tool.preview) await recordWhatItLeft(guard, { tool, parsed }, id, { began: first, reads: [] });
  return result;
}

function outcomeOf(end: Completion, id: string, attempt: number): WriteOutcome {
  if ('value' in end) return { type: 'write.succeeded', data: { id, attempt, value: storable(end.value) } };
  return {
    type: isNotApplied(end.error) ? 'write.failed' : 'write.lost',
    data: { id, attempt, message: errorText(end.error) },
  };
}
