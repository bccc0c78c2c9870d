import type { Message, ToolSpec } from '../../../events/chat.ts';
import type { JsonObject } from '../../../events/json.ts';

/** Translates between our transcript and one HTTP API. Limits, retries, repairs and blame are the same for all. */
export type Codec = {
  /** It follows the base URL. */
  path: string;
  headers(key: string | undefined): Record<string, string>;
  encode(request: ModelRequest): object;
  /** Takes a body of any shape, and gives undefined if it holds no reply. */
  decode(body: Record<string, unknown>): DecodedReply | undefined;
};

/** `original` is the reply as the server gave it, with its reasoning. It is missing after a resume or a fork. */
export type SentReply = Message & { role: 'assistant'; original?: unknown };
export type SentMessage = Exclude<Message, { role: 'assistant' }> | SentReply;

/** A setting that is null is not sent. */
export type ModelRequest = {
  model: string;
  messages: readonly SentMessage[];
  tools: readonly ToolSpec[];
  maxTokens: number;
  temperature: number | null;
  effort: string | null;
  dialect: ChatDialect;
};

/** How one provider's chat completions differ from the usual ones. */
export type ChatDialect = {
  capField?: 'max_completion_tokens';
  /** Extra fields to send with every request. */
  always?: JsonObject;
  /** The fields that ask for an effort, where they are not just `reasoning_effort`. */
  reasoning?(effort: string): JsonObject;
  /** Fields that an earlier reply, or each of its calls, must have. They are sent where the original is lost. */
  standIn?: { reply?: JsonObject; call?: JsonObject };
};

/** Why a reply ended. `interrupted` is any reason that says neither that the model finished, nor one of the others. */
export type EndReason = 'stop' | 'tool_calls' | 'length' | 'content_filter' | 'malformed_call' | 'interrupted';

/** A reply in the terms of chat completions. The counts and the model's name are not checked yet. */
export type DecodedReply = {
  message: Record<string, unknown>;
  /** What `encode` needs to send this reply back. It is kept in memory only. */
  original: unknown;
  /** It holds reasoning that the service signed or encrypted, and wants back. */
  sealedReasoning: boolean;
  model: unknown;
  /** The server's own word, and what it means. Both are empty if it gave none. */
  finishReason: string;
  ending: EndReason | null;
  tokens: { prompt: unknown; cached: unknown; completion: unknown; reasoning: unknown };
};

export const bearer = (key: string | undefined): Record<string, string> =>
  key ? { authorization: `Bearer ${key}` } : {};

export const endingOf = (reason: string, known: Record<string, EndReason>): EndReason | null =>
  reason === '' ? null : (Object.hasOwn(known, reason) && known[reason]) || 'interrupted';
