import { sameJson } from '../../events/json.ts';
import type { ParsedCall } from './arguments.ts';
import { type Completion, errorText, runWithin, staleFacts, toolContextOf } from './attempt.ts';
import { type Ledger, look, record } from './ledger.ts';
import { digestOfRead, digestsOfParts } from './read-digest.ts';
import { type Result, refusal } from './refusal.ts';
import type { Tool } from './tool.ts';

/** With `keepsBaselines`, some write may depend on this read, and so the guard remembers what it showed. */
export type ReadSettings = { readTimeoutMs: number; keepsBaselines: boolean };

/** A read with longer arguments names no single thing, and is not remembered. */
const MAX_BASELINE_CHARS = 4000;

export async function runRead(ledger: Ledger, tool: Tool, parsed: ParsedCall, settings: ReadSettings): Promise<Result> {
  const { call, text, value } = parsed;
  // The read can be repeated from the log only if the log holds its arguments exactly.
  const baseline =
    (settings.keepsBaselines && text.length <= MAX_BASELINE_CHARS && sameJson(call.args, value)) || undefined;
  const { mayShow } = tool;
  const began = await look(ledger, (state) => state.seq);
  const end = await performRead(tool, value, settings.readTimeoutMs);
  const shown = digestOfRead(end);
  if ('value' in end && shown) {
    const parts = baseline && digestsOfParts(tool, value, end);
    await record(ledger, [{ type: 'read.succeeded', data: { call, began, ...shown, baseline, parts, mayShow } }]);
    return { ok: true, value: end.value };
  }
  const stale = staleFacts(call.resource, end);
  const data = baseline && shown ? { call, digest: shown.digest, baseline } : { call };
  await record(ledger, [{ type: 'read.failed', data: { ...data, mayShow } }, ...stale]);
  const failed = `${tool.name} failed: ${errorText(Object(end).error)}`;
  return stale.length > 0 ? refusal('stale_read', `${failed} Read it again.`) : refusal('tool_failed', failed);
}

export const performRead = (tool: Tool, args: unknown, timeoutMs: number, repeated?: true): Promise<Completion> =>
  runWithin(timeoutMs, (abort) => tool.run(args, Object.assign(toolContextOf('', abort), repeated && { repeated })));
