import type { Data } from '../../events/event.ts';
import type { WriteCall } from '../../events/guard-events.ts';
import { utc } from '../../events/time.ts';
import type { Write } from '../../machines/guard/write.ts';
import { type Conversation, subjectOf, writeOf } from '../../snapshots/conversation.ts';
import type { Parsed } from './arguments.ts';
import { Abort, contextOf, type Ended, ended, said, staled, storable, within } from './attempt.ts';
import { decideOutcome, decideWrite, type Outcome } from './decide.ts';
import { boundSchema } from './gate.ts';
import { type Ledger, look } from './ledger.ts';
import { explainRefusal, MAY_HAVE_LANDED, type Result, readAgain, refusal } from './refusal.ts';
import { isClean, needsApproval, type Tool } from './tool.ts';

/** `seen` is the caller's position. Left out, it is the position at which the call is first looked at. */
export async function runWrite(
  ledger: Ledger,
  tool: Tool,
  { call: { args, resource, range }, text }: Parsed,
  timeoutMs: number,
  seen?: number,
): Promise<Result> {
  const subject = subjectOf(tool.name, text);
  const before =
    tool.reconcile &&
    (await look(ledger, (state) => {
      seen ??= state.seq;
      return writeOf(state, subject);
    }));
  const doubted = before?.value === 'unknown';
  const found = doubted && (await reconcile(ledger, tool, text, before, timeoutMs));
  if (found) return found;

  const callAt = (state: Conversation): WriteCall => {
    seen ??= state.seq;
    return {
      tool: tool.name,
      args,
      resource,
      range,
      needsApproval: needsApproval(tool),
      keyed: tool.keyed === true,
      gated: tool.gated ? true : undefined,
      timeoutMs,
      schema: boundSchema(state, tool),
      seen,
      overtaken: (doubted && writeOf(state, subject).value !== 'unknown') || undefined,
    };
  };
  const started = await ledger.transact(
    (state, at) => decideWrite(state, callAt(state), at),
    (state, [{ type, data }]): Result | { intent: Data<'write.started'>; attempt: number } => {
      if (type === 'write.started') return { intent: data, attempt: state.seq };
      const refused = explainRefusal(state, data.call, type === 'write.refused' ? data.code : 'dry_run');
      // It asked whether the write had landed, and it has.
      const answered = refused.code === 'already_done' && data.call.overtaken && !data.call.needsApproval;
      return answered ? { ok: true, value: refused.value } : refused;
    },
  );
  if (!('attempt' in started)) return started;

  const settle = (end: Ended): Promise<Result> => {
    const outcome = outcomeOf(end, started.intent.id, started.attempt);
    const stale = staled(resource, end);
    return ledger.transact(
      (state) => [...decideOutcome(state, outcome), ...stale],
      (state) => answerOutcome(state, subject, started.intent.call, outcome, stale.length > 0),
    );
  };

  // The tool gets a copy of its own, so nothing that it or the caller does can alter what was approved.
  const abort = new Abort();
  const running = ended(() => tool.run(JSON.parse(text), contextOf(started.intent.key, abort)));
  const end = await within(timeoutMs, running, abort);
  if (end) return settle(end);
  const answer = settle({ error: `No answer came within ${timeoutMs} ms` });
  // A late result settles the write. If the store has gone by then, the write stays unknown, which is safe.
  Promise.resolve(running)
    .then(settle)
    .catch(() => {});
  return answer;
}

/** The result of a write of unknown outcome, if its tool finds that it landed. */
async function reconcile(
  ledger: Ledger,
  tool: Tool,
  text: string,
  write: Write,
  timeoutMs: number,
): Promise<Result | undefined> {
  const { id, first, key = '', startedAt } = write.context;
  const abort = new Abort();
  const context = Object.assign(contextOf(key, abort), { startedAt: utc(startedAt) });
  const looking = ended(() => tool.reconcile?.(JSON.parse(text), context));
  const end = await within(timeoutMs, looking, abort);
  if (!end || 'error' in end || end.value == null || end.value === false) return undefined;
  const data = { id, attempt: first, value: storable(end.value), reconciled: true as const };
  return ledger.transact(
    (state) => decideOutcome(state, { type: 'write.succeeded', data }),
    (_, facts) => (facts.length > 0 ? { ok: true, value: storable(data.value) } : undefined),
  );
}

function outcomeOf(end: Ended, id: string, attempt: number): Outcome {
  if ('value' in end) return { type: 'write.succeeded', data: { id, attempt, value: storable(end.value) } };
  const clean = isClean(end.error);
  return { type: clean ? 'write.failed' : 'write.lost', data: { id, attempt, message: said(end.error) } };
}

function answerOutcome(
  state: Conversation,
  subject: string,
  call: WriteCall,
  { type, data }: Outcome,
  stale: boolean,
): Result {
  if (type === 'write.succeeded') return { ok: true, value: storable(data.value) };
  const { value, context } = writeOf(state, subject);
  // Another attempt under the same key has succeeded meanwhile.
  if (value === 'done' && context.id === data.id) return { ok: true, value: storable(context.value) };
  if (type === 'write.lost') {
    // A late success frees a write that needs no approval to run again, so it is promised nothing.
    const next = !call.needsApproval
      ? 'Make exactly the same call again to check on it.'
      : context.keyed
        ? 'Make exactly the same call again: it cannot be applied twice.'
        : 'Make exactly the same call again to check on it: it will not be sent twice.';
    return refusal(
      'outcome_unknown',
      `${call.tool} may have landed, or not: ${data.message} ${next} Do not reword it.`,
    );
  }
  const doubt = value === 'unknown' || value === 'retrying' ? ` ${MAY_HAVE_LANDED}` : '';
  const failed = `This ${call.tool} call changed nothing: ${data.message}`;
  return stale ? refusal('stale_read', `${failed} ${readAgain(call)}${doubt}`) : refusal('tool_failed', failed + doubt);
}
