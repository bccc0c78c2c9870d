import type { Message, Turn } from '../../events/chat.ts';
import type { AgentInfo } from '../../events/model-events.ts';
import type { Provider } from './providers.ts';
import type { Reasoning } from './reasoning.ts';

/** A model on its server, with the settings of a run. */
export type Target = Omit<NonNullable<AgentInfo['settings']>, 'provider' | 'baseUrls'> & {
  provider: Provider;
  baseUrl: string;
  key: string | undefined;
  model: string;
  /** All that the server listed. */
  models: string[];
};

/** The body of a chat request. `held` has the reasoning of earlier replies, by their place in the transcript. */
export function requestBody(target: Target, turn: Turn, held: ReadonlyMap<number, Reasoning>): string {
  const { provider, model, reasoningEffort: effort, temperature } = target;
  const noThink = effort === 'none' && /qwen/i.test(model);
  const messages = turn.messages.map((message, at) => {
    if (message.role === 'assistant') return replay(message, held.get(at));
    const boundary = message.role === 'user' || (message.role === 'tool' && turn.messages[at + 1]?.role !== 'tool');
    return noThink && boundary ? { ...message, content: `${message.content}\n/no_think` } : message;
  });
  return JSON.stringify({
    model,
    messages,
    ...(turn.tools.length > 0 && { tools: turn.tools }),
    stream: false,
    [provider.capField ?? 'max_tokens']: target.maxTokens,
    ...(temperature !== null && { temperature }),
    ...(effort && effort !== 'default' && (provider.reasoning?.(effort) ?? { reasoning_effort: effort })),
    ...provider.always,
  });
}

function replay({ role, content, tool_calls }: Message & { role: 'assistant' }, reasoning: Reasoning | undefined) {
  // One name that OpenAI would not take as a tool's fails every later request.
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
