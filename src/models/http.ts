import { Agent, request } from 'undici';
import { oneLine, parseJson, textOf } from './untrusted.ts';

export type HttpAnswer = { status: number; text: string; body: unknown; retryAfterMs: number | undefined };
/** No complete answer came. `detail` is the system's code, such as ECONNREFUSED, or the limit that was passed. */
export type NoAnswer = { lost: 'timeout' | 'too_large' | 'dropped' | 'unreachable'; detail: string };

type HttpRequestOptions = {
  key: string | undefined;
  json?: string;
  timeoutMs: number;
  maxMegabytes: number;
  signal?: AbortSignal;
};

// A slow local model can take longer than undici's 300 s for one reply. This agent follows no redirect.
const dispatcher = new Agent({ headersTimeout: 0, bodyTimeout: 0 });
const DROPPED = /^(ECONNRESET|EPIPE|UND_ERR_SOCKET|UND_ERR_RES_CONTENT_LENGTH_MISMATCH)$/;
// A shorter key is a placeholder such as "ollama", which a reply may hold as an ordinary word.
const MIN_SECRET_CHARS = 12;

/** One request, bounded in time and size. It rejects only when `signal` has aborted. */
export async function exchange(url: string, options: HttpRequestOptions): Promise<HttpAnswer | NoAnswer> {
  const { key, json, timeoutMs, maxMegabytes, signal } = options;
  signal?.throwIfAborted();
  const stop = new AbortController();
  const abort = () => stop.abort();
  const timer = setTimeout(abort, timeoutMs);
  signal?.addEventListener('abort', abort);
  try {
    const sent = request(url, {
      dispatcher,
      method: json ? 'POST' : 'GET',
      headers: { ...(json && { 'content-type': 'application/json' }), ...(key && { authorization: `Bearer ${key}` }) },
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
    const detail = oneLine(textOf(Object(error).code), 60) || 'no valid HTTP answer';
    return { lost: DROPPED.test(detail) ? 'dropped' : 'unreachable', detail };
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
