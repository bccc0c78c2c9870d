import { InputError } from '../../events/errors.ts';
import { chatCodec } from './codecs/chat.ts';
import type { Codec } from './codecs/codec.ts';
import { type Provider, plainProvider, providers } from './providers.ts';
import { proxyFor } from './proxy.ts';
import { oneLine } from './untrusted.ts';

export type Address = {
  provider: Provider;
  codec: Codec;
  /** The base URLs that the user may have meant, the likeliest first. */
  bases: [string, ...string[]];
  key: string | undefined;
  proxy: string | undefined;
};

/** Works out the provider, the base URLs and the API key from the options. It makes no request. */
export function resolveAddress(name: string | undefined, baseUrl: string | undefined, env: NodeJS.ProcessEnv): Address {
  const named = [...providers, plainProvider].find((provider) => provider.name === name);
  const names = providers.map((provider) => provider.name).join(', ');
  if (name !== undefined && !named)
    throw new InputError(`There is no provider "${oneLine(name)}". Use one of ${names}.`);
  const given = baseUrl ?? named?.baseUrl;
  if (given === undefined && named?.customerAddress)
    throw new InputError(`${named.name} has an address for each customer. Give yours as --base-url.`);
  if (given === undefined)
    throw new InputError(`No server is named. Give --base-url, or --provider with one of ${names}.`);

  const url = parseUrl(given);
  const vendor = providers.find((one) => one.keyVariable && isHomeOf(one, url));
  const provider = named ?? vendor ?? plainProvider;
  const codec = (provider === vendor ? provider.codecAtHome : undefined) ?? provider.codec ?? chatCodec;
  return {
    provider,
    codec,
    bases: basesOf(url, provider, vendor),
    key: readKey(vendor, env),
    proxy: proxyFor(url, env),
  };
}

const isHomeOf = ({ baseUrl, customerAddress }: Provider, { origin }: URL) =>
  origin.startsWith('https:') && (baseUrl?.startsWith(`${origin}/`) || customerAddress?.host.test(origin));

// These messages never repeat the URL, which may hold a secret.
function parseUrl(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:') {
    throw new InputError('--base-url is not an http or https URL. Write it like http://127.0.0.1:8080/v1.');
  }
  if (url.username || url.password || url.search || url.hash) {
    throw new InputError(
      '--base-url may hold no credentials, query or fragment, since it is recorded. Put a key in INTERLOCK_API_KEY.',
    );
  }
  return url;
}

function basesOf(url: URL, { customerAddress }: Provider, vendor: Provider | undefined): Address['bases'] {
  const path = url.pathname.replace(/\/+$/, '').replace(/\/(chat\/completions|messages|responses)$/, '');
  const base = url.origin + path;
  if (customerAddress && (vendor || path === '')) return [url.origin + customerAddress.path, `${url.origin}/v1`];
  if (path === '') return vendor?.baseUrl ? [vendor.baseUrl] : [`${base}/v1`, base];
  return path.endsWith('/v1') ? [base] : [base, `${base}/v1`];
}

function readKey(vendor: Provider | undefined, env: NodeJS.ProcessEnv): string | undefined {
  const variable = env.INTERLOCK_API_KEY?.trim() ? 'INTERLOCK_API_KEY' : vendor?.keyVariable;
  const key = (variable && env[variable]?.trim()) || undefined;
  if (vendor && !key) throw new InputError(`${vendor.name} needs a key. Set INTERLOCK_API_KEY or ${variable}.`);
  if (key && /[^ -~]/.test(key)) {
    throw new InputError(`${variable} holds a line break or another character that no key has. Set it again.`);
  }
  return key;
}
