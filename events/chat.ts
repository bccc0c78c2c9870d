import type { Judgement } from './episode-events.ts';
import type { Fact } from './event.ts';
import type { Json, JsonObject } from './json.ts';
import type { Telemetry } from './model-events.ts';

/** Transcripts and tools have the shape of OpenAI's chat completions, which nearly every client takes as it is. */
export type Message =
  | { role: 'system' | 'user'; content: string }
  | { role: 'assistant'; content: string; tool_calls?: WireCall[] }
  | { role: 'tool'; tool_call_id: string; content: string };

export type WireCall = { id: string; type: 'function'; function: { name: string; arguments: string } };
export type ToolSpec = { type: 'function'; function: { name: string; description: string; parameters: JsonObject } };

/** What an agent is given each round. `previous` is the telemetry of the round before, if there was one. */
export type Turn = {
  round: number;
  messages: readonly Message[];
  tools: readonly ToolSpec[];
  /** The length of the messages' text and of the tools as JSON. */
  promptChars: number;
  previous?: Telemetry;
  /** The telemetry of every round before. It is left out if other settings made those counts. */
  earlier?: readonly Telemetry[];
  /** For scripted agents only: the briefs of the hazards that have fired so far, oldest first. */
  briefs?: readonly Json[];
  signal?: AbortSignal;
};

export type Reply = Fact<'model.replied' | 'model.failed'>;

/** Answers the turns of one episode. It rejects only when `signal` has aborted; any other trouble is `model.failed`. */
export type Responder = ((turn: Turn) => Reply | Promise<Reply>) & {
  /** Told of the whole transcript once the episode has stopped, and of its judgement unless it was interrupted. */
  end?(messages: readonly Message[], judgement?: Judgement): void | Promise<void>;
};

/** The telemetry of a reply that came through no server. */
export function plainTelemetry(turn: Turn, model: string, content: string, toolCalls: number): Telemetry {
  return {
    round: turn.round,
    model,
    finishReason: toolCalls > 0 ? 'tool_calls' : 'stop',
    promptTokens: null,
    completionTokens: null,
    reasoningTokens: null,
    reasoningChars: 0,
    visibleChars: content.length,
    messageCount: turn.messages.length,
    promptChars: turn.promptChars,
    toolCalls,
    latencyMs: 0,
  };
}
