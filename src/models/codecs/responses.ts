import type OpenAI from 'openai';
import type { WireCall } from '../../../events/chat.ts';
import { fieldsOf, itemsOf, textOf, type Unchecked } from '../untrusted.ts';
import { bearer, type Codec, type EndReason, endingOf, type SentMessage, type SentReply } from './codec.ts';

type Item = OpenAI.Responses.ResponseInputItem;

type ResponsesRequest = OpenAI.Responses.ResponseCreateParamsNonStreaming;

const ENDINGS: Record<string, EndReason> = {
  completed: 'stop',
  max_output_tokens: 'length',
  content_filter: 'content_filter',
};

/** OpenAI's Responses API. The service is asked to store nothing, so reasoning comes encrypted and is sent back. */
export const responsesCodec: Codec = {
  path: '/responses',
  headers: bearer,

  encode: ({ model, messages, tools, maxTokens, temperature, effort }): ResponsesRequest => ({
    model,
    input: messages.flatMap(inputOf),
    // A strict schema must require every field, and ours have optional ones.
    ...(tools.length > 0 && {
      tools: tools.map((tool) => ({ type: 'function' as const, ...tool.function, strict: false })),
    }),
    store: false,
    // Models that cannot reason refuse this.
    ...(!/^(ft:)?(chat)?gpt-[34]/.test(model) && { include: ['reasoning.encrypted_content' as const] }),
    max_output_tokens: maxTokens,
    ...(temperature !== null && { temperature }),
    // The user's word is sent as it is. The service refuses a level that the model lacks.
    ...(effort !== null && { reasoning: { effort: effort as OpenAI.ReasoningEffort } }),
  }),

  decode(body: Unchecked<OpenAI.Responses.Response>) {
    if (!Array.isArray(body.output)) return undefined;
    const items = body.output.map(fieldsOf);
    const ofType = (type: OpenAI.Responses.ResponseOutputItem['type']) => items.filter((item) => item.type === type);
    const usage: Unchecked<OpenAI.Responses.ResponseUsage> = fieldsOf(body.usage);
    const finishReason = textOf(fieldsOf(body.incomplete_details).reason) || textOf(body.status);
    return {
      message: {
        content: textIn(ofType('message').map(({ content }) => content)),
        reasoning: textIn(ofType('reasoning').flatMap(({ summary, content }) => [summary, content])),
        tool_calls: ofType('function_call').map((call) => ({ id: call.call_id, function: call })),
      },
      original: items,
      sealedReasoning: ofType('reasoning').length > 0,
      model: body.model,
      finishReason,
      ending: endingOf(finishReason, ENDINGS),
      tokens: {
        prompt: usage.input_tokens,
        cached: fieldsOf(usage.input_tokens_details).cached_tokens,
        completion: usage.output_tokens,
        reasoning: fieldsOf(usage.output_tokens_details).reasoning_tokens,
      },
    };
  },
};

const textIn = (listsOfParts: unknown[]) =>
  listsOfParts
    .flatMap(itemsOf)
    .map(fieldsOf)
    .map(({ text, refusal }) => textOf(text ?? refusal))
    .join('\n');

function inputOf(message: SentMessage): Item[] {
  if (message.role === 'assistant') return replyItems(message);
  if (message.role !== 'tool') return [message];
  return [{ type: 'function_call_output', call_id: message.tool_call_id, output: message.content }];
}

function replyItems({ content, tool_calls = [], original }: SentReply): Item[] {
  const calls = tool_calls.map(callItemOf);
  if (!original) return content ? [{ role: 'assistant', content }, ...calls] : calls;
  const items = itemsOf(original)
    .map(fieldsOf)
    .flatMap((item): Record<string, unknown>[] => {
      // With nothing stored, the service cannot look up reasoning by its id alone.
      if (item.type === 'reasoning') return item.encrypted_content ? [item] : [];
      if (item.type !== 'function_call') return [item];
      // Ours has the id that its result has, and arguments that are sure to be JSON.
      const call = calls.shift();
      return call ? [{ ...item, ...call }] : [];
    });
  // The service refuses reasoning that nothing follows.
  const whole = items.slice(0, items.findLastIndex(({ type }) => type !== 'reasoning') + 1);
  // These are the service's own items.
  return whole as unknown as Item[];
}

const callItemOf = ({ id, function: call }: WireCall) =>
  ({ type: 'function_call', call_id: id, ...call }) satisfies Item;
