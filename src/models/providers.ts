import type { JsonObject } from '../../events/json.ts';
import { sameModel } from './model-name.ts';
import { fieldsOf, itemsOf, textOf } from './untrusted.ts';

export type Provider = {
  name: string;
  baseUrl?: string;
  /** The environment variable that this vendor uses for the API key. */
  keyVariable?: string;
  /** How to start a local server. Local servers default to reasoning off. */
  start?: string;
  capField?: 'max_completion_tokens';
  /** Extra fields to send with every request. */
  always?: JsonObject;
  /** The fields that ask for an effort, where they are not just `reasoning_effort`. */
  reasoning?(effort: string): JsonObject;
  /** Models that refuse any temperature but their default. */
  fixedTemperature?: RegExp;
  /** Reads what the model list does not say. `get` fetches a path that replaces /v1 in the base URL. */
  describe?(get: (path: string) => Promise<Record<string, unknown>>, model: string): Promise<Description>;
};

/** What a server says of itself, not yet checked. */
type Description = { contextLength: unknown; slots?: unknown; parsesCalls?: unknown };

export const plainProvider: Provider = { name: 'openai-compatible' };

export const providers: Provider[] = [
  {
    name: 'lmstudio',
    baseUrl: 'http://127.0.0.1:1234/v1',
    start: 'lms server start',
    async describe(get, model) {
      const models = itemsOf((await get('/api/v1/models')).models).map(fieldsOf);
      const instance =
        models.flatMap((entry) => itemsOf(entry.loaded_instances)).find((entry) => fieldsOf(entry).id === model) ??
        itemsOf(models.find((entry) => sameModel(textOf(entry.key), model))?.loaded_instances)[0];
      return { contextLength: fieldsOf(fieldsOf(instance).config).context_length };
    },
  },
  {
    name: 'llamacpp',
    baseUrl: 'http://127.0.0.1:8080/v1',
    start: 'llama-server --jinja --model FILE',
    reasoning: (effort) => ({
      chat_template_kwargs: {
        enable_thinking: effort !== 'none',
        ...(effort !== 'none' && { reasoning_effort: effort }),
      },
    }),
    async describe(get, model) {
      const own = await get('/props');
      // In router mode, the server has settings only for a model that is named.
      const props = fieldsOf(own.default_generation_settings).n_ctx
        ? own
        : await get(`/props?${new URLSearchParams({ model })}`);
      return {
        contextLength: fieldsOf(props.default_generation_settings).n_ctx,
        slots: props.total_slots,
        parsesCalls: fieldsOf(props.chat_template_caps).supports_tool_calls,
      };
    },
  },
  {
    name: 'ollama',
    baseUrl: 'http://127.0.0.1:11434/v1',
    start: 'ollama serve',
    async describe(get, model) {
      const loaded = itemsOf((await get('/api/ps')).models).map(fieldsOf);
      return {
        contextLength: loaded.find((entry) => sameModel(textOf(entry.name ?? entry.model), model))?.context_length,
      };
    },
  },
  {
    name: 'vllm',
    baseUrl: 'http://127.0.0.1:8000/v1',
    start: 'vllm serve MODEL',
    reasoning: (effort) => ({
      chat_template_kwargs: { enable_thinking: effort !== 'none' },
      ...(effort !== 'none' && { reasoning_effort: effort }),
    }),
  },
  {
    name: 'openai',
    baseUrl: 'https://api.openai.com/v1',
    keyVariable: 'OPENAI_API_KEY',
    capField: 'max_completion_tokens',
    fixedTemperature: /^(o\d|gpt-[5-9])/,
  },
  {
    name: 'openrouter',
    baseUrl: 'https://openrouter.ai/api/v1',
    keyVariable: 'OPENROUTER_API_KEY',
    // Small endpoints would otherwise drop the middle of a long prompt.
    always: { plugins: [{ id: 'context-compression', enabled: false }] },
    reasoning: (effort) => ({ reasoning: { effort } }),
  },
];
