import { isObject } from '../../events/json.ts';
import type { Cause, ToolCall } from '../../events/model-events.ts';
import { callInText } from './call-in-text.ts';
import { type ChatSoFar, MAX_CALLS, type ReplyEnding, readCalls } from './calls.ts';
import { type Reasoning, splitReasoning } from './reasoning.ts';
import { readCallsInText } from './text-calls.ts';
import { fieldsOf, itemsOf } from './untrusted.ts';

export type ReadMessage = { content: string; calls: ToolCall[]; defect?: Cause; notes: string[]; reasoning: Reasoning };

const PARSER = "turn on the server's tool parser, or give --tool-calls text";

const defects = {
  bad_reply: ['server', 'its content or tool_calls had the wrong type; check that the server speaks OpenAI chat'],
  too_many_calls: ['model', `the reply held more than ${MAX_CALLS} calls and none was run; try another model`],
  token_cap: ['model', 'the reply ran into the token cap; raise --max-tokens if it was not just repeating itself'],
  reasoning_cap: ['model', 'reasoning used up the token cap; raise --max-tokens or lower --reasoning-effort'],
  content_filter: ['server', "the server's content filter stopped the reply; check its settings"],
  unparsed_call: ['server', `a well-formed call came back as text and was not run; ${PARSER}`],
  malformed_call: ['model', 'the model wrote a malformed call; try a model that is better at tool calls'],
  call_in_reasoning: ['server', `a call was left in the reasoning and was not run; turn reasoning off, or ${PARSER}`],
  missing_calls: ['server', `the server announced tool calls and sent none; ${PARSER}`],
  lost_output: [
    'server',
    "the reply was empty, and the server's counts do not show that the model wrote nothing; read its log",
  ],
  empty_reply: ['model', 'the reply had no visible content; try another --reasoning-effort or model'],
} as const;

/** Reads an OpenAI-style assistant message, whatever it holds. The caller must not put `reasoning` in an event. */
export function readMessage(sent: unknown, turn: ChatSoFar, ending: ReplyEnding = {}): ReadMessage {
  const message = fieldsOf(sent);
  const { content: text, reasoning } = splitReasoning(message);
  const notes = new Set<string>();
  const hasReadableCalls = ending.finishReason !== 'malformed_call' && isCallList(message.tool_calls);
  const parsed = hasReadableCalls ? itemsOf(message.tool_calls) : [];
  const written = turn.callsAsText && parsed.length === 0 ? readCallsInText(text, turn.tools, notes) : undefined;
  const { content, calls: sentCalls } = written ?? { content: text, calls: parsed };
  const tooMany = sentCalls.length > MAX_CALLS;
  const calls = tooMany ? [] : readCalls(sentCalls, turn, written && !written.endsInCall ? {} : ending, notes);
  // A call in text has no id, and its arguments are an object. Neither is a repair.
  if (written) for (const usual of ['missing_id', 'object_arguments']) notes.delete(usual);
  const read = { content, calls, notes: [...notes], reasoning };
  const code = tooMany
    ? 'too_many_calls'
    : calls.length > 0
      ? undefined
      : (shapeDefect(message) ?? textDefect(read, turn, ending));
  return code ? { ...read, defect: defectOf(code) } : read;
}

export function defectOf(code: keyof typeof defects): Cause {
  const [blame, found] = defects[code];
  return { blame, code, message: `Expected a tool call or an answer, but ${found}.` };
}

type Defect = keyof typeof defects | undefined;

/** The model writes a call's name and arguments. The server writes what is around them. */
const isCallList = (calls: unknown) => Array.isArray(calls) && calls.every((call) => isObject(fieldsOf(call).function));

function shapeDefect({ content, tool_calls }: Record<string, unknown>): Defect {
  const text = content ?? '';
  return isCallList(tool_calls ?? []) && (typeof text === 'string' || Array.isArray(text)) ? undefined : 'bad_reply';
}

function textDefect(
  { content, reasoning }: ReadMessage,
  turn: ChatSoFar,
  { finishReason, atCap }: ReplyEnding,
): Defect {
  if (finishReason === 'content_filter') return 'content_filter';
  if (finishReason === 'malformed_call') return 'malformed_call';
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
