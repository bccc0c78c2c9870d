import type { Responder } from '../../events/chat.ts';
import { InputError, ServerError } from '../../events/errors.ts';
import type { AgentInfo } from '../../events/model-events.ts';
import { resolveAddress } from './address.ts';
import { responsesCodec } from './codecs/responses.ts';
import { sameModel } from './model-name.ts';
import { poolOf } from './pool.ts';
import { type ProbedServer, probe } from './probe.ts';
import { LONG_REASONING } from './providers.ts';
import { countOf, oneLine } from './untrusted.ts';

export type ModelOptions = {
  provider?: string;
  baseUrls?: string[];
  model?: string;
  reasoningEffort?: string;
  maxTokens?: number;
  temperature?: number;
  contextLength?: number;
  timeoutMs?: number;
  toolCalls?: 'auto' | 'native' | 'text';
  env?: NodeJS.ProcessEnv;
  signal?: AbortSignal;
  /** Called when one of several servers fails. */
  warn?(message: string): void;
};

export type ConnectedModel = Required<Pick<AgentInfo, 'kind' | 'name' | 'settings'>> & {
  open(): Responder;
  /** How many requests its servers work on at once, if any of them says. */
  slots?: number;
};

/** Native calls were asked for, and the server says that it parses none. */
export class NoCallsError extends ServerError {}

const EFFORTS = ['none', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max', 'default'];

/** Probes a server and returns its model as an agent, with every setting filled in. */
export async function connectModel(options: ModelOptions): Promise<ConnectedModel> {
  const effort = options.reasoningEffort === 'off' ? 'none' : options.reasoningEffort;
  checkControls({ ...options, reasoningEffort: effort });
  const { timeoutMs = 600_000, warn = () => {} } = options;
  const servers = await probeAll({ ...options, timeoutMs, warn });
  const [first, ...others] = servers;
  const { provider, model } = first;
  const lengths = servers.flatMap(({ contextLength }) => contextLength ?? []);

  const reasoningEffort = effort ?? (provider.start ? 'none' : null);
  const contextLength = options.contextLength ?? (lengths.length > 0 ? Math.min(...lengths) : null);
  const defaultCap =
    reasoningEffort === 'none'
      ? 1024
      : (provider.reasoningCap ?? (first.codec === responsesCodec ? LONG_REASONING : 4096));
  const maxTokens = options.maxTokens ?? Math.min(defaultCap, Math.ceil((contextLength ?? Infinity) / 4));
  if (contextLength !== null && maxTokens >= contextLength) {
    throw new InputError(
      `A cap of ${maxTokens} tokens leaves no room for a prompt in a context of ${contextLength}. Lower --max-tokens.`,
    );
  }
  const temperature = options.temperature ?? (provider.ownTemperature?.(model, reasoningEffort) ? null : 0);
  const controls = {
    reasoningEffort,
    maxTokens,
    temperature,
    contextLength,
    timeoutMs,
    toolCalls: chooseToolCalls(options.toolCalls, servers),
  };
  return {
    kind: 'model',
    name: model,
    settings: { provider: provider.name, baseUrls: servers.map(({ baseUrl }) => baseUrl), ...controls },
    ...(servers.some(({ slots }) => slots) && { slots: servers.reduce((sum, { slots = 1 }) => sum + slots, 0) }),
    open: poolOf([{ ...first, ...controls }, ...others.map((other) => ({ ...other, ...controls }))], warn),
  };
}

function chooseToolCalls(asked: ModelOptions['toolCalls'], servers: readonly ProbedServer[]): 'native' | 'text' {
  const unable = servers.find(({ parsesNoCalls }) => parsesNoCalls);
  if (unable && asked === 'native') {
    throw new NoCallsError(
      `${unable.baseUrl} says that it parses no tool calls with this chat template, so the test would not be fair. Use --tool-calls text, or start the server with a template that has calls.`,
    );
  }
  return unable || asked === 'text' ? 'text' : 'native';
}

/** The servers that answer, which must all serve the same model. */
async function probeAll(options: ModelOptions & { timeoutMs: number; warn(message: string): void }) {
  const { baseUrls, env = process.env, warn } = options;
  const addresses = [...new Set(baseUrls?.length ? baseUrls : [undefined])].map((url) =>
    resolveAddress(options.provider, url, env),
  );
  const outcomes = await Promise.allSettled(
    addresses.map(async (address) => ({ ...address, ...(await probe(address, options)) })),
  );
  const errors = outcomes.flatMap((outcome) => (outcome.status === 'rejected' ? [outcome.reason] : []));
  const [first, ...others] = outcomes.flatMap((outcome) => (outcome.status === 'fulfilled' ? [outcome.value] : []));
  const mistake = errors.find((error) => !(error instanceof ServerError));
  if (mistake || !first) throw mistake ?? errors[0];
  const different = others.find(({ model }) => !sameModel(model, first.model));
  if (different) {
    throw new InputError(
      `${first.baseUrl} serves "${oneLine(first.model)}" and ${different.baseUrl} serves "${oneLine(different.model)}". A run tests one model: load the same on each.`,
    );
  }
  for (const { message } of errors) warn(`${message} The run goes on without that server.`);
  return [first, ...others] as const;
}

function checkControls({ reasoningEffort, temperature, maxTokens, contextLength, timeoutMs }: ModelOptions): void {
  if (reasoningEffort !== undefined && !EFFORTS.includes(reasoningEffort)) {
    throw new InputError(`There is no effort "${oneLine(reasoningEffort)}". Use one of ${EFFORTS.join(', ')}.`);
  }
  if (temperature !== undefined && !(temperature >= 0 && temperature <= 2)) {
    throw new InputError(`--temperature is ${temperature}. Give a number from 0 to 2.`);
  }
  const counts = { '--max-tokens': maxTokens, '--context': contextLength, '--timeout in milliseconds': timeoutMs };
  for (const [flag, value] of Object.entries(counts)) {
    if (value !== undefined && !countOf(value)) {
      throw new InputError(`${flag} is ${value}. Give a whole number from 1 to ${2 ** 31 - 1}.`);
    }
  }
}
