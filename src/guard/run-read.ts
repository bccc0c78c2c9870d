import { digest } from '../../events/chain.ts';
import type { Fact } from '../../events/event.ts';
import type { Parsed } from './arguments.ts';
import { Abort, contextOf, ended, said, staled, storable } from './attempt.ts';
import { type Ledger, look } from './ledger.ts';
import { type Result, refusal } from './refusal.ts';
import type { Tool } from './tool.ts';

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
