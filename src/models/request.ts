import type { Message, Turn } from '../../events/chat.ts';
import type { AgentInfo } from '../../events/model-events.ts';
import type { Provider } from './providers.ts';
import type { Reasoning } from './reasoning.ts';
import { transcriptAsText } from './text-calls.ts';

/** A model on its server, with the settings of a run. */
export type ServedModel = Omit<NonNullable<AgentInfo['settings']>, 'provider' | 'baseUrls'> & {
  provider: Provider;
  baseUrl: string;
  key: string | undefined;
  model: string;
  /** Every model that the server listed. */
  models: string[];
  slots?: number;
};

/** The JSON body of a chat request. `reasoningAt` has the reasoning of earlier replies, by how many replies came before each. */
export function requestBody(
  target: ServedModel,
  { messages, tools }: Turn,
  reasoningAt: ReadonlyMap<number, Reasoning>,
): string {
  const noThink = target.reasoningEffort === 'none' && /qwen/i.test(target.model);
  const asText = target.toolCalls === 'text';
  const shown = asText ? transcriptAsText(messages, tools) : messages;
  let replies = 0;
  const sent = shown.map((message, at) => {
    if (message.role === 'assistant') return assistantMessage(message, reasoningAt.get(replies++));
    const beforeReply = message.role === 'user' || (message.role === 'tool' && shown[at + 1]?.role !== 'tool');
    return noThink && beforeReply ? { ...message, content: `${message.content}\n/no_think` } : message;
  });
  return JSON.stringify({ model: target.model, messages: sent, ...controlsOf(target, asText ? [] : tools) });
}

const controlsOf = (
  { provider, maxTokens, temperature, reasoningEffort: effort }: ServedModel,
  tools: Turn['tools'],
) => ({
  ...(tools.length > 0 && { tools }),
  stream: false,
  [provider.capField ?? 'max_tokens']: maxTokens,
  ...(temperature !== null && { temperature }),
  ...(effort && effort !== 'default' && (provider.reasoning?.(effort) ?? { reasoning_effort: effort })),
  ...provider.always,
});

function assistantMessage(
  { role, content, tool_calls }: Message & { role: 'assistant' },
  reasoning: Reasoning | undefined,
) {
  // If the model once made up a tool name that OpenAI does not allow, OpenAI would refuse every later request.
  const calls = tool_calls?.map((call) => ({
    ...call,
    function: { ...call.function, name: call.function.name.replace(/[^\w-]/g, '_').slice(0, 64) || '_' },
  }));
  return {
    role,
    content: reasoning?.inline ? `<think>${reasoning.inline}</think>${content}` : content,
    ...(calls?.length && { tool_calls: calls }),
    ...reasoning?.fields,
  };
}
