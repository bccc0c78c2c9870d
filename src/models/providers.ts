import { anthropicCodec } from './codecs/anthropic.ts';
import { bearer, type ChatDialect, type Codec } from './codecs/codec.ts';
import { responsesCodec } from './codecs/responses.ts';
import { sameModel } from './model-name.ts';
import { fieldsOf, itemsOf, textOf } from './untrusted.ts';

export type Provider = ChatDialect & {
  name: string;
  baseUrl?: string;
  /** The environment variable that this vendor uses for the API key. */
  keyVariable?: string;
  /** How to start a local server. Local servers default to reasoning off. */
  start?: string;
  /** A vendor that gives each customer an address is known by its host. `path` is where its API is. */
  customerAddress?: { host: RegExp; path: string };
  /** Its API, if that is not chat completions. `codecAtHome` is used only at the vendor's own address. */
  codec?: Codec;
  codecAtHome?: Codec;
  headers?: Codec['headers'];
  /** The default cap with reasoning on, where its models reason at length. */
  reasoningCap?: number;
  /** Whether a temperature is refused, ignored or advised against. It is then sent only if the user gives one. */
  ownTemperature?(model: string, effort: string | null): boolean;
  /** It refuses a transcript whose replies lack their reasoning. */
  demandsReasoning?: true;
  /** A model goes by a name of the customer's, which is neither in the model list nor in replies. */
  deployments?: true;
  /** Reads what the model list does not say. `get` fetches a path that replaces /v1 in the base URL. */
  describe?(get: (path: string) => Promise<Record<string, unknown>>, model: string): Promise<Description>;
};

/** What a server says of itself, not yet checked. */
type Description = { contextLength: unknown; slots?: unknown; parsesCalls?: unknown };

/** Hosted models that refuse any temperature but their default, whoever passes the request on. */
const refusesTemperature = (model: string) => /(^|\/)(o\d|gpt-[5-9]|claude-(opus-4[-.][7-9]|[a-z]+-[5-9]))/.test(model);

export const LONG_REASONING = 16_000;

export const plainProvider: Provider = { name: 'openai-compatible', ownTemperature: refusesTemperature };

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
    codecAtHome: responsesCodec,
    ownTemperature: refusesTemperature,
  },
  {
    name: 'anthropic',
    baseUrl: 'https://api.anthropic.com/v1',
    keyVariable: 'ANTHROPIC_API_KEY',
    codec: anthropicCodec,
    reasoningCap: LONG_REASONING,
    ownTemperature: () => true,
  },
  {
    name: 'gemini',
    baseUrl: 'https://generativelanguage.googleapis.com/v1beta/openai',
    keyVariable: 'GEMINI_API_KEY',
    reasoningCap: LONG_REASONING,
    ownTemperature: (model) => !/gemini-[12]/.test(model),
    standIn: { call: { extra_content: { google: { thought_signature: 'skip_thought_signature_validator' } } } },
  },
  {
    name: 'azure',
    customerAddress: { host: /\.(openai|cognitiveservices|services\.ai)\.azure\.com$/, path: '/openai/v1' },
    keyVariable: 'AZURE_OPENAI_API_KEY',
    headers: (key) => ({ ...bearer(key), ...(key && { 'api-key': key }) }),
    capField: 'max_completion_tokens',
    // The name of a deployment does not say which model it is.
    ownTemperature: () => true,
    deployments: true,
  },
  {
    name: 'deepseek',
    baseUrl: 'https://api.deepseek.com/v1',
    keyVariable: 'DEEPSEEK_API_KEY',
    reasoning: (effort) => ({
      thinking: { type: effort === 'none' ? 'disabled' : 'enabled' },
      ...(effort !== 'none' && { reasoning_effort: effort }),
    }),
    reasoningCap: LONG_REASONING,
    ownTemperature: (_, effort) => effort !== 'none',
    demandsReasoning: true,
    standIn: { reply: { reasoning_content: '' } },
  },
  {
    name: 'groq',
    baseUrl: 'https://api.groq.com/openai/v1',
    keyVariable: 'GROQ_API_KEY',
    capField: 'max_completion_tokens',
  },
  {
    name: 'openrouter',
    baseUrl: 'https://openrouter.ai/api/v1',
    keyVariable: 'OPENROUTER_API_KEY',
    // Small endpoints would otherwise drop the middle of a long prompt.
    always: { plugins: [{ id: 'context-compression', enabled: false }] },
    reasoning: (effort) => ({ reasoning: { effort } }),
    ownTemperature: refusesTemperature,
  },
];
