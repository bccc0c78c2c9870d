import type { Turn } from '../../events/chat.ts';
import type { Telemetry } from '../../events/model-events.ts';
import { failure, fatal, LONGER_CONTEXT, type ModelFailure } from './failure.ts';
import { sameModel } from './model-name.ts';
import type { ServedModel } from './request.ts';

/** A reply from another model than the one that was asked. */
export function wrongModel({ model }: Telemetry, target: ServedModel): ModelFailure | undefined {
  if (model === null || sameModel(model, target.model)) return undefined;
  const found = `"${model}" answered in place of "${target.model}"`;
  return fatal(failure('server', 'wrong_model', found, 'load that model, or change --model'));
}

/** A reply that is empty or cut short because the context is full, although the server sent no error. */
export function silentOverflow(now: Telemetry, { contextLength, maxTokens }: ServedModel): ModelFailure | undefined {
  if (contextLength === null || now.promptTokens === null) return undefined;
  const written = now.completionTokens ?? 0;
  const stopped = now.finishReason === 'length' || now.visibleChars + now.toolCalls === 0;
  // llama.cpp stops one token short of the context.
  if (!stopped || written >= maxTokens || now.promptTokens + written < contextLength - 1) return undefined;
  const found = `it stopped with ${now.promptTokens} prompt tokens in a context of ${contextLength}, a suspected overflow`;
  return failure('server', 'context_overflow', found, LONGER_CONTEXT);
}

/** Prompt tokens that fall while the history grows: the server dropped messages. */
export function silentTruncation(now: Telemetry, { previous }: Turn, target: ServedModel): ModelFailure | undefined {
  // In a fork, the round before may have been counted by another model's tokenizer.
  if (!previous?.promptTokens || !now.promptTokens) return undefined;
  if (previous.model !== null && !sameModel(previous.model, target.model)) return undefined;
  if (now.promptTokens >= previous.promptTokens || now.messageCount <= previous.messageCount) return undefined;
  // A wasteful model can be blamed for an overflow. So call it one only if the whole prompt would have filled the
  // context.
  const whole = (previous.promptTokens * now.promptChars) / Math.max(previous.promptChars, 1);
  const code = whole >= (target.contextLength ?? Infinity) ? 'context_overflow' : 'silent_truncation';
  const found = `prompt tokens fell from ${previous.promptTokens} to ${now.promptTokens} as the history grew, so the server seems to have dropped messages`;
  return failure('server', code, found, LONGER_CONTEXT);
}
