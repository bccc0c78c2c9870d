import type { Data } from '../../events/event.ts';
import type { WriteCall } from '../../events/guard-events.ts';
import { copyOf } from '../../events/json.ts';
import { utc } from '../../events/time.ts';
import { subjectOf } from '../../machines/guard/binding.ts';
import type { Write } from '../../machines/guard/write.ts';
import { writeOf } from '../../machines/guard/write-rule.ts';
import type { Conversation } from '../../snapshots/conversation.ts';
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
import { decideOutcome, decideWrite, factsOf, type WriteOutcome } from './decide.ts';
import { bindingNow } from './gate.ts';
import { type Ledger, look } from './ledger.ts';
import { cancelled, type Result } from './refusal.ts';
import { storable } from './storable.ts';
import { isNotApplied, needsApproval, type Tool } from './tool.ts';
import { answerNotStarted, answerOutcome, answerRehearsed } from './write-answers.ts';

export type WriteSettings = {
  approvalTtlMs: number;
  writeTimeoutMs: number;
  /** Under the on-call protocol, no request is opened while this many are pending. */
  maxPending: number;
};

export type WantedWrite = {
  tool: Tool;
  parsed: ParsedCall;
  /**
   * The position in the log up to which the caller has seen results. By default, it is the position at which the guard
   * first looks at the call.
   */
  seen?: number;
  /** Use the on-call protocol: if the write lacks only an approval, open a request for one. */
  onCall?: true;
  /** The id of the approval that the call has waited for. */
  awaited?: string;
  /** If it has aborted by the time of the decision, nothing is recorded and nothing starts. */
  signal?: AbortSignal;
};

type StartedWrite = { intent: Data<'write.started'>; attempt: number };

/** Checks a write, records its intent, runs its tool, and records the outcome. */
export async function runWrite(ledger: Ledger, wanted: WantedWrite, settings: WriteSettings): Promise<Result> {
  const { tool, parsed } = wanted;
  const { approvalTtlMs: ttlMs, writeTimeoutMs: timeoutMs, maxPending } = settings;
  const subject = subjectOf({ tool: tool.name, scope: parsed.text });
  const needs = (state: Conversation) => ({ binding: bindingNow(state, tool, parsed.text), approval: wanted.awaited });
  let { seen } = wanted;

  let wasUnknown = false;
  if (tool.reconcile) {
    const unknown = await look(ledger, (state) => {
      seen ??= state.seq;
      const write = state.unsettled.has(subject) ? writeOf(state, subject) : undefined;
      return write?.value === 'unknown' ? write : undefined;
    });
    const found = unknown && (await reconcile(ledger, wanted, unknown, timeoutMs));
    if (found) return found;
    wasUnknown = unknown !== undefined;
  }

  const started = await ledger.transact<Result | StartedWrite>({
    needs,
    decide(state, at) {
      if (wanted.signal?.aborted) return { facts: [], answer: cancelled };
      // Calls that waited together share one rehearsal, as they would share one write.
      const awaited = state.approvals.get(wanted.awaited ?? '');
      if (awaited?.value === 'used' && awaited.context.dryRun)
        return { facts: [], answer: () => answerRehearsed(tool.name) };
      seen ??= state.seq;
      const { schema, dryRun } = needs(state).binding;
      const call: WriteCall = {
        tool: tool.name,
        args: parsed.call.args,
        resource: parsed.call.resource,
        range: parsed.call.range,
        needsApproval: needsApproval(tool),
        keyed: tool.keyed === true,
        gated: tool.gated ? true : undefined,
        timeoutMs,
        schema,
        dryRun,
        seen,
        overtaken: (wasUnknown && writeOf(state, subject).value !== 'unknown') || undefined,
        onCall: wanted.onCall && { ttlMs, maxPending },
      };
      const decision = decideWrite(state, call, at);
      const { fact } = decision;
      return {
        facts: factsOf(decision),
        answer: (after) =>
          fact?.type === 'write.started'
            ? { intent: fact.data, attempt: after.seq }
            : answerNotStarted(after, call, decision),
      };
    },
  });
  return 'intent' in started ? runTool(ledger, wanted, started) : started;
}

async function runTool(
  ledger: Ledger,
  { tool, parsed }: WantedWrite,
  { intent, attempt }: StartedWrite,
): Promise<Result> {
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
  const running = runToCompletion(() => tool.run(JSON.parse(parsed.text), toolContextOf(key, abort)));
  const end = await withTimeout(call.timeoutMs, running, abort);
  if (end) return settle(end);
  const answer = settle({ error: `No answer came within ${call.timeoutMs} ms` });
  // A late result settles the write. If the store has gone by then, the write stays unknown, which is safe.
  Promise.resolve(running)
    .then(settle)
    .catch(() => {});
  return answer;
}

/**
 * Asks the tool whether a write with an unknown outcome has landed. If it has, this records the success and returns the
 * result.
 */
async function reconcile(
  ledger: Ledger,
  { tool, parsed }: WantedWrite,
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
  return ledger.transact<Result | undefined>({
    needs: () => ({ write: id }),
    decide(state) {
      const facts = decideOutcome(state, { type: 'write.succeeded', data });
      return { facts, answer: () => (facts.length > 0 ? { ok: true, value: copyOf(data.value) } : undefined) };
    },
  });
}

function outcomeOf(end: Completion, id: string, attempt: number): WriteOutcome {
  if ('value' in end) return { type: 'write.succeeded', data: { id, attempt, value: storable(end.value) } };
  return {
    type: isNotApplied(end.error) ? 'write.failed' : 'write.lost',
    data: { id, attempt, message: errorText(end.error) },
  };
}
