import { InputError, ServerError } from '../../events/errors.ts';
import type { Address } from './address.ts';
import { isBusy } from './failure.ts';
import { exchange } from './http.ts';
import { listModels, sameModel } from './model-name.ts';
import { plainProvider, providers } from './providers.ts';
import { describeError, errorIn } from './server-error.ts';
import { countOf, fieldsOf, itemsOf, oneLine, textOf } from './untrusted.ts';

export type ProbedServer = {
  baseUrl: string;
  model: string;
  models: string[];
  contextLength: number | null;
  /** How many requests it works on at once, if it says. */
  slots: number | undefined;
  parsesNoCalls: boolean;
};
type ProbeOptions = { model?: string; timeoutMs: number; signal?: AbortSignal };

/** The server answers, and the model is not one of its own, or is not named. */
export class ModelNameError extends InputError {}

const PROBE_MS = 10_000;

/** Asks a server which models it has and how long their context is. It never makes a model generate. */
export async function probe(address: Address, options: ProbeOptions): Promise<ProbedServer> {
  if (address.provider.deployments && !options.model)
    throw new InputError('Give the name of your deployment as --model.');
  for (const baseUrl of address.bases) {
    const list = await readList(baseUrl, address, options);
    if (!list) continue;
    const { entries } = list;
    const models = [...new Set(entries.map((entry) => textOf(entry.id)))].filter((id) => id && id.length <= 1000);
    // A list that goes on, or that has no deployments, cannot show that a name is wrong.
    const trusted = list.hasMore || address.provider.deployments ? options.model : undefined;
    const model = trusted ?? pickModel(models, options.model, baseUrl);
    const entry = entries.find(({ id }) => id === model) ?? entries.find(({ id }) => sameModel(textOf(id), model));
    return { baseUrl, model, models, ...(await describe(baseUrl, model, entry ?? {}, address, options)) };
  }
  const [baseUrl] = address.bases;
  if (!options.model) throw new InputError(`${baseUrl} gives no list of models. Check --base-url, or give --model.`);
  return {
    baseUrl,
    model: options.model,
    models: [],
    ...(await describe(baseUrl, options.model, {}, address, options)),
  };
}

const get = (url: string, { provider, codec, key, proxy }: Address, { timeoutMs, signal }: ProbeOptions) =>
  exchange(url, {
    headers: (provider.headers ?? codec.headers)(key),
    key,
    proxy,
    signal,
    timeoutMs: Math.min(timeoutMs, PROBE_MS),
    maxMegabytes: 16,
  });

/** The entries of /models, or undefined where the server has no such list. */
async function readList(baseUrl: string, address: Address, options: ProbeOptions) {
  const answer = await get(`${baseUrl}/models`, address, options);
  if ('lost' in answer) {
    const start = address.provider.start ? ` (${address.provider.start})` : '';
    throw new ServerError(`Cannot reach ${baseUrl} (${answer.detail}). Start the server${start}, or check --base-url.`);
  }
  const fault = errorIn(answer);
  if (!fault) {
    const list = Array.isArray(answer.body) ? answer.body : fieldsOf(answer.body).data;
    // Ollama's empty list is null.
    if (!Array.isArray(list) && list !== null) return undefined;
    return { entries: itemsOf(list).map(fieldsOf), hasMore: fieldsOf(answer.body).has_more === true };
  }
  const { status } = fault;
  // A key may have the right to chat, but not the right to list models.
  if ([200, 400, 404, 405, 501].includes(status) || (status === 403 && options.model)) return undefined;
  throw new ServerError(`${baseUrl} gave no list of models (${describeError(fault, address.key)}). ${remedy(status)}`);
}

function remedy(status: number): string {
  if (status < 400) return 'Redirects are not followed: give the final address as --base-url.';
  if (status === 401 || status === 403) return 'Set INTERLOCK_API_KEY to a key that it accepts.';
  if (isBusy(status)) return 'It is busy or still loading: try again shortly.';
  return "Read the server's log, or check --base-url.";
}

function pickModel(models: string[], wanted: string | undefined, baseUrl: string): string {
  if (wanted && models.includes(wanted)) return wanted;
  // LM Studio lists an embedding model beside whatever was installed.
  const fitting = models.filter((id) => (wanted ? sameModel(id, wanted) : !/embed/i.test(id)));
  const [only, another] = fitting;
  if (only && !another) return wanted && (wanted.startsWith(only) || only.endsWith(`/${wanted}`)) ? wanted : only;
  if (another)
    throw new ModelNameError(`${baseUrl} has several models. Give --model with one of: ${listModels(fitting)}.`);
  if (!wanted) throw new ServerError(`${baseUrl} has no chat model. Load one, and try again.`);
  const next = models.length > 0 ? `Give --model with one of: ${listModels(models)}.` : 'It has none: load one.';
  throw new ModelNameError(`${baseUrl} has no model "${oneLine(wanted)}". ${next}`);
}

/** What the server says of a model, in its entry of the model list and at its own endpoints. */
async function describe(
  baseUrl: string,
  model: string,
  entry: Record<string, unknown>,
  address: Address,
  options: ProbeOptions,
) {
  // llama.cpp gives its name in the list, so it is known even where only --base-url was given.
  const maker =
    address.provider === plainProvider ? providers.find(({ name }) => name === entry.owned_by) : address.provider;
  const said = await maker?.describe?.(async (path) => {
    const answer = await get(baseUrl.replace(/\/v1$/, '') + path, address, options);
    return 'lost' in answer ? {} : fieldsOf(answer.body);
  }, model);
  return {
    contextLength:
      countOf(said?.contextLength) ||
      countOf(entry.max_model_len ?? entry.context_length ?? entry.context_window ?? entry.max_input_tokens) ||
      null,
    slots: countOf(said?.slots) || undefined,
    parsesNoCalls: said?.parsesCalls === false,
  };
}
