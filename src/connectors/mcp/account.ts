import { scrypt } from 'node:crypto';
import { canonical } from '../../../events/json.ts';
import type { ServerEntry } from '../config.ts';
import type { McpServerConfig } from '../config-schema.ts';
import { filledServer } from './filled-server.ts';

/** 32 MB and about a tenth of a second for each guess. */
const SCRYPT_COST = { N: 2 ** 15, r: 8, p: 1, maxmem: 2 ** 26 };

export const addressOf = ({ url, command, args, cwd }: McpServerConfig) => url ?? [command, args, cwd];

/**
 * A digest of `env` or `headers`, which decide the account that a server acts for. It is undefined if there are none.
 * A digest of it goes into the log, so it is made slowly, to keep a password from being guessed.
 */
export async function accountOf(entry: ServerEntry): Promise<string | undefined> {
  const filled = filledServer(entry);
  const { env, headers } = filled;
  // `PATH` names no account, and a client's differs from that of the terminal in which the gate is opened.
  const values = Object.entries({ ...env, ...headers }).filter(([name]) => name.toUpperCase() !== 'PATH');
  // A variable in the address may be a secret, and may point to another account.
  const address = canonical(addressOf(filled));
  if (address !== canonical(addressOf(entry.server))) values.push(['', address]);
  if (values.length === 0) return undefined;
  const salt = canonical([entry.name, addressOf(entry.server)]);
  return new Promise((resolve, reject) =>
    scrypt(canonical(Object.fromEntries(values)), salt, 32, SCRYPT_COST, (error, key) =>
      error ? reject(error) : resolve(key.toString('hex')),
    ),
  );
}
