import { digest } from '../../events/chain.ts';
import { messageOf } from '../../events/errors.ts';
import { sameJson } from '../../events/json.ts';
import type { ParsedCall } from './arguments.ts';
import { type Completion, errorText, runWithin, staleFacts, toolContextOf } from './attempt.ts';
import { type Ledger, look, record } from './ledger.ts';
import { type Result, refusal } from './refusal.ts';
import { storable } from './storable.ts';
import { isNotApplied, isStale, type Tool } from './tool.ts';

/** With `keepsBaselines`, some write may depend on this read, and so the guard remembers what it showed. */
export type ReadSettings = { readTimeoutMs: number; keepsBaselines: boolean };

/** A read with longer arguments names no single thing, and is not remembered. */
const MAX_BASELINE_CHARS = 4000;

export async function runRead(ledger: Ledger, tool: Tool, parsed: ParsedCall, settings: ReadSettings): Promise<Result> {
  const { call, text, value } = parsed;
  // The read can be repeated from the log only if the log holds its arguments exactly.
  const baseline =
    (settings.keepsBaselines && text.length <= MAX_BASELINE_CHARS && sameJson(call.args, value)) || undefined;
  const began = await look(ledger, (state) => state.seq);
  const end = await performRead(tool, value, settings.readTimeoutMs);
  const shown = digestOfRead(end);
  if ('value' in end && shown) {
    await record(ledger, [{ type: 'read.succeeded', data: { call, began, ...shown, baseline } }]);
    return { ok: true, value: end.value };
  }
  const stale = staleFacts(call.resource, end);
  const data = baseline && shown ? { call, digest: shown.digest, baseline } : { call };
  await record(ledger, [{ type: 'read.failed', data }, ...stale]);
  const failed = `${tool.name} failed: ${errorText(Object(end).error)}`;
  return stale.length > 0 ? refusal('stale_read', `${failed} Read it again.`) : refusal('tool_failed', failed);
}

export const performRead = (tool: Tool, args: unknown, timeoutMs: number, repeated?: true): Promise<Completion> =>
  runWithin(timeoutMs, (abort) => tool.run(args, Object.assign(toolContextOf('', abort), repeated && { repeated })));

/**
 * The size and digest of what a read showed. A `NotAppliedError`, such as "no such file", is an answer like any other.
 * Any other error shows nothing.
 */
export function digestOfRead(end: Completion): { chars: number; digest: string } | undefined {
  if ('error' in end && (!isNotApplied(end.error) || isStale(end.error))) return undefined;
  const text = 'value' in end ? asJson(end.value) : `error: ${messageOf(end.error)}`;
  return { chars: text.length, digest: digest(text).slice(0, 32) };
}

function asJson(value: unknown): string {
  try {
    return JSON.stringify(value) ?? '';
  } catch {
    return JSON.stringify(storable(value));
  }
}
