import { AsyncLocalStorage } from 'node:async_hooks';
import { type Progress, SdkError, type ServerContext } from '@modelcontextprotocol/server';

/** What a client's request shares with the request that the proxy sends on for it. */
export type Caller = {
  signal?: AbortSignal;
  onProgress?(progress: Progress): void;
  /** It is a write that a user's rule has granted, and no person. */
  byRule?: true;
};

/** The guard stands between the two requests and knows nothing of MCP, so this goes around it. */
const current = new AsyncLocalStorage<Caller>();

export const currentCaller = (): Caller => current.getStore() ?? {};

/** Answers a client's request. Work that outlasts the answer, such as a write that is granted late, is not tied to it. */
export async function onBehalfOf<T>({ mcpReq }: ServerContext, answer: () => Promise<T>): Promise<T> {
  const cancelled = new AbortController();
  // The SDK also aborts when the connection closes. That is no reason to interrupt a write that has begun.
  const cancel = () => mcpReq.signal.reason instanceof SdkError || cancelled.abort(mcpReq.signal.reason);
  mcpReq.signal.addEventListener('abort', cancel);
  const progressToken = mcpReq._meta?.progressToken;
  let answered = false;
  const onProgress = (progress: Progress) => {
    if (answered) return;
    mcpReq.notify({ method: 'notifications/progress', params: { ...progress, progressToken } }).catch(() => {});
  };
  try {
    return await current.run({ signal: cancelled.signal, ...(progressToken !== undefined && { onProgress }) }, answer);
  } finally {
    answered = true;
    mcpReq.signal.removeEventListener('abort', cancel);
  }
}
