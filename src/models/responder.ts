import { setTimeout as sleep } from 'node:timers/promises';
import { plainTelemetry, type Reply, type Responder, type Turn } from '../../events/chat.ts';
import { isObject } from '../../events/json.ts';
import type { Telemetry } from '../../events/model-events.ts';
import { errorFailure, failure, lostFailure, type ModelFailure } from './failure.ts';
import { exchange, type HttpAnswer, type NoAnswer } from './http.ts';
import { readMessage } from './message.ts';
import type { Reasoning } from './reasoning.ts';
import { requestBody, type ServedModel } from './request.ts';
import { describeError, errorIn } from './server-error.ts';
import { silentOverflow, silentTruncation, wrongModel } from './silent-failures.ts';
import { countOf, fieldsOf, itemsOf, oneLine, textOf } from './untrusted.ts';

const ATTEMPTS = 4;
const FIRST_WAIT_MS = 250;
const LONGEST_WAIT_MS = 30_000;

/** The reasoning of earlier replies, by their place in the transcript. */
type KeptReasoning = Map<number, Reasoning>;

/** Answers the turns of one episode. The model's reasoning is kept only here, in memory. */
export function openResponder(target: ServedModel): Responder {
  const keptReasoning: KeptReasoning = new Map();
  return async (turn) => {
    const started = performance.now();
    const leftMs = () => target.timeoutMs - (performance.now() - started);
    const { signal } = turn;
    const request = { key: target.key, json: requestBody(target, turn, keptReasoning), maxMegabytes: 4, signal };
    for (let attempts = 1; ; attempts++) {
      const answer = await exchange(`${target.baseUrl}/chat/completions`, {
        ...request,
        timeoutMs: Math.max(leftMs(), 1),
      });
      const telemetry: Telemetry = {
        ...plainTelemetry(turn, target.model, '', 0),
        model: null,
        finishReason: null,
        latencyMs: Math.round(performance.now() - started),
        ...(attempts > 1 && { attempts }),
      };
      const outcome = readAnswer(answer, { target, turn, keptReasoning, telemetry });
      if ('type' in outcome) return outcome;
      const { retry, ...failed } = outcome;
      const askedMs = 'lost' in answer ? undefined : answer.retryAfterMs;
      const waitMs = Math.min(askedMs ?? FIRST_WAIT_MS * 3 ** (attempts - 1), LONGEST_WAIT_MS);
      if (!retry || attempts === ATTEMPTS || waitMs >= leftMs()) {
        return { type: 'model.failed', data: { ...failed, telemetry } };
      }
      await sleep(waitMs, undefined, { signal });
    }
  };
}

type ModelCall = { target: ServedModel; turn: Turn; keptReasoning: KeptReasoning; telemetry: Telemetry };

function readAnswer(answer: HttpAnswer | NoAnswer, call: ModelCall): Reply | ModelFailure {
  const { target, keptReasoning } = call;
  if ('lost' in answer) return lostFailure(answer, target);
  const fault = errorIn(answer);
  if (fault) {
    const thoughts = [...keptReasoning.values()].map(({ text }) => text);
    return errorFailure(fault, describeError(fault, target.key, thoughts), target);
  }
  const body = fieldsOf(answer.body);
  const choice = fieldsOf(itemsOf(body.choices)[0]);
  if (isObject(choice.message)) return readCompletion(body, choice, call);
  const found = answer.body === undefined ? 'something that is not JSON' : 'JSON with no message in it';
  return failure('server', 'bad_reply', `the server sent ${found}`, "check --base-url and the server's log");
}

function readCompletion(body: Record<string, unknown>, choice: Record<string, unknown>, call: ModelCall): Reply {
  const { target, turn, keptReasoning } = call;
  const usage = fieldsOf(body.usage);
  const finishReason = oneLine(textOf(choice.finish_reason), 40) || null;
  const completionTokens = countOf(usage.completion_tokens);
  const atCap = (completionTokens ?? 0) >= target.maxTokens;
  const { reasoning, notes, ...reply } = readMessage(
    choice.message,
    { ...turn, callsAsText: target.toolCalls === 'text' },
    { finishReason, atCap },
  );
  const reasoningTokens = countOf(fieldsOf(usage.completion_tokens_details).reasoning_tokens);
  const cachedTokens = countOf(fieldsOf(usage.prompt_tokens_details).cached_tokens ?? fieldsOf(body.timings).cache_n);
  const reasoned = reasoning.text !== '' || 'reasoning_details' in reasoning.fields;
  if (target.reasoningEffort === 'none' && (reasoned || reasoningTokens)) notes.push('reasoned_while_off');

  const telemetry: Telemetry = {
    ...call.telemetry,
    model: oneLine(textOf(body.model), Math.max(200, target.model.length + 20)) || null,
    finishReason,
    promptTokens: countOf(usage.prompt_tokens),
    ...(cachedTokens !== null && { cachedTokens }),
    completionTokens,
    reasoningTokens,
    reasoningChars: reasoning.text.length,
    visibleChars: reply.content.length,
    toolCalls: reply.calls.length,
    ...(notes.length > 0 && { notes }),
  };
  // Chat templates drop earlier reasoning after a user message. The prompt then gets shorter, but no message is lost.
  const mayShrink = keptReasoning.size > 0 && turn.messages.at(-1)?.role === 'user';
  const failed =
    wrongModel(telemetry, target) ??
    silentOverflow(telemetry, target) ??
    (mayShrink ? undefined : silentTruncation(telemetry, turn, target));
  if (failed) return { type: 'model.failed', data: { ...failed, telemetry } };
  if (reasoned && reply.calls.length > 0)
    keptReasoning.set(turn.messages.filter(({ role }) => role === 'assistant').length, reasoning);
  return { type: 'model.replied', data: { ...reply, telemetry } };
}
