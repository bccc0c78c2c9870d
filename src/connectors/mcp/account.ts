import { scrypt } from 'node:crypto';
import { InputError } from '../../../events/errors.ts';
import { canonical } from '../../../events/json.ts';
import type { ServerEntry } from '../config.ts';
import { type McpServerConfig, VARIABLE } from '../config-schema.ts';

/** 32 MB and about a tenth of a second for each guess. */
const SCRYPT_COST = { N: 2 ** 15, r: 8, p: 1, maxmem: 2 ** 26 };

/** An entry's server, with variables filled in as clients do. A process has no headers, and a URL has no `env`. */
export function filledServer({ file, name, server }: ServerEntry): McpServerConfig {
  const part = server.url ? 'headers' : 'env';
  const fill = ([key, text]: [string, string]) => {
    const value = text.replace(VARIABLE, (_, variable, fallback) => {
      const found = process.env[variable] ?? fallback;
      if (found !== undefined) return found;
      throw new InputError(`${file}, at mcpServers.${name}.${part}.${key}: ${variable} is not set. Set it.`);
    });
    return [key, value];
  };
  return { ...server, env: {}, headers: {}, [part]: Object.fromEntries(Object.entries(server[part]).map(fill)) };
}

export const addressOf = ({ url, command, args, cwd }: McpServerConfig) => url ?? [command, args, cwd];

/**
 * A digest of `env` or `headers`, which decide the account that a server acts for. It is undefined if there are none.
 * A digest of it goes into the log, so it is made slowly, to keep a password from being guessed.
 */
export async function accountOf(entry: ServerEntry): Promise<string | undefined> {
  const { env, headers } = filledServer(entry);
  // `PATH` names no account, and a client's differs from that of the terminal in which the gate is opened.
  const values = Object.entries({ ...env, ...headers }).filter(([name]) => name.toUpperCase() !== 'PATH');
  if (values.length === 0) return undefined;
  const salt = canonical([entry.name, addressOf(entry.server)]);
  return new Promise((resolve, reject) =>
    scrypt(canonical(Object.fromEntries(values)), salt, 32, SCRYPT_COST, (error, key) =>
      error ? reject(error) : resolve(key.toString('hex')),
    ),
  );
}
