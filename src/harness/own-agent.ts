import {
  type Message,
  plainTelemetry,
  type Reply,
  type Responder,
  type ToolSpec,
  type Turn,
} from '../../events/chat.ts';
import { messageOf } from '../../events/errors.ts';
import { copyOf, isObject, type Json } from '../../events/json.ts';
import { clip } from '../../events/text.ts';
import { readMessage } from '../models/message.ts';
import type { Agent } from './world.ts';

/** An assistant message as OpenAI's chat completions give it. */
export type AssistantMessage = { content?: unknown; tool_calls?: readonly unknown[] | null };

/** A user's agent: it takes the transcript and the tools, and returns one reply. A plain string is a final answer. */
export type ReplyFunction = (turn: {
  messages: readonly Message[];
  tools: readonly ToolSpec[];
  signal?: AbortSignal;
  /** The scenario's `brief`. Only a world's own scripted agents are given it. */
  brief?: Json;
}) => AssistantMessage | string | Promise<AssistantMessage | string>;

/**
 * The messages of a longer transcript are shared instead, which is safe because they are frozen. Copying them for every
 * turn would take quadratic time.
 */
const MOST_MESSAGES_COPIED = 1000;

/** The agent is given copies, so whatever it changes is gone by its next turn. */
export function responderOfFunction(name: string, reply: ReplyFunction, brief?: Json): Responder {
  return (turn) =>
    askOwnAgent(name, turn, () =>
      reply({
        messages: copyOfMessages(turn.messages),
        tools: copyOf(turn.tools),
        signal: turn.signal,
        brief: copyOf(brief),
      }),
    );
}

export const copyOfMessages = (messages: readonly Message[]): readonly Message[] =>
  messages.length > MOST_MESSAGES_COPIED ? messages.slice() : messages.map(copyOfMessage);

/** The fields are listed by hand, because spreading a frozen object is slow. */
function copyOfMessage(message: Message): Message {
  const { role, content } = message;
  if (role === 'tool') return { role, tool_call_id: message.tool_call_id, content };
  if (role !== 'assistant' || !message.tool_calls) return { role, content };
  const tool_calls = message.tool_calls.map(({ id, type, function: call }) => ({
    id,
    type,
    function: { name: call.name, arguments: call.arguments },
  }));
  return { role, content, tool_calls };
}

/** Defines a scripted agent for a world's `agents`. `--agent` can then run it. */
export const defineAgent = (name: string, reply: ReplyFunction): Agent => ({
  kind: 'scripted',
  name,
  open: (brief) => responderOfFunction(name, reply, brief),
});

/** Asks a user's code for a reply, and parses it in the same way as a model server's reply. */
export async function askOwnAgent(name: string, turn: Turn, ask: () => unknown): Promise<Reply> {
  const startedAt = performance.now();
  try {
    const said = await ask();
    const message = typeof said === 'string' ? { content: said } : said;
    if (!isObject(message) || !('content' in message || 'tool_calls' in message)) {
      throw new Error('it must give a text, or a message with content or tool_calls, such as choices[0].message');
    }
    const { content, calls, defect, notes, reasoning } = readMessage(message, turn);
    const telemetry = plainTelemetry(turn, name, content, calls.length);
    telemetry.reasoningChars = reasoning.text.length;
    telemetry.latencyMs = Math.round(performance.now() - startedAt);
    if (notes.length > 0) telemetry.notes = notes;
    return { type: 'model.replied', data: { content, calls, defect, telemetry } };
  } catch (error) {
    turn.signal?.throwIfAborted();
    const message = `Expected a reply, but the agent's own code failed: ${clip(messageOf(error), 500)}`;
    return { type: 'model.failed', data: { cause: { blame: 'harness', code: 'agent_error', message } } };
  }
}
