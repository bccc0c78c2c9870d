import type { Cause, ToolCall } from '../../events/model-events.ts';
import { callInText } from './call-in-text.ts';
import { type ChatSoFar, type ReplyEnding, readCalls } from './calls.ts';
import { type Reasoning, splitReasoning } from './reasoning.ts';
import { fieldsOf, itemsOf } from './untrusted.ts';

export type ReadMessage = { content: string; calls: ToolCall[]; defect?: Cause; notes: string[]; reasoning: Reasoning };

export const MAX_CALLS = 64;
const PARSER = "turn on the server's tool parser and use a chat template with tools";

const defects = {
  bad_reply: ['server', 'its content or tool_calls had the wrong type; check that the server speaks OpenAI chat'],
  too_many_calls: ['model', `the reply held more than ${MAX_CALLS} calls and none was run; try another model`],
  token_cap: ['model', 'the reply ran into the token cap; raise --max-tokens if it was not just repeating itself'],
  reasoning_cap: ['model', 'reasoning used up the token cap; raise --max-tokens or lower --reasoning-effort'],
  content_filter: ['server', "the server's content filter stopped the reply; check its settings"],
  unparsed_call: ['server', `a well-formed call came back as text and was not run; ${PARSER}`],
  malformed_call: ['model', 'the model wrote a malformed call as text; try a model that is better at tool calls'],
  call_in_reasoning: ['server', `a call was left in the reasoning and was not run; turn reasoning off, or ${PARSER}`],
  missing_calls: ['server', `the server announced tool calls and sent none; ${PARSER}`],
  empty_reply: ['model', 'the reply had no visible content; try another --reasoning-effort or model'],
} as const;

/** Reads an OpenAI-style assistant message, whatever it holds. The caller must not put `reasoning` in an event. */
export function readMessage(sent: unknown, turn: ChatSoFar, ending: ReplyEnding = {}): ReadMessage {
  const message = fieldsOf(sent);
  const { content, reasoning } = splitReasoning(message);
  const notes = new Set<string>();
  const sentCalls = itemsOf(message.tool_calls);
  const calls = sentCalls.length > MAX_CALLS ? [] : readCalls(sentCalls, turn, ending, notes);
  const read = { content, calls, notes: [...notes], reasoning };
  const code = calls.length > 0 ? undefined : (shapeDefect(message) ?? textDefect(read, turn, ending));
  if (!code) return read;
  const [blame, found] = defects[code];
  return { ...read, defect: { blame, code, message: `Expected a tool call or an answer, but ${found}.` } };
}

type Defect = keyof typeof defects | undefined;

function shapeDefect({ content, tool_calls }: Record<string, unknown>): Defect {
  const text = content ?? '';
  if (!Array.isArray(tool_calls ?? []) || !(typeof text === 'string' || Array.isArray(text))) return 'bad_reply';
  return itemsOf(tool_calls).length > MAX_CALLS ? 'too_many_calls' : undefined;
}

function textDefect(
  { content, reasoning }: ReadMessage,
  turn: ChatSoFar,
  { finishReason, atCap }: ReplyEnding,
): Defect {
  if (finishReason === 'content_filter') return 'content_filter';
  const textCall = callInText(content, turn);
  if (textCall === 'well_formed') return 'unparsed_call';
  const finished = finishReason === 'stop' && content && !textCall;
  if (finishReason === 'length' || (atCap && !finished))
    return !content && reasoning.text ? 'reasoning_cap' : 'token_cap';
  if (textCall) return 'malformed_call';
  if (!content && callInText(reasoning.text, turn) === 'well_formed') return 'call_in_reasoning';
  if (finishReason === 'tool_calls') return 'missing_calls';
  return content ? undefined : 'empty_reply';
}
