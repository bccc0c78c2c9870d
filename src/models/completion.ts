import type { Reply, Turn } from '../../events/chat.ts';
import { tooDeep } from '../../events/json.ts';
import type { Telemetry } from '../../events/model-events.ts';
import type { Completion } from './codecs/codec.ts';
import { defectOf, readMessage } from './message.ts';
import { hasChannels } from './reasoning.ts';
import type { ServedModel } from './request.ts';
import { cutShort, lostOutput, lostPrompt, silentOverflow, silentTruncation, wrongModel } from './silent-failures.ts';
import { countOf, oneLine, textOf } from './untrusted.ts';

/**
 * What an episode's replies held that no event may: each as the server gave it, by its place in the transcript, and the
 * reasoning of those that had any.
 */
export type Memory = { originals: Map<number, unknown>; thoughts: string[] };

export type ModelCall = { target: ServedModel; turn: Turn; memory: Memory; telemetry: Telemetry };

/** Makes an event of a reply. If the counts show that the server spoilt it, the event is a failure of the server. */
export function readCompletion(completion: Completion, call: ModelCall): Reply {
  const { target, turn, memory } = call;
  const { message, ending, tokens, original } = completion;
  const completionTokens = countOf(tokens.completion);
  const {
    reasoning,
    notes: repairs,
    ...reply
  } = readMessage(
    message,
    { ...turn, callsAsText: target.toolCalls === 'text' },
    { finishReason: ending, atCap: (completionTokens ?? 0) >= target.maxTokens },
  );
  const reasoningTokens = countOf(tokens.reasoning);
  const cachedTokens = countOf(tokens.cached);
  const reasoned = reasoning.text !== '' || reasoning.hidden || completion.sealedReasoning;
  const notes = [...(call.telemetry.notes ?? []), ...repairs];
  if (target.reasoningEffort === 'none' && (reasoned || reasoningTokens)) notes.push('reasoned_while_off');

  const telemetry: Telemetry = {
    ...call.telemetry,
    model: oneLine(textOf(completion.model), Math.max(200, target.model.length + 20)) || null,
    finishReason: oneLine(completion.finishReason, 60) || null,
    promptTokens: countOf(tokens.prompt),
    ...(cachedTokens !== null && { cachedTokens }),
    completionTokens,
    reasoningTokens,
    reasoningChars: reasoning.text.length,
    visibleChars: reply.content.length,
    toolCalls: reply.calls.length,
    ...(notes.length > 0 && { notes }),
    ...((completion.sealedReasoning || (reasoned && target.provider.demandsReasoning)) && { needsReasoning: true }),
  };
  // The prompt may get shorter with no message lost: after a resume or a fork, since earlier reasoning is gone or was
  // counted by another model, and after a user message, since chat templates then drop earlier reasoning.
  const mayShrink =
    memory.originals.size === 0 || (memory.thoughts.length > 0 && turn.messages.at(-1)?.role === 'user');
  const failed =
    wrongModel(telemetry, target) ??
    silentOverflow(telemetry, ending, target) ??
    (mayShrink ? undefined : silentTruncation(telemetry, turn, target)) ??
    lostPrompt(telemetry, turn) ??
    cutShort(telemetry, ending, reply.calls, target);
  if (failed) return { type: 'model.failed', data: { ...failed, telemetry } };
  const text = textOf(message.content);
  // A server that passes channel markup on does not know the model's format, so it may have lost the rest.
  const mayBeLost = reasoned ? hasChannels(text) : lostOutput(telemetry, text);
  if (reply.defect?.code === 'empty_reply' && mayBeLost) reply.defect = defectOf('lost_output');

  memory.originals.set(turn.messages.length, tooDeep(original) ? undefined : original);
  if (reasoned) memory.thoughts.push(reasoning.text);
  return { type: 'model.replied', data: { ...reply, telemetry } };
}
