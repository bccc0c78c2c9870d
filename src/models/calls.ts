import type { Turn } from '../../events/chat.ts';
import { canonical, isObject, type JsonObject, LIMITS, parseJson } from '../../events/json.ts';
import { memoOf } from '../../events/memo.ts';
import type { ToolCall } from '../../events/model-events.ts';
import { fieldsOf, oneLine, textOf } from './untrusted.ts';

export type ChatSoFar = Pick<Turn, 'messages' | 'tools'> & { callsAsText?: boolean };
/** How a reply ended: the server's finish reason, and whether it used every token that it was allowed. */
export type ReplyEnding = { finishReason?: string | null; atCap?: boolean };

export const MAX_CALLS = 64;

/** Reads `tool_calls`. It repairs ids and encodings but never a value, and adds each kind of repair to `notes`. */
export function readCalls(sent: unknown[], turn: ChatSoFar, ending: ReplyEnding, notes: Set<string>): ToolCall[] {
  const idFor = idsAfter(turn, notes);
  return sent.map(fieldsOf).map((call, at): ToolCall => {
    const id = idFor(textOf(call.id));
    const { name: sentName, arguments: sentArgs } = fieldsOf(call.function);
    const name = readName(oneLine(textOf(sentName), 128), turn, notes);
    const schema = turn.tools.find((tool) => tool.function.name === name)?.function.parameters;
    const args = name ? readArguments(sentArgs, schema, notes) : undefined;
    // A server may add the closing brackets to a call that it cut off, so valid JSON does not prove that it is
    // complete.
    const cut = ending.finishReason === 'length' || (ending.atCap && !(args && sentArgs));
    if (cut && at === sent.length - 1) return { id, name, args: {}, problem: 'cut_off' };
    return args ? { id, name, args } : { id, name, args: {}, problem: 'malformed' };
  });
}

/** The call ids in a transcript, and how many of its messages have been read. Reading all on every turn would be quadratic. */
const idsIn = memoOf((_: ChatSoFar['messages']) => ({ used: new Set<string>(), messagesRead: 0 }));

/** Gives each call an id that the transcript has not used. It keeps the server's id where it can. */
function idsAfter({ messages }: ChatSoFar, notes: Set<string>): (sent: string) => string {
  const earlier = idsIn(messages);
  for (const message of messages.slice(earlier.messagesRead)) {
    if (message.role === 'assistant') for (const { id } of message.tool_calls ?? []) earlier.used.add(id);
  }
  earlier.messagesRead = messages.length;
  const inThisReply = new Set<string>();
  const isUsed = (id: string) => earlier.used.has(id) || inThisReply.has(id);
  return (sent) => {
    let id = /^[!-~]{1,256}$/.test(sent) ? sent : '';
    if (!id || isUsed(id)) notes.add(id ? 'repeated_id' : 'missing_id');
    // Mistral's templates accept only ids of nine letters and digits.
    for (let n = earlier.used.size + inThisReply.size + 1; !id || isUsed(id); n++)
      id = `call${String(n).padStart(5, '0')}`;
    inThisReply.add(id);
    return id;
  };
}

/** A server's parser may leave a part of the template on a name, as in `functions.mail_search<|channel|>commentary`. */
function readName(sent: string, { tools }: ChatSoFar, notes: Set<string>): string {
  const bare = sent.replace(/^functions\.|<\|.*|:\d+$/g, '');
  const offered = (name: string) => tools.some((tool) => tool.function.name === name);
  if (offered(sent) || !offered(bare)) return sent;
  notes.add('markup_in_name');
  return bare;
}

function readArguments(sent: unknown, schema: unknown, notes: Set<string>): JsonObject | undefined {
  let value: unknown = sent ?? '';
  if (typeof value === 'string') {
    if (value.length > LIMITS.argumentChars) return undefined;
    if (value.trim() === '') {
      notes.add('empty_arguments');
      return {};
    }
    value = parseJson(value);
    if (typeof value === 'string') {
      value = parseJson(value);
      if (isObject(value)) notes.add('double_encoded');
    }
  } else if (isObject(value)) notes.add('object_arguments');
  const args = decodeNested(value, schema, notes);
  return isObject(value) && isStorable(args) ? args : undefined;
}

/** Parses lists and objects that were sent as JSON strings. It follows our own schema, so its depth is bounded. */
function decodeNested(sent: unknown, schema: unknown, notes: Set<string>): unknown {
  const { type, items, properties } = fieldsOf(schema);
  if (type !== 'array' && type !== 'object') return sent;
  const value = typeof sent === 'string' ? parseJson(sent) : sent;
  if (type === 'array' ? !Array.isArray(value) : !isObject(value)) return sent;
  if (value !== sent) notes.add('nested_as_string');
  if (Array.isArray(value)) return value.map((item) => decodeNested(item, items, notes));
  return Object.fromEntries(
    Object.entries(fieldsOf(value)).map(([key, item]) => [key, decodeNested(item, fieldsOf(properties)[key], notes)]),
  );
}

function isStorable(args: unknown): args is JsonObject {
  try {
    return canonical(args).length <= LIMITS.argumentChars;
  } catch {
    return false;
  }
}
