import { ServerError } from '../../events/errors.ts';
import type { AgentInfo, Telemetry } from '../../events/model-events.ts';
import { type ConnectedModel, connectModel, type ModelOptions, NoCallsError } from '../models/connect.ts';
import { ModelNameError } from '../models/probe.ts';
import {
  type CheckResult,
  checkCache,
  checkContext,
  checkLongPrompt,
  checkReasoning,
  checkResult,
  failed,
  missingCall,
  NOT_REACHED,
  passed,
  unknown,
} from './checks.ts';
import { TestConversation } from './test-conversation.ts';

const CHECKS = ['reachable', 'model', 'calls', 'reasoning', 'context', 'truncation', 'cache'] as const;
type CheckName = (typeof CHECKS)[number];
type CheckResults = Partial<Record<CheckName, CheckResult>>;

export type Examination = { agent?: AgentInfo; checks: (CheckResult & { name: CheckName })[] };

const LIMIT_MS = 52_000;
const ANSWERS = passed('The server answers.');

/** Tests whether one server can give a fair test. `neededTokens` is the longest prompt that it must be able to take. */
export async function examine(options: ModelOptions, neededTokens: number): Promise<Examination> {
  const endsAt = performance.now() + LIMIT_MS;
  const deadline = AbortSignal.timeout(LIMIT_MS);
  const listed = (findings: CheckResults) => CHECKS.map((name) => ({ name, ...(findings[name] ?? NOT_REACHED) }));
  let model: ConnectedModel;
  try {
    // A server that stays busy must be reported as such before the deadline.
    model = await connectModel({ ...options, timeoutMs: Math.min(options.timeoutMs ?? LIMIT_MS, LIMIT_MS) });
  } catch (error) {
    if (error instanceof ModelNameError)
      return { checks: listed({ reachable: ANSWERS, model: failed(error.message) }) };
    if (error instanceof NoCallsError) return { checks: listed({ reachable: ANSWERS, calls: failed(error.message) }) };
    if (error instanceof ServerError) return { checks: listed({ reachable: failed(error.message) }) };
    throw error;
  }
  const { kind, name, settings } = model;
  const findings = await converse(model, new TestConversation(model.open(), deadline), neededTokens, endsAt);
  return { agent: { kind, name, settings }, checks: listed({ reachable: ANSWERS, ...findings }) };
}

async function converse(
  { name, settings }: ConnectedModel,
  conversation: TestConversation,
  neededTokens: number,
  endsAt: number,
): Promise<CheckResults> {
  const { replies } = conversation;
  const context = checkContext(settings, neededTokens);
  const first = await conversation.askForCall();
  if (first?.type === 'model.failed' && ['wrong_model', 'model_missing'].includes(first.data.cause.code))
    return { model: failed(first.data.cause.message), context };

  const calls = missingCall(first, settings) ?? checkResult(replies[0], await conversation.giveResult(), settings);
  const [opening] = replies;
  if (!opening) return { calls, context };
  const model = opening.model
    ? passed(`"${opening.model}" answered.`)
    : unknown(`Replies do not say whether they are from "${name}".`);
  const short = {
    model,
    calls,
    context,
    reasoning: checkReasoning(replies, settings),
    cache: checkCache(replies, settings),
  };
  if (calls.status !== 'passed' || context.status === 'failed') return short;

  // A word may be more than one token, so the words leave part of a known context free.
  const room = ((settings.contextLength ?? Infinity) - settings.maxTokens) * 0.7;
  const words = Math.ceil(Math.min(neededTokens * 1.2, room));
  // The first reply's time includes writing, and perhaps loading, so the long prompt may well be three times as quick.
  if ((words * msPerToken(opening)) / 3 > endsAt - performance.now()) {
    return {
      ...short,
      truncation: unknown('The server is too slow for a long prompt now. A run still notices dropped messages.'),
    };
  }
  const truncation = checkLongPrompt(replies.at(-1), await conversation.askAtLength(words), words);
  if (truncation.status !== 'passed') return { ...short, truncation };
  const sequel = short.cache.status === 'passed' ? undefined : await conversation.askBriefly();
  return {
    ...short,
    truncation,
    ...(context.status === 'unknown' && {
      context: passed(`The server took the ${neededTokens} tokens that the canonical suite needs.`),
    }),
    ...(sequel?.type === 'model.replied' && { cache: checkCache(replies.slice(-2), settings) }),
  };
}

const msPerToken = ({ latencyMs, promptTokens, promptChars, cachedTokens = 0 }: Telemetry) =>
  latencyMs / Math.max((promptTokens ?? promptChars / 4) - cachedTokens, 20);
