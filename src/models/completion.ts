import type { Reply, Turn } from '../../events/chat.ts';
import { tooDeep } from '../../events/json.ts';
import type { Telemetry } from '../../events/model-events.ts';
import type { DecodedReply } from './codecs/codec.ts';
import { defectOf, readMessage } from './message.ts';
import { beginsInReasoning, hasChannels, marksReasoning, withOpeningTag } from './reasoning.ts';
import type { ServedModel } from './request.ts';
import { cutShort, lostOutput, lostPrompt, silentOverflow, silentTruncation, wrongModel } from './silent-failures.ts';
import { countOf, oneLine, textOf } from './untrusted.ts';

/**
 * What an episode's replies held that no event may: each as the server gave it, by its place in the transcript, and the
 * reasoning of those that had any.
 */
export type Memory = {
  originals: Map<number, unknown>;
  thoughts: string[];
  /** Whether the chat template opens the reasoning tag itself. It is unknown until a reply shows it. */
  templateOpensTag?: boolean;
};

export type ModelCall = { target: ServedModel; turn: Turn; memory: Memory; telemetry: Telemetry };

/** Makes an event of a reply. If the counts show that the server spoilt it, the event is a failure of the server. */
export function readCompletion(completion: DecodedReply, call: ModelCall): Reply {
  const { target, turn, memory } = call;
  const { message, ending, tokens, original } = completion;
  const completionTokens = countOf(tokens.completion);
  const atCap = (completionTokens ?? 0) >= target.maxTokens;
  const wasCut = ending === 'length' || ending === 'content_filter' || (atCap && ending !== 'stop');
  // If the template opened the tag, a reply that was cut before the closing one looks like plain text.
  const mayBeReasoning = wasCut && !marksReasoning(message) && memory.templateOpensTag !== false;
  const {
    reasoning,
    notes: repairs,
    ...reply
  } = readMessage(
    mayBeReasoning && memory.templateOpensTag ? withOpeningTag(message) : message,
    { ...turn, callsAsText: target.toolCalls === 'text' },
    { finishReason: ending, atCap },
  );
  const reasoningTokens = countOf(tokens.reasoning);
  const cachedTokens = countOf(tokens.cached);
  const reasoned = reasoning.text !== '' || reasoning.hidden || completion.sealedReasoning;
  const notes = [...(call.telemetry.notes ?? []), ...repairs];
  const withheld = mayBeReasoning && reply.content !== '';
  if (withheld) notes.push('cut_text_withheld');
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
  const isFirstHere = memory.originals.size === 0;
  const failed =
    wrongModel(telemetry, target) ??
    silentOverflow(telemetry, ending, target) ??
    silentTruncation(telemetry, comparableCalls(turn, memory), turn, target) ??
    (isFirstHere ? lostPrompt(telemetry, turn) : undefined) ??
    cutShort(telemetry, ending, reply.calls, target);
  if (failed) return { type: 'model.failed', data: { ...failed, telemetry } };
  const text = textOf(message.content);
  // A server that passes channel markup on does not know the model's format, so it may have lost the rest.
  const mayBeLost = reasoned ? hasChannels(text) : lostOutput(telemetry, text);
  if (reply.defect?.code === 'empty_reply' && mayBeLost) reply.defect = defectOf('lost_output');

  memory.originals.set(turn.messages.length, tooDeep(original) ? undefined : original);
  if (reasoned) memory.thoughts.push(reasoning.text);
  if (beginsInReasoning(message)) memory.templateOpensTag = true;
  else if (!wasCut) memory.templateOpensTag ??= false;
  return { type: 'model.replied', data: { ...reply, ...(withheld && { content: '' }), telemetry } };
}

/** The calls from the last one whose prompt is still whole in this turn's, which may have lost earlier reasoning. */
function comparableCalls({ previous, earlier = [], messages }: Turn, memory: Memory): readonly Telemetry[] {
  // After a resume or a fork, all earlier reasoning is gone. The first call that reasoned had none in its prompt.
  if (memory.originals.size === 0) {
    const first = earlier.findIndex((call) => call.reasoningChars || call.reasoningTokens || call.needsReasoning);
    return first < 0 ? earlier.slice(-1) : earlier.slice(first);
  }
  // Chat templates drop earlier reasoning at a user message.
  return !previous || (memory.thoughts.length > 0 && messages.at(-1)?.role === 'user') ? [] : [previous];
}
