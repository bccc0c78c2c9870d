import { z } from 'zod';
import { count, json } from './fields.ts';

export const cause = z.strictObject({
  blame: z.enum(['model', 'server', 'harness']),
  code: z.string(),
  message: z.string(),
});
export type Cause = z.infer<typeof cause>;

/** The code of the cause of an episode that cannot be graded, because a user's rule took it off its course. */
export const DECIDED_BY_RULE = 'decided_by_rule';

const toolCall = z.strictObject({
  /** Unique in its episode. */
  id: z.string(),
  name: z.string(),
  args: json,
  /** A call with a problem is answered with an error and never run. Its `args` are `{}`. */
  problem: z.enum(['cut_off', 'malformed']).optional(),
});
export type ToolCall = z.infer<typeof toolCall>;

/** Counts only, never text. A count that the server left out is null. */
export const telemetry = z.strictObject({
  round: count,
  model: z.string().nullable(),
  finishReason: z.string().nullable(),
  promptTokens: count.nullable(),
  completionTokens: count.nullable(),
  reasoningTokens: count.nullable(),
  reasoningChars: count,
  visibleChars: count,
  messageCount: count,
  promptChars: count,
  toolCalls: count,
  latencyMs: count,
  /** How many of the prompt tokens came from the server's cache, if it says. */
  cachedTokens: count.optional(),
  /** HTTP requests that this call took, when more than one. */
  attempts: count.optional(),
  /** Repairs of the transport and other things worth knowing, as short codes. */
  notes: z.array(z.string()).optional(),
  /** The service goes on from this reply only with its reasoning, which is never stored. */
  needsReasoning: z.literal(true).optional(),
});
export type Telemetry = z.infer<typeof telemetry>;

/** Who answered in a run, and every setting that could change an answer. */
export const agentInfo = z.strictObject({
  kind: z.enum(['model', 'scripted']),
  name: z.string(),
  /** For `--agent-command`. The command itself may hold secrets, and is never stored. */
  command: z.strictObject({ digest: z.string(), timeoutMs: count }).optional(),
  settings: z
    .strictObject({
      provider: z.string(),
      baseUrls: z.array(z.string()),
      reasoningEffort: z.string().nullable(),
      maxTokens: count,
      temperature: z.number().nullable(),
      contextLength: count.nullable(),
      timeoutMs: count,
      /** `text` if tools were listed in the prompt, and calls were read from the reply's text. Older runs were native. */
      toolCalls: z.enum(['native', 'text']).optional(),
    })
    .optional(),
});
export type AgentInfo = z.infer<typeof agentInfo>;

export const modelEvents = {
  'model.replied': z.strictObject({
    content: z.string(),
    calls: z.array(toolCall),
    /** Why a reply with no calls is no final answer: it is empty, cut off, or holds a call as text. */
    defect: cause.optional(),
    telemetry,
  }),
  'model.failed': z.strictObject({
    cause,
    telemetry: telemetry.optional(),
    /** The context length, when an overflow error names it. */
    contextLength: count.optional(),
    /** Every other episode would fail the same way, so the run stops. */
    fatal: z.literal(true).optional(),
  }),
};
