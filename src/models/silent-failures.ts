// What a server can do wrong while it answers with 200. Each of these would otherwise look like the model's mistake.

import type { Turn } from '../../events/chat.ts';
import type { Telemetry, ToolCall } from '../../events/model-events.ts';
import type { EndReason } from './codecs/codec.ts';
import { failure, fatal, LONGER_CONTEXT, type ModelFailure, READ_THE_LOG } from './failure.ts';
import { sameModel } from './model-name.ts';
import type { ServedModel } from './request.ts';

/** Characters for each token. English prose has up to five. Results are JSON with ids and times, and have fewer. */
const CHARS_PER_TOKEN = { usual: 3, most: 6, impossible: 10 };
/** A template's own markers, such as an empty pair of thinking tags, take fewer tokens than this. */
const MOST_MARKER_TOKENS = 24;

/** A reply from another model than the one that was asked. */
export function wrongModel({ model }: Telemetry, target: ServedModel): ModelFailure | undefined {
  if (model === null || target.provider.deployments || sameModel(model, target.model)) return undefined;
  const found = `"${model}" answered in place of "${target.model}"`;
  return fatal(failure('server', 'wrong_model', found, 'load that model, or change --model'));
}

/** A reply that is empty or cut short because the context is full, although the server sent no error. */
export function silentOverflow(
  now: Telemetry,
  ending: EndReason | null,
  { contextLength, maxTokens }: ServedModel,
): ModelFailure | undefined {
  if (contextLength === null || now.promptTokens === null) return undefined;
  const written = now.completionTokens ?? 0;
  const stopped = ending === 'length' || now.visibleChars + now.toolCalls === 0;
  // llama.cpp stops one token short of the context.
  if (!stopped || written >= maxTokens || now.promptTokens + written < contextLength - 1) return undefined;
  const found = `it stopped with ${now.promptTokens} prompt tokens in a context of ${contextLength}, a suspected overflow`;
  return failure('server', 'context_overflow', found, LONGER_CONTEXT);
}

/**
 * Prompt tokens that grew less than the history did since the first of `calls`: the server dropped messages, perhaps just
 * enough to fit.
 */
export function silentTruncation(
  now: Telemetry,
  calls: readonly Telemetry[],
  { messages }: Turn,
  target: ServedModel,
): ModelFailure | undefined {
  const [previous] = calls;
  if (!previous?.promptTokens || !now.promptTokens || now.messageCount <= previous.messageCount) return undefined;
  // A fork's parent may have had another model, which counts differently.
  if (previous.model !== null && now.model !== null && !sameModel(previous.model, now.model)) return undefined;
  // Some templates leave out the text beside a call, and a long run of one character takes few tokens.
  const runs = JSON.stringify(messages.slice(previous.messageCount)).match(/(.)\1{7,99}/g) ?? [];
  const saidChars = calls.reduce((sum, call) => sum + call.visibleChars, 0);
  const addedChars = now.promptChars - previous.promptChars - saidChars - runs.join('').length;
  const overflows = previous.promptTokens + addedChars / CHARS_PER_TOKEN.usual > (target.contextLength ?? Infinity);
  const leastTokens = Math.max(1, addedChars / (overflows ? CHARS_PER_TOKEN.usual : CHARS_PER_TOKEN.most));
  if (now.promptTokens - previous.promptTokens >= leastTokens) return undefined;
  const found = `prompt tokens went from ${previous.promptTokens} to ${now.promptTokens} as the history grew by ${now.promptChars - previous.promptChars} characters, so the server seems to have dropped messages`;
  // A wasteful model can be blamed for an overflow. So call it one only if the whole prompt would have filled the
  // context.
  return failure('server', overflows ? 'context_overflow' : 'silent_truncation', found, LONGER_CONTEXT);
}

/** A first reply without a call, to a prompt with so few tokens that the tools cannot have been in it. */
export function lostPrompt(
  { promptTokens, promptChars, toolCalls }: Telemetry,
  { tools }: Turn,
): ModelFailure | undefined {
  if (tools.length === 0 || toolCalls > 0 || !promptTokens) return undefined;
  if (promptChars / promptTokens < CHARS_PER_TOKEN.impossible) return undefined;
  const found = `a prompt of ${promptChars} characters was counted as ${promptTokens} tokens, so the server seems to have cut it or left out the tools`;
  return failure('server', 'silent_truncation', found, `give --tool-calls text, or ${LONGER_CONTEXT}`);
}

/** A reply that the server ended, and not the model or our own cap. */
export function cutShort(
  now: Telemetry,
  ending: EndReason | null,
  calls: readonly ToolCall[],
  { maxTokens }: ServedModel,
): ModelFailure | undefined {
  const cut = (found: string, remedy = READ_THE_LOG) => failure('server', 'cut_short', found, remedy);
  if (ending === 'interrupted' || (ending === 'content_filter' && calls.length > 0))
    return cut(`the server ended it with "${now.finishReason}"`);
  if (ending === null && calls.some(({ problem }) => problem === 'malformed'))
    return cut('it ended in a broken call, and the server did not say why');
  // With no count, a text has at most one token for each character. Calls and reasoning may be partly hidden.
  const isPlainText = now.visibleChars > 0 && calls.length === 0 && !now.reasoningChars && !now.needsReasoning;
  const mostTokens = now.completionTokens ?? (isPlainText ? now.visibleChars : maxTokens);
  // Servers count a few tokens differently.
  if (ending !== 'length' || mostTokens >= maxTokens * 0.9) return undefined;
  const written = now.completionTokens === null ? `${mostTokens} characters` : `${mostTokens} tokens`;
  const found = `the server stopped it for its length after ${written}, although the cap is ${maxTokens} tokens`;
  return cut(found, `raise the server's own limit on a reply, or ${LONGER_CONTEXT}`);
}

/** Whether an empty reply may not be what the model wrote. `blank` is the white space that it held. */
export function lostOutput({ finishReason, completionTokens, reasoningTokens }: Telemetry, blank: string): boolean {
  if (finishReason === null || completionTokens === 0) return true;
  return (completionTokens ?? 0) - (reasoningTokens ?? 0) - blank.length > MOST_MARKER_TOKENS;
}
