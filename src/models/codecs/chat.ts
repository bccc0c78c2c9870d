import type {
  ChatCompletionAssistantMessageParam,
  ChatCompletionCreateParamsNonStreaming,
} from 'openai/resources/chat/completions';
import { isObject } from '../../../events/json.ts';
import { splitReasoning } from '../reasoning.ts';
import { countOf, fieldsOf, itemsOf, textOf } from '../untrusted.ts';
import { bearer, type ChatDialect, type Codec, type EndReason, endingOf, type SentReply } from './codec.ts';

type ChatRequest = ChatCompletionCreateParamsNonStreaming;

const ENDINGS: Record<string, EndReason> = {
  stop: 'stop',
  eos: 'stop',
  eos_token: 'stop',
  end_turn: 'stop',
  stop_sequence: 'stop',
  tool_calls: 'tool_calls',
  tool_call: 'tool_calls',
  tool_use: 'tool_calls',
  function_call: 'tool_calls',
  length: 'length',
  max_tokens: 'length',
  model_length: 'length',
  content_filter: 'content_filter',
  malformed_function_call: 'malformed_call',
  'function_call_filter: malformed_function_call': 'malformed_call',
};

/** The fields of a reply that a server may want back, even if they are empty. */
const SENT_BACK = ['reasoning_content', 'reasoning', 'reasoning_details', 'extra_content'];

/** OpenAI's chat completions, which nearly every server offers. */
export const chatCodec: Codec = {
  path: '/chat/completions',
  headers: bearer,

  encode: ({ model, messages, tools, maxTokens, temperature, effort, dialect }): ChatRequest => ({
    model,
    messages: messages.map((message) => (message.role === 'assistant' ? replyOf(message, dialect) : message)),
    ...(tools.length > 0 && { tools: [...tools] }),
    stream: false,
    [dialect.capField ?? 'max_tokens']: maxTokens,
    ...(temperature !== null && { temperature }),
    ...(effort !== null && effortFields(effort, dialect)),
    ...dialect.always,
  }),

  decode(body) {
    const choice = fieldsOf(itemsOf(body.choices)[0]);
    if (!isObject(choice.message)) return undefined;
    const { function_call: oldCall, tool_calls: calls } = choice.message;
    const inOldField = isObject(oldCall) && itemsOf(calls).length === 0;
    const usage = fieldsOf(body.usage);
    const finishReason = textOf(choice.finish_reason);
    return {
      message: inOldField ? { ...choice.message, tool_calls: [{ function: oldCall }] } : choice.message,
      original: choice.message,
      sealedReasoning: itemsOf(choice.message.reasoning_details).some(isSealed),
      model: body.model,
      finishReason,
      ending: endingOf(finishReason.toLowerCase(), ENDINGS),
      tokens: {
        prompt: usage.prompt_tokens,
        cached:
          fieldsOf(usage.prompt_tokens_details).cached_tokens ??
          usage.prompt_cache_hit_tokens ??
          fieldsOf(body.timings).cache_n,
        ...writtenTokens(usage),
      },
    };
  },
};

/** OpenRouter passes on signed or encrypted reasoning, which the model's maker wants back. */
function isSealed(detail: unknown): boolean {
  const { type, signature } = fieldsOf(detail);
  return type === 'reasoning.encrypted' || textOf(signature) !== '';
}

const effortFields = (effort: string, { reasoning }: ChatDialect): object =>
  reasoning?.(effort) ?? { reasoning_effort: effort };

/** Gemini counts reasoning only in the total, although it is billed and counts towards the cap. */
function writtenTokens(usage: Record<string, unknown>) {
  const [total, prompt, completion] = [usage.total_tokens, usage.prompt_tokens, usage.completion_tokens].map(countOf);
  const reasoning = fieldsOf(usage.completion_tokens_details).reasoning_tokens;
  const unlisted = total && prompt ? total - prompt - (completion ?? 0) : 0;
  return unlisted > 0
    ? { completion: (completion ?? 0) + unlisted, reasoning: reasoning ?? unlisted }
    : { completion, reasoning };
}

function replyOf(
  { content, tool_calls = [], original }: SentReply,
  { standIn }: ChatDialect,
): ChatCompletionAssistantMessageParam {
  const received = fieldsOf(original);
  const inline = tool_calls.length > 0 && splitReasoning(received).reasoning.inline;
  const calls = tool_calls.map((call, at) => ({
    ...call,
    ...(original ? sentBack(itemsOf(received.tool_calls)[at]) : standIn?.call),
  }));
  return {
    role: 'assistant',
    content: inline ? `<think>${inline}</think>${content}` : content,
    ...(calls.length > 0 && { tool_calls: calls }),
    ...standIn?.reply,
    ...sentBack(received),
  };
}

const sentBack = (received: unknown): object =>
  Object.fromEntries(
    Object.entries(fieldsOf(received)).filter(([key, value]) => SENT_BACK.includes(key) && value !== null),
  );
