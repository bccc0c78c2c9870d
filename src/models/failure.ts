import type { Data } from '../../events/event.ts';
import type { Cause } from '../../events/model-events.ts';
import type { NoAnswer } from './http.ts';
import { listModels } from './model-name.ts';
import type { ServedModel } from './request.ts';
import type { ServerFault } from './server-error.ts';
import { countOf, oneLine } from './untrusted.ts';

export type ModelFailure = Omit<Data<'model.failed'>, 'telemetry'> & {
  /** Set if the same request may work later: `briefly` is a few attempts, and `patiently` waits for a busy server. */
  retry?: 'briefly' | 'patiently';
  retryAfterMs?: number;
};

export const failure = (blame: Cause['blame'], code: string, found: string, remedy: string): ModelFailure => ({
  cause: { blame, code, message: `Expected a reply from the model, but ${found}; ${remedy}.` },
});
/** No other episode would work either. */
export const fatal = (failed: ModelFailure): ModelFailure => ({ ...failed, fatal: true });
const retry = (failed: ModelFailure): ModelFailure => ({ ...failed, retry: 'briefly' });
const busy = (failed: ModelFailure): ModelFailure => ({ ...failed, retry: 'patiently' });

export const LONGER_CONTEXT = 'load the model with a longer context';
export const READ_THE_LOG = "read the server's log";
const OVERFLOW =
  /context[ _](length|size|window|overflow)|exceed_context|(prompt|input) is too long|maximum model length|input token count.{0,40}exceeds/i;
/** A timeout, a gateway that got no answer, or an overload. 498 is Groq's, the 520s Cloudflare's and 529 Anthropic's. */
const UNAVAILABLE = [408, 498, 502, 503, 504, 520, 521, 522, 523, 524, 529];

export const isBusy = (status: number): boolean => status === 429 || UNAVAILABLE.includes(status);

export function lostFailure({ lost, detail }: NoAnswer, { timeoutMs }: ServedModel): ModelFailure {
  switch (lost) {
    case 'timeout':
      return failure('server', 'timeout', `none came within ${timeoutMs / 1000} s`, 'raise --timeout');
    case 'too_large':
      return failure('server', 'reply_too_large', `the server sent ${detail}`, READ_THE_LOG);
    case 'dropped':
      return retry(failure('server', 'connection_lost', `the connection broke (${detail})`, READ_THE_LOG));
    case 'unreachable':
      return retry(fatal(failure('server', 'unreachable', `the server is gone (${detail})`, 'start it again')));
  }
}

