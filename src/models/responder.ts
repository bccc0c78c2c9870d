import { setTimeout as sleep } from 'node:timers/promises';
import { plainTelemetry, type Reply, type Turn } from '../../events/chat.ts';
import type { Telemetry } from '../../events/model-events.ts';
import type { Codec } from './codecs/codec.ts';
import { responsesCodec } from './codecs/responses.ts';
import { type Memory, type ModelCall, readCompletion } from './completion.ts';
import { errorFailure, failure, lostFailure, type ModelFailure } from './failure.ts';
import { exchange, type HttpAnswer, type NoAnswer } from './http.ts';
import { defectOf } from './message.ts';
import { requestOf, type ServedModel } from './request.ts';
import { describeError, errorIn } from './server-error.ts';
import { fieldsOf } from './untrusted.ts';

const QUICK_ATTEMPTS = 4;
const FIRST_WAIT_MS = 250;
const LONGEST_OWN_WAIT_MS = 10_000;
/** Most rate limits are counted by the minute, so a busy server is given a little more than that. */
const PATIENCE_MS = 65_000;

/** A server that is busy is waited for only if `patient`, which means that there is no other to try. */
export type ServerResponder = (turn: Turn, patient: boolean) => Promise<Reply>;

/** Answers the turns of one episode. The model's reasoning is kept only here, in memory. */
export function openResponder(target: ServedModel): ServerResponder {
  const memory: Memory = { originals: new Map(), thoughts: [] };
  let codec = target.codec;
  return async (turn, patient) => {
    const started = performance.now();
    const leftMs = () => target.timeoutMs - (performance.now() - started);
    let waitedMs = 0;
    for (let attempts = 1; ; attempts++) {
      const answer = await exchange(target.baseUrl + codec.path, {
        ...target,
        headers: (target.provider.headers ?? codec.headers)(target.key),
        json: JSON.stringify(codec.encode(requestOf(target, turn, memory.originals))),
        timeoutMs: Math.max(leftMs(), 1),
        maxMegabytes: 4,
        signal: turn.signal,
      });
      const telemetry: Telemetry = {
        ...plainTelemetry(turn, target.model, '', 0),
        model: null,
        finishReason: null,
        latencyMs: Math.round(performance.now() - started),
        ...(attempts > 1 && { attempts }),
        ...(codec !== target.codec && { notes: ['responses_api'] }),
      };
      const outcome = readAnswer(answer, codec, { target, turn, memory, telemetry });
      if ('type' in outcome) return outcome;
      const { retry, retryAfterMs = 0, ...failed } = outcome;
      // Behind Azure or a gateway, only this error shows that the model takes tools through the other API alone.
      if (failed.cause.code === 'responses_only' && codec !== responsesCodec && memory.originals.size === 0) {
        codec = responsesCodec;
        continue;
      }
      const ownWaitMs = Math.min(FIRST_WAIT_MS * 3 ** (attempts - 1), LONGEST_OWN_WAIT_MS);
      const waitMs = Math.min(Math.max(retryAfterMs, ownWaitMs), PATIENCE_MS);
      const goesOn = retry === 'patiently' && patient ? waitedMs <= PATIENCE_MS : retry && attempts < QUICK_ATTEMPTS;
      if (!goesOn || waitMs >= leftMs()) return { type: 'model.failed', data: { ...failed, telemetry } };
      await sleep(waitMs, undefined, { signal: turn.signal });
      waitedMs += waitMs;
    }
  };
}

function readAnswer(answer: HttpAnswer | NoAnswer, codec: Codec, call: ModelCall): Reply | ModelFailure {
  const { target, memory, telemetry } = call;
  if ('lost' in answer) return lostFailure(answer, target);
  const fault = errorIn(answer);
  // Groq checks a call itself, and reports a bad one as an error. It is still the model's reply.
  if (fault?.fields.code === 'tool_use_failed') {
    return { type: 'model.replied', data: { content: '', calls: [], defect: defectOf('malformed_call'), telemetry } };
  }
  if (fault) {
    const failed = errorFailure(fault, describeError(fault, target.key, memory.thoughts), target);
    return { ...failed, retryAfterMs: answer.retryAfterMs ?? fault.retryAfterMs };
  }
  const completion = codec.decode(fieldsOf(answer.body));
  if (completion) return readCompletion(completion, call);
  const found = answer.body === undefined ? 'something that is not JSON' : 'JSON with no message in it';
  return failure('server', 'bad_reply', `the server sent ${found}`, "check --base-url and the server's log");
}
