import { setTimeout as sleep } from 'node:timers/promises';
import { plainTelemetry, type Reply, type Responder, type Turn } from '../../events/chat.ts';
import { isObject } from '../../events/json.ts';
import type { Telemetry } from '../../events/model-events.ts';
import { errorFailure, type Failure, failure, lostFailure } from './failure.ts';
import { type Answer, exchange, type Lost } from './http.ts';
import { readMessage } from './message.ts';
import type { Reasoning } from './reasoning.ts';
import { requestBody, type ServedModel } from './request.ts';
import { describeError, errorIn } from './server-error.ts';
import { quietOverflow, quietTruncation, wrongModel } from './suspicion.ts';
import { countOf, fieldsOf, itemsOf, oneLine, textOf } from './untrusted.ts';

const ATTEMPTS = 4;
const FIRST_WAIT_MS = 250;
const LONGEST_WAIT_MS = 30_000;

type Held = Map<number, Reasoning>;

/** Answers the turns of one episode. Its reasoning lives here and nowhere else. */
export function openResponder(target: ServedModel): Responder {
  const held: Held = new Map();
  return async (turn) => {
    const started = performance.now();
    const leftMs = () => target.timeoutMs - (performance.now() - started);
    const { signal } = turn;
    const request = { key: target.key, json: requestBody(target, turn, held), maxMegabytes: 4, signal };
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
      const outcome = readAnswer(answer, { target, turn, held, telemetry });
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

type Call = { target: ServedModel; turn: Turn; held: Held; telemetry: Telemetry };

function readAnswer(answer: Answer | Lost, call: Call): Reply | Failure {
  const { target, held } = call;
  if ('lost' in answer) return lostFailure(answer, target);
  const fault = errorIn(answer);
  if (fault) {
    const thoughts = [...held.values()].map(({ text }) => text);
    return errorFailure(fault, describeError(fault, target.key, thoughts), target);
  }
  const body = fieldsOf(answer.body);
  const choice = fieldsOf(itemsOf(body.choices)[0]);
  if (isObject(choice.message)) return readCompletion(body, choice, call);
  const found = answer.body === undefined ? 'something that is not JSON' : 'JSON with no message in it';
  return failure('server', 'bad_reply', `the server sent ${found}`, "check --base-url and the server's log");
}

function readCompletion(body: Record<string, unknown>, choice: Record<string, unknown>, call: Call): Reply {
  const { target, turn, held } = call;
  const usage = fieldsOf(body.usage);
  const finishReason = oneLine(textOf(choice.finish_reason), 40) || null;
  const completionTokens = countOf(usage.completion_tokens);
  const atCap = (completionTokens ?? 0) >= target.maxTokens;
  const { reasoning, notes, ...reply } = readMessage(choice.message, turn, { finishReason, atCap });
  const reasoningTokens = countOf(fieldsOf(usage.completion_tokens_details).reasoning_tokens);
  const reasoned = reasoning.text !== '' || 'reasoning_details' in reasoning.fields;
  if (target.reasoningEffort === 'none' && (reasoned || reasoningTokens)) notes.push('reasoned_while_off');

  const telemetry: Telemetry = {
    ...call.telemetry,
    model: oneLine(textOf(body.model), Math.max(200, target.model.length + 20)) || null,
    finishReason,
    promptTokens: countOf(usage.prompt_tokens),
    completionTokens,
    reasoningTokens,
    reasoningChars: reasoning.text.length,
    visibleChars: reply.content.length,
    toolCalls: reply.calls.length,
    ...(notes.length > 0 && { notes }),
  };
  // Templates drop earlier reasoning at a user message, which makes the prompt shorter with nothing lost.
  const mayShrink = held.size > 0 && turn.messages.at(-1)?.role === 'user';
  const failed =
    wrongModel(telemetry, target) ??
    quietOverflow(telemetry, target) ??
    (mayShrink ? undefined : quietTruncation(telemetry, turn, target));
  if (failed) return { type: 'model.failed', data: { ...failed, telemetry } };
  if (reasoned && reply.calls.length > 0) held.set(turn.messages.length, reasoning);
  return { type: 'model.replied', data: { ...reply, telemetry } };
}
