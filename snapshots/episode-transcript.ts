import type { Message } from '../events/chat.ts';
import type { Data } from '../events/event.ts';
import type { Episode } from './episode.ts';

/** Adds a message to the transcript, and counts its characters. */
export function addMessage(episode: Episode, message: Message): void {
  episode.messages.push(Object.freeze(message));
  episode.chars += message.content.length;
  if (message.role !== 'assistant') return;
  for (const { function: call } of message.tool_calls ?? []) episode.chars += call.name.length + call.arguments.length;
}

export function assistantMessageOf({ content, calls }: Data<'model.replied'>): Message {
  if (calls.length === 0) return { role: 'assistant', content };
  const tool_calls = calls.map(({ id, name, args }) =>
    Object.freeze({
      id,
      type: 'function' as const,
      function: Object.freeze({ name, arguments: JSON.stringify(args) }),
    }),
  );
  Object.freeze(tool_calls);
  return { role: 'assistant', content, tool_calls };
}
