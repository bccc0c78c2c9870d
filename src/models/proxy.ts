import { Agent, type Dispatcher, ProxyAgent } from 'undici';
import { InputError } from '../../events/errors.ts';
import { memo } from '../../events/memo.ts';

const LOOPBACK = /^(127(\.\d+){3}|0\.0\.0\.0|\[::1?\]|\[::ffff:7f[\da-f]{2}:[\da-f]+\]|(.+\.)?localhost\.?)$/;

/**
 * The proxy that the environment names for a URL, if any. undici's own reader of these variables would send loopback
 * requests to the proxy, and prints a warning that it is experimental.
 */
export function proxyFor(url: URL, env: NodeJS.ProcessEnv): string | undefined {
  const variables = [...(url.protocol === 'https:' ? ['https_proxy', 'HTTPS_PROXY'] : []), 'http_proxy', 'HTTP_PROXY'];
  const variable = variables.find((name) => env[name]?.trim());
  if (!variable || LOOPBACK.test(url.hostname) || isExempt(url, env.no_proxy || env.NO_PROXY || '')) return undefined;
  const value = env[variable]?.trim() ?? '';
  const proxy = value.includes('://') ? value : `http://${value}`;
  if (/^https?:/i.test(proxy) && URL.canParse(proxy)) return proxy;
  // The value may hold a password.
  throw new InputError(
    `${variable} is not an http or https URL. Write it like http://proxy.example:3128, or unset it.`,
  );
}

function isExempt({ hostname, port, protocol }: URL, noProxy: string): boolean {
  const names = [hostname, `${hostname}:${port || (protocol === 'https:' ? 443 : 80)}`];
  return noProxy
    .toLowerCase()
    .split(/[\s,]+/)
    .some((entry) => entry === '*' || names.some((name) => `.${name}`.endsWith(`.${entry.replace(/^\*?\./, '')}`)));
}

/** The connections through a proxy or, for an empty address, the direct ones. Neither kind follows a redirect. */
export const dispatcherFor = memo((proxy: string): Dispatcher => (proxy ? new ProxyAgent(proxy) : new Agent()));
