import type { Reply } from '../../events/chat.ts';
import type { AgentInfo, Telemetry } from '../../events/model-events.ts';
import { LONGER_CONTEXT } from '../models/failure.ts';
import { providers } from '../models/providers.ts';
import { DOOR_CODE, RESULT_WORDS } from './test-conversation.ts';

/** The message of a failed check names the remedy. `unknown` means that the check could not be made. */
export type CheckResult = { status: 'passed' | 'failed' | 'unknown'; message: string };
type Settings = NonNullable<AgentInfo['settings']>;

export const passed = (message: string): CheckResult => ({ status: 'passed', message });
export const failed = (message: string): CheckResult => ({ status: 'failed', message });
export const unknown = (message: string): CheckResult => ({ status: 'unknown', message });

const OUT_OF_TIME = unknown('No reply came in time. If the model was still loading, try again.');
export const NOT_REACHED = unknown('An earlier check kept this one from being made.');

/** Hosted services cache no prompt that is shorter. */
const LEAST_CACHED_TOKENS = 1024;
/** A shorter time says little about how long reading the prompt took. */
const TELLING_MS = 5000;

const kindOf = ({ provider }: Settings) => providers.find(({ name }) => name === provider);
const growth = (before?: Telemetry, after?: Telemetry) =>
  before?.promptTokens && after?.promptTokens ? after.promptTokens - before.promptTokens : undefined;

/** Why the first reply was not a call, if it was not. */
export function missingCall(reply: Reply | undefined, { toolCalls }: Settings): CheckResult | undefined {
  if (!reply) return OUT_OF_TIME;
  if (reply.type === 'model.failed') return failed(reply.data.cause.message);
  if (reply.data.defect) return failed(reply.data.defect.message);
  if (reply.data.calls.some(({ problem }) => !problem)) return undefined;
  const other = toolCalls === 'text' ? 'native' : 'text';
  return failed(`The model was asked for a call, and made no valid one. Try --tool-calls ${other}, or another model.`);
}

/** A weak model may not repeat the result. Then the count of prompt tokens shows whether it was given the result. */
export function checkResult(
  call: Telemetry | undefined,
  reply: Reply | undefined,
  { toolCalls }: Settings,
): CheckResult {
  if (!reply) return OUT_OF_TIME;
  if (reply.type === 'model.failed') return failed(`The call came, and its result failed. ${reply.data.cause.message}`);
  const arrived = reply.data.content.includes(DOOR_CODE) || (growth(call, reply.data.telemetry) ?? 0) >= RESULT_WORDS;
  if (arrived) return passed(`A call and its result made the round trip${toolCalls === 'text' ? ', as text' : ''}.`);
  return failed(
    'The call came, and nothing shows that the model got its result. Use --tool-calls text, or a chat template that shows results.',
  );
}

export function checkReasoning(replies: readonly Telemetry[], settings: Settings): CheckResult {
  const effort = settings.reasoningEffort ?? 'default';
  if (replies.length === 0) return NOT_REACHED;
  const reasoned = replies.some((reply) => reply.reasoningChars || reply.reasoningTokens || reply.needsReasoning);
  const found = `the model ${reasoned ? 'reasoned' : 'showed no reasoning'}`;
  if (effort === 'default') return passed(`No effort is asked for, and ${found}.`);
  if (reasoned === (effort !== 'none')) return passed(`The effort is ${effort}, and ${found}.`);
  if (reasoned)
    return failed(
      `Reasoning is off, but ${found}. Check --provider, or give --reasoning-effort default for a larger cap.`,
    );
  if (!kindOf(settings)?.start)
    return unknown(`The effort is ${effort}, and ${found}. It may skip that for easy tasks.`);
  return failed(`The effort is ${effort}, but ${found}. Give --reasoning-effort none, or use a model that reasons.`);
}

/** Needs no model call. `needed` is the longest prompt of the canonical suite when it is done right. */
export function checkContext({ contextLength }: Settings, needed: number): CheckResult {
  const need = `The canonical suite needs about ${needed} tokens`;
  if (contextLength === null)
    return unknown(`${need}, and the server does not say what it has. Load the model, or give --context.`);
  if (contextLength >= needed) return passed(`${need}, and the context has ${contextLength}.`);
  return failed(`${need}, but the context has only ${contextLength}; ${LONGER_CONTEXT}, such as 8192.`);
}

export function checkLongPrompt(before: Telemetry | undefined, reply: Reply | undefined, words: number): CheckResult {
  if (!reply) return unknown('The server did not read a long prompt in time. A run still notices dropped messages.');
  if (reply.type === 'model.failed') return failed(reply.data.cause.message);
  const { telemetry } = reply.data;
  const added = growth(before, telemetry);
  if (added === undefined) return unknown('The server counts no tokens, so a cut prompt cannot be noticed.');
  // A template may have dropped some earlier reasoning.
  if (added >= words * 0.9) return passed(`A prompt of ${telemetry.promptTokens} tokens was read whole.`);
  return failed(
    `${words} more words added only ${added} tokens, so the server cuts prompts silently; ${LONGER_CONTEXT}.`,
  );
}

/** Compares two replies, of which the second one's prompt continues the first one's. */
export function checkCache([first, second]: readonly Telemetry[], settings: Settings): CheckResult {
  if (!first || !second) return NOT_REACHED;
  const remedy = "Runs will be slow or costly. Turn on the server's prompt cache, and let nothing else use the server.";
  if (second.cachedTokens === undefined || !first.promptTokens) {
    const times = `The server counts no cached tokens. A prompt took ${first.latencyMs} ms, and its sequel ${second.latencyMs} ms.`;
    if (first.latencyMs < TELLING_MS || kindOf(settings)?.keyVariable) return unknown(times);
    return second.latencyMs < first.latencyMs * 0.8 ? passed(times) : failed(`${times} ${remedy}`);
  }
  const found = `${second.cachedTokens} tokens came from the cache, after a prompt of ${first.promptTokens}.`;
  if (second.cachedTokens >= first.promptTokens / 2) return passed(found);
  if (kindOf(settings)?.keyVariable && first.promptTokens < LEAST_CACHED_TOKENS)
    return unknown(`${found} The service may not cache one so short.`);
  return failed(`${found} ${remedy}`);
}
