import { AsyncLocalStorage } from 'node:async_hooks';
import type { CallToolResult } from '@modelcontextprotocol/client';

// Carries a server's complete result past the guard to the client. The guard itself returns only the message of a
// failed read, and may shorten the result of a write.

const current = new AsyncLocalStorage<{ whole?: CallToolResult }>();
const wholeResults = new WeakMap<object, CallToolResult>();

/** For a tool to call, with what its server answered. */
export const keepWholeResult = (whole?: CallToolResult) => Object.assign(current.getStore() ?? {}, { whole });

/** Makes a guarded call. `wholeResultOf` then knows its result, even if a later call is the one to hand that over. */
export async function keepingWholeResult<Result extends object>(call: () => Promise<Result>): Promise<Result> {
  const kept: { whole?: CallToolResult } = {};
  const result = await current.run(kept, call);
  if (kept.whole) wholeResults.set(result, kept.whole);
  return result;
}

export const wholeResultOf = (result: object): CallToolResult | undefined => wholeResults.get(result);