/** Classifies an error by its body, then by its status. `said` is the error in words that are safe to record. */
export function errorFailure(fault: ServerFault, said: string, target: ServedModel): ModelFailure {
  const { status, words } = fault;
  const refused = (blame: Cause['blame'], code: string, found: string, remedy: string) =>
    failure(blame, code, `${found} (${said})`, remedy);

  // This check comes first: the error quotes the model's output, which may contain any of the words looked for below.
  if (/parse (input|tool)|parsing tool|produced output/i.test(words)) {
    return refused(
      'server',
      'unparsed_output',
      "the server could not parse the model's output",
      'check its chat template',
    );
  }
  // llama.cpp says this when the requests that run together fill the cache that they share. A prompt that is too long
  // by itself gets another error, with its size.
  if (/context size has been exceeded/i.test(words) && !fault.fields.n_prompt_tokens) {
    return refused(
      'server',
      'cache_full',
      "the server's shared cache was full",
      `let nothing else use the server, or ${LONGER_CONTEXT}`,
    );
  }
  if (OVERFLOW.test(words)) return overflow(fault, said);
  if (status === 402 || /insufficient_quota|credit balance is too low/.test(words)) {
    return fatal(refused('server', 'quota', 'the account has no credit', 'add some, or use another key'));
  }
  if (
    status === 401 ||
    /(API key not valid|valid API key)/.test(words) ||
    (status === 403 && !/moderat|flagged/i.test(words))
  ) {
    return fatal(
      refused('server', 'unauthorized', 'the server refused access', 'set INTERLOCK_API_KEY to a valid key'),
    );
  }
  if (status === 429 || (status < 300 && /rate_limit/.test(words)))
    return busy(refused('server', 'rate_limited', 'the server is busy', 'lower --concurrency'));
  if (UNAVAILABLE.includes(status) || /overloaded_error/.test(words))
    return busy(refused('server', 'unavailable', 'the server is not ready', 'try again shortly'));
  if (/content_filter|invalid_prompt/.test(words))
    return refused('server', 'content_filter', "the server's content filter refused the prompt", 'check its settings');
  if (/use \/v1\/responses|only supported in v1\/responses|use the responses api/i.test(words)) {
    const found = 'the model takes tools only through the Responses API';
    return fatal(refused('server', 'responses_only', found, 'use --provider openai, or --reasoning-effort none'));
  }
  if (
    status === 400 &&
    /thought.signature|reasoning_content|thinking.{0,3} block|`(redacted_)?thinking`|'reasoning' item/i.test(words)
  ) {
    const found = 'the service wants earlier reasoning back, which is never stored';
    return refused(
      'harness',
      'reasoning_lost',
      found,
      'name the service with --provider, and play the episode from its start',
    );
  }
  if (
    /model_not_found|DeploymentNotFound|not_found_error.*model|model\b.{0,200}(not found|(does )?not exist)|no models? loaded/i.test(
      words,
    )
  ) {
    const remedy =
      target.models.length > 0 ? `load it, or give --model with one of: ${listModels(target.models)}` : 'check --model';
    return fatal(refused('server', 'model_missing', `the server has no "${oneLine(target.model)}"`, remedy));
  }
  if (/--jinja|support tools|tool-call-parser/i.test(words)) {
    return fatal(
      refused(
        'server',
        'tools_unsupported',
        'the server takes no tools',
        'turn tool calls on, or give --tool-calls text',
      ),
    );
  }
  if (/jinja|template/i.test(words)) {
    return refused(
      'harness',
      'template_error',
      'the chat template refused the transcript',
      'report this, naming the model',
    );
  }
  if (/grammar/i.test(words)) {
    return fatal(
      refused('harness', 'grammar_error', 'the server refused the tool schemas', 'report this, naming the server'),
    );
  }
  if (
    status >= 400 &&
    status < 500 &&
    /unsupported_|max_(completion_|output_)?tokens|temperature|effort|support think|thinking/i.test(words)
  ) {
    const remedy = 'check --provider, --reasoning-effort, --temperature and --max-tokens';
    return fatal(refused('harness', 'unsupported_setting', 'the server refused a setting', remedy));
  }
  if (status >= 300 && status < 400) {
    return fatal(refused('server', 'redirected', 'the server redirected', 'give the final address as --base-url'));
  }
  if (status === 404 || status === 405 || (status < 300 && /\b(endpoint|path|route)\b/i.test(words))) {
    return fatal(refused('server', 'wrong_url', 'there is no chat endpoint at that address', 'check --base-url'));
  }
  return refused('server', 'server_error', 'the server sent an error', READ_THE_LOG);
}

function overflow({ fields, message }: ServerFault, said: string): ModelFailure {
  const number = (pattern: RegExp) => countOf(Number(pattern.exec(message)?.[1]));
  const context = countOf(fields.n_ctx) || number(/context (?:length|size|window)(?: is| of| only)* \(?(\d+)/i);
  const prompt = countOf(fields.n_prompt_tokens) || number(/(\d+) (?:input|in the messages|of text input)/i);
  // If the prompt fills less than half of the context, the real problem is that the token cap is too large.
  if (context && prompt && prompt < context / 2) {
    const found = `the token cap does not fit beside ${prompt} prompt tokens in a context of ${context}`;
    return { ...fatal(failure('harness', 'cap_too_large', found, 'lower --max-tokens')), contextLength: context };
  }
  const found =
    context && prompt
      ? `a prompt of ${prompt} tokens left no room in the context of ${context}`
      : `the prompt overflowed the context (${said})`;
  return {
    ...failure('server', 'context_overflow', found, LONGER_CONTEXT),
    ...(context && { contextLength: context }),
  };
}
