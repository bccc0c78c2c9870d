import type Anthropic from '@anthropic-ai/sdk';
import type { WireCall } from '../../../events/chat.ts';
import { isObject, parseJson, tooDeep } from '../../../events/json.ts';
import { countOf, fieldsOf, itemsOf, textOf, type Unchecked } from '../untrusted.ts';
import { type Codec, type EndReason, endingOf, type SentMessage, type SentReply } from './codec.ts';

type Block = Anthropic.ContentBlockParam;

/** Only older models take a temperature, so the SDK no longer lists it. */
type MessagesRequest = Anthropic.MessageCreateParamsNonStreaming & { temperature?: number };

const ENDINGS = {
  end_turn: 'stop',
  stop_sequence: 'stop',
  tool_use: 'tool_calls',
  max_tokens: 'length',
  model_context_window_exceeded: 'length',
  refusal: 'content_filter',
  schema_enforcement_failed: 'malformed_call',
  pause_turn: 'interrupted',
} satisfies Record<Anthropic.StopReason, EndReason>;

const CACHE = { cache_control: { type: 'ephemeral' } } as const;

/** Anthropic's Messages API. */
export const anthropicCodec: Codec = {
  path: '/messages',
  headers: (key) => ({ 'anthropic-version': '2023-06-01', ...(key && { 'x-api-key': key }) }),

  encode: ({ model, messages, tools, maxTokens, temperature, effort }): MessagesRequest => ({
    model,
    max_tokens: maxTokens,
    system: messages.find(({ role }) => role === 'system')?.content,
    messages: messagesOf(messages),
    // Nothing is cached unless it is asked for: here the tools, which all episodes share, and the whole prompt.
    ...(tools.length > 0 && {
      tools: tools.map(({ function: { name, description, parameters } }, at) => ({
        name,
        description,
        input_schema: { ...parameters, type: 'object' as const },
        ...(at === tools.length - 1 && CACHE),
      })),
    }),
    ...CACHE,
    ...(temperature !== null && { temperature }),
    ...(effort !== null && thinkingOf(effort)),
  }),

  decode(body: Unchecked<Anthropic.Message>) {
    if (!Array.isArray(body.content)) return undefined;
    const blocks = body.content.map(fieldsOf);
    const ofType = (type: Anthropic.ContentBlock['type']) => blocks.filter((block) => block.type === type);
    const usage: Unchecked<Anthropic.Usage> = fieldsOf(body.usage);
    const fresh = countOf(usage.input_tokens);
    const cached = (countOf(usage.cache_read_input_tokens) ?? 0) + (countOf(usage.cache_creation_input_tokens) ?? 0);
    const finishReason = textOf(body.stop_reason);
    return {
      message: {
        content: ofType('text'),
        reasoning: ofType('thinking')
          .map(({ thinking }) => textOf(thinking))
          .join(''),
        tool_calls: ofType('tool_use').map(({ id, name, input }) => ({
          id,
          function: { name, arguments: tooDeep(input) ? input : JSON.stringify(input) },
        })),
      },
      original: blocks,
      sealedReasoning: blocks.some(isThinking),
      model: body.model,
      finishReason,
      ending: endingOf(finishReason, ENDINGS),
      tokens: {
        prompt: fresh === null ? null : fresh + cached,
        cached: usage.cache_read_input_tokens,
        completion: usage.output_tokens,
        reasoning: fieldsOf(usage.output_tokens_details).thinking_tokens,
      },
    };
  },
};

function thinkingOf(effort: string): Pick<Anthropic.MessageCreateParams, 'thinking' | 'output_config'> {
  if (effort === 'none') return { thinking: { type: 'disabled' } };
  // The user's word is sent as it is. The service refuses a level that the model lacks.
  return { thinking: { type: 'adaptive' }, output_config: { effort: effort as Anthropic.OutputConfig['effort'] } };
}

/** Results and the user's words between two replies become one user message. */
function messagesOf(messages: readonly SentMessage[]): Anthropic.MessageParam[] {
  const sent: { role: 'user' | 'assistant'; content: Block[] }[] = [];
  for (const message of messages) {
    const content = blocksOf(message);
    const role = message.role === 'assistant' ? 'assistant' : 'user';
    const last = sent.at(-1);
    if (last?.role === role) last.content.push(...content);
    else if (content.length > 0) sent.push({ role, content });
  }
  return sent;
}

function blocksOf(message: SentMessage): Block[] {
  if (message.role === 'system') return [];
  if (message.role === 'assistant') return replyBlocks(message);
  if (message.role !== 'tool') return [{ type: 'text', text: message.content }];
  return [{ type: 'tool_result', tool_use_id: safeId(message.tool_call_id), content: message.content }];
}

/** A reply goes back whole and in order, because a signature covers all that came before it. */
function replyBlocks({ content, tool_calls = [], original }: SentReply): Block[] {
  const calls = tool_calls.map(toolUseOf);
  const received = original ? itemsOf(original).map(fieldsOf) : [{ type: 'text', text: content }, ...calls];
  const blocks = received.flatMap((block: Record<string, unknown>): Record<string, unknown>[] => {
    if (block.type === 'text') return textOf(block.text).trim() ? [block] : [];
    if (block.type !== 'tool_use') return [block];
    // Ours has the id that its result has, and an input that is sure to be an object.
    const call = calls.shift();
    return call ? [{ ...block, ...call, input: isObject(block.input) ? block.input : call.input }] : [];
  });
  // The service refuses a message that is empty, or that ends in thinking.
  const whole = blocks.slice(0, blocks.findLastIndex((block) => !isThinking(block)) + 1);
  // These are the service's own blocks, or those made above.
  return whole as unknown as Block[];
}

const isThinking = ({ type }: Record<string, unknown>) => type === 'thinking' || type === 'redacted_thinking';

const toolUseOf = ({ id, function: call }: WireCall) =>
  ({ type: 'tool_use', id: safeId(id), name: call.name, input: parseJson(call.arguments) }) satisfies Block;

/** In a fork, the ids may be another server's. */
const safeId = (id: string) => id.replace(/[^\w-]/g, '_');
