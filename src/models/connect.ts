import type { Responder } from '../../events/chat.ts';
import { InputError } from '../../events/errors.ts';
import type { AgentInfo } from '../../events/model-events.ts';
import { resolveAddress } from './address.ts';
import { probe } from './probe.ts';
import { openResponder } from './responder.ts';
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
  env?: NodeJS.ProcessEnv;
  signal?: AbortSignal;
};

const EFFORTS = ['none', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max', 'default'];

/** Probes a server and gives its model as an agent, with every setting filled in. */
export async function connectModel(options: ModelOptions): Promise<AgentInfo & { open(): Responder }> {
  const address = resolveAddress(options.provider, options.baseUrls?.[0], options.env ?? process.env);
  const { provider, key } = address;
  const effort = options.reasoningEffort === 'off' ? 'none' : options.reasoningEffort;
  checkControls({ ...options, reasoningEffort: effort });
  const { timeoutMs = 600_000, signal } = options;
  const { baseUrl, model, models, ...found } = await probe(address, { model: options.model, timeoutMs, signal });

  const reasoningEffort = effort ?? (provider.start ? 'none' : null);
  const contextLength = options.contextLength ?? found.contextLength;
  const usualCap = reasoningEffort === 'none' ? 1024 : 4096;
  const maxTokens = options.maxTokens ?? Math.min(usualCap, Math.ceil((contextLength ?? Infinity) / 4));
  if (contextLength !== null && maxTokens >= contextLength) {
    throw new InputError(
      `A cap of ${maxTokens} tokens leaves no room for a prompt in a context of ${contextLength}. Lower --max-tokens.`,
    );
  }
  const temperature = options.temperature ?? (provider.fixedTemperature?.test(model) ? null : 0);
  const controls = { reasoningEffort, maxTokens, temperature, contextLength, timeoutMs };
  return {
    kind: 'model',
    name: model,
    settings: { provider: provider.name, baseUrls: [baseUrl], ...controls },
    open: () => openResponder({ provider, baseUrl, key, model, models, ...controls }),
  };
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
