import type { McpServerConfig } from '../config-schema.ts';

/** A shorter value is not hidden, since it could be an ordinary word. */
const MIN_SECRET_CHARS = 6;
const NAMED = /(?:token|key|secret|passw(?:or)?d)["']?[=: ]\s*["']?([^\s"'&]+)/gi;
const IN_HEADER = /\b(?:Bearer|Basic) ([^\s"']+)/gi;
const IN_URL = /:\/\/[^\s/:@]*:([^\s/]+)@/g;

/**
 * Hides every value of `env`, `headers` and the URL's query, and whatever looks like a credential in those or `args`.
 */
export function secretHider({ args, env, headers, url }: McpServerConfig): (text: string) => string {
  const values = [...Object.values(env), ...Object.values(headers), ...(url ? new URL(url).searchParams.values() : [])];
  // A server may quote a token without its "Bearer", or a password without its address.
  const parts = [...values, args.join(' '), url ?? ''].flatMap((text) =>
    [NAMED, IN_HEADER, IN_URL].flatMap((pattern) => [...text.matchAll(pattern)].map(([, part = '']) => part)),
  );
  // A value of several lines, such as a private key, may be quoted a line at a time.
  const secrets = [...values, ...parts, ...values.flatMap((value) => value.split(/[\r\n]+/).map((line) => line.trim()))]
    .flatMap((secret) => [secret, encodeURIComponent(secret.toWellFormed()), JSON.stringify(secret).slice(1, -1)])
    .filter(({ length }) => length >= MIN_SECRET_CHARS)
    .sort((a, b) => b.length - a.length);
  const distinct = [...new Set(secrets)];
  return (text) => distinct.reduce((rest, secret) => rest.replaceAll(secret, '[hidden]'), text);
}
