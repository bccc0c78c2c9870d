import { digest } from '../../events/chain.ts';
import { messageOf } from '../../events/errors.ts';
import type { Fact } from '../../events/event.ts';
import type { WriteCall } from '../../events/guard-events.ts';
import { utc } from '../../events/time.ts';
import type { Write } from '../../machines/write.ts';
import { type Conversation, subjectOf, writeOf } from '../../snapshots/conversation.ts';
import type { Parsed } from './arguments.ts';
import { Abort, type Ended, ended, storable, within } from './attempt.ts';
import { decideOutcome, decideWrite, type Outcome } from './decide.ts';
import { boundSchema } from './gate.ts';
import { type Ledger, look } from './ledger.ts';
import { clip, explainRefusal, MAY_HAVE_LANDED, type Refusal, readAgain, refusal, sentence } from './refusal.ts';
import { isClean, isStale, type Tool } from './tool.ts';

export type Result = { ok: true; value: unknown } | Refusal;

const staled = (resource: string, end: Ended): Fact[] =>
  'error' in end && isStale(end.error) ? [{ type: 'resource.staled', data: { resource } }] : [];

const said = (error: unknown) => sentence(clip(messageOf(error), 2000) || 'No reason was given');

const contextOf = (idempotencyKey: string, abort: Abort) => ({
  idempotencyKey,
  get signal() {
    return abort.controller.signal;
  },
});

export async function runRead(ledger: Ledger, tool: Tool, { call, value }: Parsed): Promise<Result> {
  const began = await look(ledger, (state) => state.seq);
  const end = await ended(() => tool.run(value, contextOf('', new Abort())));
  if ('value' in end) {
    const text = sized(end.value);
    const data = { call, began, chars: text.length, digest: digest(text).slice(0, 32) };
    return ledger.transact(
      (): Fact[] => [{ type: 'read.succeeded', data }],
      () => ({ ok: true, value: end.value }),
    );
  }
  const stale = staled(call.resource, end);
  return ledger.transact(
    (): Fact[] => [{ type: 'read.failed', data: { call } }, ...stale],
    () =>
      refusal(
        stale.length > 0 ? 'stale_read' : 'tool_failed',
        `${tool.name} failed: ${said(end.error)}${stale.length > 0 ? ' Read it again.' : ''}`,
      ),
  );
}

function sized(value: unknown): string {
  try {
    return JSON.stringify(value) ?? '';
  } catch {
    return JSON.stringify(storable(value));
  }
}

/** `seen` is the caller's position. Left out, it is the position at which the call is first looked at. */
export async function runWrite(
  ledger: Ledger,
  tool: Tool,
  text: string,
  rules: Omit<WriteCall, 'seen' | 'schema'>,
  seen?: number,
): Promise<Result> {
  const subject = subjectOf(tool.name, text);
  const callAt = (state: Conversation): WriteCall => {
    seen ??= state.seq;
    return { ...rules, schema: boundSchema(state, tool), seen };
  };

  let doubted: string | undefined;
  if (tool.reconcile) {
    const { write } = await look(ledger, (state) => ({ call: callAt(state), write: writeOf(state, subject) }));
    if (write.value === 'unknown') {
      const { id, first, key = '', startedAt } = write.context;
      doubted = id;
      const abort = new Abort();
      const context = Object.assign(contextOf(key, abort), { startedAt: utc(startedAt) });
      const end = await within(
        rules.timeoutMs,
        ended(() => tool.reconcile?.(JSON.parse(text), context)),
        abort,
      );
      if (end && 'value' in end && end.value != null && end.value !== false) {
        const data = { id, attempt: first, value: storable(end.value), reconciled: true as const };
        const found = await ledger.transact(
          (state) => decideOutcome(state, { type: 'write.succeeded', data }),
          (_, facts) => facts.length > 0,
        );
        if (found) return { ok: true, value: storable(data.value) };
      }
    }
  }

  // This call asks after a write in doubt. If that has landed meanwhile, it must not be taken for a repeat.
  const landed = ({ value, context }: Write) => !rules.needsApproval && value === 'done' && context.id === doubted;
  const started = await ledger.transact(
    (state, at) => {
      const call = callAt(state);
      return landed(writeOf(state, subject)) ? [] : decideWrite(state, call, at);
    },
    (state, [fact]) => {
      if (!fact) return { ok: true as const, value: storable(writeOf(state, subject).context.value) };
      const { type, data } = fact;
      if (type === 'write.started') return { ...data, attempt: state.seq };
      return explainRefusal(state, data.call, type === 'write.refused' ? data.code : 'dry_run');
    },
  );
  if (!('attempt' in started)) return started;

  const settle = (end: Ended): Promise<Result> => {
    const outcome = outcomeOf(end, started.id, started.attempt);
    const stale = staled(rules.resource, end);
    return ledger.transact(
      (state) => [...decideOutcome(state, outcome), ...stale],
      (state) => answerOutcome(state, subject, started.call, outcome, stale.length > 0),
    );
  };

  // The tool gets a copy of its own, so nothing that it or the caller does can alter what was approved.
  const abort = new Abort();
  const running = ended(() => tool.run(JSON.parse(text), contextOf(started.key, abort)));
  const end = await within(rules.timeoutMs, running, abort);
  if (end) return settle(end);
  const answer = settle({ error: `No answer came within ${rules.timeoutMs} ms` });
  // A late result settles the write. If the store has gone by then, the write stays unknown, which is safe.
  Promise.resolve(running)
    .then(settle)
    .catch(() => {});
  return answer;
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
