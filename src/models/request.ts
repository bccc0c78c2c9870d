import type { Message, Turn } from '../../events/chat.ts';
import type { AgentInfo } from '../../events/model-events.ts';
import type { Provider } from './providers.ts';
import type { Reasoning } from './reasoning.ts';

/** A model on its server, with the settings of a run. */
export type ServedModel = Omit<NonNullable<AgentInfo['settings']>, 'provider' | 'baseUrls'> & {
  provider: Provider;
  baseUrl: string;
  key: string | undefined;
  model: string;
  /** All that the server listed. */
  models: string[];
};

/**
 * Makes the bodies of one episode's requests. `held` has the reasoning of earlier replies, by their place in the
 * transcript. A transcript only grows, so each of its messages is encoded once.
 */
export function requestWriter(target: ServedModel, held: ReadonlyMap<number, Reasoning>): (turn: Turn) => Buffer {
  const noThink = target.reasoningEffort === 'none' && /qwen/i.test(target.model);
  let encoded = Buffer.alloc(0);
  let count = 0;
  return ({ messages, tools }) => {
    const added = messages.slice(count).map((message, index) => {
      const at = count + index;
      if (message.role === 'assistant') return replay(message, held.get(at));
      const boundary = message.role === 'user' || (message.role === 'tool' && messages[at + 1]?.role !== 'tool');
      return noThink && boundary ? { ...message, content: `${message.content}\n/no_think` } : message;
    });
    count = messages.length;
    encoded = Buffer.concat([encoded, ...added.map((message) => Buffer.from(`,${JSON.stringify(message)}`))]);
    return Buffer.concat([
      Buffer.from(`{"model":${JSON.stringify(target.model)},"messages":[`),
      encoded.subarray(1),
      Buffer.from(`],${JSON.stringify(controlsOf(target, tools)).slice(1)}`),
    ]);
  };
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
