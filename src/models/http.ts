import { request } from 'undici';
import { parseJson } from '../../events/json.ts';
import { dispatcherFor } from './proxy.ts';
import { oneLine, textOf } from './untrusted.ts';

export type HttpAnswer = { status: number; text: string; body: unknown; retryAfterMs: number | undefined };
/** No complete answer came. `detail` is the system's code, such as ECONNREFUSED, or the limit that was passed. */
export type NoAnswer = { lost: 'timeout' | 'too_large' | 'dropped' | 'unreachable'; detail: string };

type HttpRequestOptions = {
  headers: Record<string, string>;
  /** It is hidden wherever the answer repeats it. */
  key: string | undefined;
  proxy: string | undefined;
  json?: string;
  timeoutMs: number;
  maxMegabytes: number;
  signal?: AbortSignal;
};

const DROPPED = /^(ECONNRESET|EPIPE|UND_ERR_SOCKET|UND_ERR_RES_CONTENT_LENGTH_MISMATCH)$/;
// A shorter key is a placeholder such as "ollama", which a reply may hold as an ordinary word.
const MIN_SECRET_CHARS = 12;

/** One request, bounded in time and size. It rejects only when `signal` has aborted. */
export async function exchange(url: string, options: HttpRequestOptions): Promise<HttpAnswer | NoAnswer> {
  const { headers, key, proxy, json, timeoutMs, maxMegabytes, signal } = options;
  signal?.throwIfAborted();
  const stop = new AbortController();
  const abort = () => stop.abort();
  const timer = setTimeout(abort, timeoutMs);
  signal?.addEventListener('abort', abort);
  try {
    const sent = request(url, {
      dispatcher: dispatcherFor(proxy ?? ''),
      // A slow local model can take longer than undici's 300 s for one reply.
      headersTimeout: 0,
      bodyTimeout: 0,
      method: json ? 'POST' : 'GET',
      headers: { ...(json && { 'content-type': 'application/json' }), ...headers },
      body: json,
      signal: stop.signal,
    });
    // undici ignores the signal until it has connected.
    const stopped = new Promise<never>((_, reject) => stop.signal.addEventListener('abort', reject));
    const response = await Promise.race([sent, stopped]);
    const chunks: Buffer[] = [];
    let bytes = 0;
    for await (const chunk of response.body) {
      bytes += chunk.length;
      if (bytes > maxMegabytes * 1e6) return { lost: 'too_large', detail: `more than ${maxMegabytes} MB` };
      chunks.push(chunk);
    }
    const raw = new TextDecoder().decode(Buffer.concat(chunks));
    const text = key && key.length >= MIN_SECRET_CHARS ? hideKey(raw, key) : raw;
    const retryAfterMs = retryAfterMsOf(textOf(response.headers['retry-after']));
    return { status: response.statusCode, text, body: parseJson(text), retryAfterMs };
  } catch (error) {
    signal?.throwIfAborted();
    if (stop.signal.aborted) return { lost: 'timeout', detail: 'no answer in time' };
    const code = oneLine(textOf(Object(error).code), 60) || 'no valid HTTP answer';
    const detail = proxy ? `${code}, through the proxy ${new URL(proxy).host}` : code;
    return { lost: DROPPED.test(code) ? 'dropped' : 'unreachable', detail };
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', abort);
  }
}

/** Replaces the key in a text. Some JSON writers escape a slash, so that spelling is replaced too. */
export const hideKey = (text: string, key: string): string =>
  text.replaceAll(key, '[key]').replaceAll(key.replaceAll('/', '\\/'), '[key]');

function retryAfterMsOf(header: string): number | undefined {
  const waitMs = /^\d+(\.\d+)?$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return waitMs >= 0 ? waitMs : undefined;
}
