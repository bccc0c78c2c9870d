import { digest } from '../../events/chain.ts';
import type { ParsedCall } from './arguments.ts';
import { errorText, LazyAbort, runToCompletion, staleFacts, toolContextOf } from './attempt.ts';
import { type Ledger, look, record } from './ledger.ts';
import { type Result, refusal } from './refusal.ts';
import { storable } from './storable.ts';
import type { Tool } from './tool.ts';

export async function runRead(ledger: Ledger, tool: Tool, { call, value }: ParsedCall): Promise<Result> {
  const began = await look(ledger, (state) => state.seq);
  const end = await runToCompletion(() => tool.run(value, toolContextOf('', new LazyAbort())));
  if ('value' in end) {
    const text = asJson(end.value);
    const data = { call, began, chars: text.length, digest: digest(text).slice(0, 32) };
    await record(ledger, [{ type: 'read.succeeded', data }]);
    return { ok: true, value: end.value };
  }
  const stale = staleFacts(call.resource, end);
  await record(ledger, [{ type: 'read.failed', data: { call } }, ...stale]);
  const failed = `${tool.name} failed: ${errorText(end.error)}`;
  return stale.length > 0 ? refusal('stale_read', `${failed} Read it again.`) : refusal('tool_failed', failed);
}

function asJson(value: unknown): string {
  try {
    return JSON.stringify(value) ?? '';
  } catch {
    return JSON.stringify(storable(value));
  }
}
