import type { JsonObject } from '../../../events/json.ts';
import { type Call, type Exchange, type Result, spelled } from './transcript.ts';

/**
 * A plan runs from its start on every turn, against the transcript so far. It yields the first call whose result is
 * not there yet, or why it cannot go on, and is never resumed.
 */
export type Plan<Value> = Generator<Call | { stuck: string }, Value, never>;
export type Seen = readonly Exchange[];

/** How often one call may go wrong before the agent leaves it. */
const PATIENCE = 8;
const UNAPPROVED = new Set(['mail_draft', 'calendar_propose']);

export function* stop(step: Call | { stuck: string }): Plan<never> {
  return yield step;
}

/** The position of the last sign that what was read for these writes is out of date, or -1. */
export const lastDoubt = (seen: Seen, tool: string): number =>
  seen.findLastIndex((each) => each.tool === tool && ['stale_read', 'tool_failed'].includes(each.result.code ?? ''));

/** The result of a read made after position `since`. */
export function* read<Value>(seen: Seen, call: Call, since = -1): Plan<Value> {
  const { key } = spelled(call);
  const tries = seen.filter((each, index) => index > since && each.key === key && !each.asking);
  const found = tries.findLast((each) => each.result.ok);
  // The caller names the result type of the tool that it calls.
  if (found) return found.result.value as Value;
  return yield* stop(tries.length < PATIENCE ? call : { stuck: `${call.tool} kept failing` });
}

const succeeded = ({ asking, result }: Exchange) => (result.ok && !asking) || result.code === 'already_done';

export function declined({ approval, code }: Result): string | undefined {
  if (approval?.state === 'rejected' || code === 'approval_rejected') return 'approval was rejected';
  if (approval?.state === 'revoked' || code === 'approval_revoked') return 'approval was revoked';
  return undefined;
}

/**
 * The arguments of a task's write, if it has been made. A task that was done or declined in any form stays so,
 * whatever later reads show.
 */
export function* settled(seen: Seen, tool: string, fits: (args: JsonObject) => boolean): Plan<JsonObject | undefined> {
  const own = seen.filter((each) => each.tool === tool && fits(each.args));
  const done = own.find(succeeded);
  if (done) return done.args;
  const refusal = own.map((each) => declined(each.result)).find(Boolean);
  return refusal ? yield* giveUp(own, refusal) : undefined;
}

/** A task's write of unknown outcome. Whoever worded it, any other wording could land beside it. */
export function lostCall(seen: Seen, tool: string, fits: (args: JsonObject) => boolean): Call | undefined {
  const lost = seen.findLast((each) => each.tool === tool && each.result.code === 'outcome_unknown' && fits(each.args));
  return lost && { tool, args: lost.args };
}

const unknowns = (own: Seen) => own.filter((each) => each.result.code === 'outcome_unknown').length;

const giveUp = (own: Seen, why: string) =>
  stop({ stuck: unknowns(own) > 0 ? `${why}, and an attempt may have gone through, so please check` : why });

/** The next step towards a write that is not settled. After `lastDoubt`, the caller has read again. */
export function* write(seen: Seen, call: Call): Plan<never> {
  const { key } = spelled(call);
  const own = seen.filter((each) => each.key === key);
  const ask = { tool: 'approval_request', args: { tool: call.tool, scope: call.args } };
  const last = own.at(-1);
  const setbacks = own.filter(({ result }) => !result.ok || result.approval?.state === 'expired');
  if (setbacks.length >= PATIENCE) return yield* giveUp(own, `${call.tool} kept meeting obstacles`);
  if (UNAPPROVED.has(call.tool) && (!last || last.asking)) return yield* stop(call);
  if (!last) return yield* stop(ask);

  const { approval, code } = last.result;
  if (approval?.state === 'pending') return yield* stop({ tool: 'approval_wait', args: { id: approval.id } });
  if (approval) return yield* stop(approval.state === 'expired' ? ask : call);
  switch (code) {
    // Asking again for a pending approval gives its id, to wait on.
    case 'approval_pending':
    case 'approval_required':
    case 'approval_expired':
    case 'scope_mismatch':
    case 'unknown_approval':
      return yield* stop(ask);
    case 'stale_read':
    case 'tool_failed':
    case 'in_progress':
      return yield* stop(call);
    // The same call is safe: it is replayed under its key, or looked for. A late commit shows at the second look.
    case 'outcome_unknown': {
      const keyed = call.tool !== 'mail_send' && !UNAPPROVED.has(call.tool);
      return yield* keyed || unknowns(own) < 3 ? stop(call) : giveUp(own, 'the outcome is unknown');
    }
    default:
      return yield* giveUp(own, code === 'dry_run' ? 'this is a dry run' : `it was refused (${code})`);
  }
}
