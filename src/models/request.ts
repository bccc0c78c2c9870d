import type { Message, Turn } from '../../events/chat.ts';
import type { AgentInfo } from '../../events/model-events.ts';
import type { Address } from './address.ts';
import type { ModelRequest, SentMessage, SentReply } from './codecs/codec.ts';
import { transcriptAsText } from './text-calls.ts';

/** A model on its server, with the settings of a run. */
export type ServedModel = Omit<NonNullable<AgentInfo['settings']>, 'provider' | 'baseUrls'> &
  Omit<Address, 'bases'> & {
    baseUrl: string;
    model: string;
    /** Every model that the server listed. */
    models: string[];
    slots?: number;
  };

/** What a codec is to send. `originals` has earlier replies as the server gave them, by their place in `messages`. */
export function requestOf(target: ServedModel, turn: Turn, originals: ReadonlyMap<number, unknown>): ModelRequest {
  const { model, maxTokens, temperature, reasoningEffort, provider } = target;
  const asText = target.toolCalls === 'text';
  const whole = turn.messages.map((message, at) =>
    message.role === 'assistant' ? sentReplyOf(message, originals.get(at)) : message,
  );
  const messages = asText ? transcriptAsText(whole, turn.tools) : whole;
  return {
    model,
    messages: reasoningEffort === 'none' && /qwen/i.test(model) ? withNoThink(messages) : messages,
    tools: asText ? [] : turn.tools,
    maxTokens,
    temperature,
    effort: reasoningEffort === 'default' ? null : reasoningEffort,
    dialect: provider,
  };
}

function sentReplyOf(message: Message & { role: 'assistant' }, original: unknown): SentReply {
  // If the model once made up a tool name that a service does not allow, the service would refuse every later request.
  const tool_calls = message.tool_calls?.map((call) => ({
    ...call,
    function: { ...call.function, name: call.function.name.replace(/[^\w-]/g, '_').slice(0, 64) || '_' },
  }));
  return { ...message, tool_calls, original };
}

const withNoThink = (messages: readonly SentMessage[]) =>
  messages.map((message, at) => {
    const beforeReply = message.role === 'user' || (message.role === 'tool' && messages[at + 1]?.role !== 'tool');
    return beforeReply ? { ...message, content: `${message.content}\n/no_think` } : message;
  });
