import { InputError } from '../../events/errors.ts';
import type { AgentInfo } from '../../events/model-events.ts';
import type { Agent, World } from '../harness/world.ts';
import type { ModelOptions } from '../models/connect.ts';
import { scriptedAgent } from '../scenarios/scripted-agent.ts';
import { visible } from './output.ts';

export type AgentOptions = {
  agent?: string;
  provider?: string;
  baseUrl?: string[];
  model?: string;
  reasoningEffort?: string;
  maxTokens?: number;
  temperature?: number;
  context?: number;
  timeout?: number;
  toolCalls?: ModelOptions['toolCalls'];
};

const MODEL_OPTIONS = [
  'provider',
  'baseUrl',
  'model',
  'reasoningEffort',
  'maxTokens',
  'temperature',
  'timeout',
  'toolCalls',
] as const;

export const flagOf = (option: string): string =>
  `--${option.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;

export async function chooseAgent(world: World, options: AgentOptions, byDefault = 'reference'): Promise<Agent> {
  const modelOption = MODEL_OPTIONS.find((name) => options[name] !== undefined);
  if (modelOption && options.agent !== undefined) {
    throw new InputError(
      `--agent names a scripted agent, and ${flagOf(modelOption)} is for a model. Give one or the other.`,
    );
  }
  if (!modelOption) return scriptedAgent(world, options.agent ?? byDefault);
  if (options.provider === undefined && options.baseUrl === undefined) {
    throw new InputError(
      `${flagOf(modelOption)} is for a model, and no server is named. Add --provider or --base-url.`,
    );
  }
  const [{ connectModel }, { checkRoom }] = await Promise.all([
    import('../models/connect.ts'),
    import('./context-need.ts'),
  ]);
  const model = await connectModel(modelOptionsOf(options));
  await checkRoom(world, model);
  return model;
}

export function modelOptionsOf(options: AgentOptions): ModelOptions {
  const { provider, baseUrl, model, reasoningEffort, maxTokens, temperature, context, timeout, toolCalls } = options;
  return {
    provider,
    baseUrls: baseUrl,
    model,
    reasoningEffort,
    maxTokens,
    temperature,
    toolCalls,
    contextLength: context,
    timeoutMs: timeout,
    warn: (message) => console.error(visible(message)),
  };
}

/**
 * The given options, with those of a recorded agent as defaults. Naming another agent or provider drops the defaults.
 */
export function withRecordedDefaults({ kind, name, settings }: AgentInfo, given: AgentOptions): AgentOptions {
  const named = MODEL_OPTIONS.some((option) => given[option] !== undefined);
  if (given.agent !== undefined || given.provider !== undefined || (!settings && named)) return given;
  if (!settings && kind === 'model')
    throw new InputError(
      `${name} is an agent outside Interlock, so it cannot be played from here. Name another with --provider or --agent.`,
    );
  if (!settings) return { agent: name };
  const { provider, baseUrls, reasoningEffort, maxTokens, temperature, contextLength, timeoutMs } = settings;
  const controls = {
    reasoningEffort: reasoningEffort ?? undefined,
    temperature: temperature ?? undefined,
    maxTokens,
    timeout: timeoutMs,
  };
  if (given.baseUrl) return { ...controls, provider, ...given };
  const context = given.model === undefined ? (contextLength ?? undefined) : undefined;
  const toolCalls = given.model === undefined && settings.toolCalls === 'text' ? 'text' : undefined;
  return { ...controls, provider, baseUrl: baseUrls, model: name, context, toolCalls, ...given };
}
