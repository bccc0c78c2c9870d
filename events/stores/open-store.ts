import { homedir } from 'node:os';
import { join } from 'node:path';
import { InputError } from '../errors.ts';
import { MEMORY } from './memory-store.ts';
import { postgresStore } from './postgres-store.ts';
import { sqliteStore } from './sqlite-store.ts';
import type { Store } from './store.ts';

export const isPostgres = (location: string): boolean => /^postgres(ql)?:/i.test(location);

/** Opens `PATH`, `:memory:` or `postgres://…`. With `create: false`, a store that is not there yet is refused. */
export async function openStore(location: string, { create = true }: { create?: boolean } = {}): Promise<Store> {
  if (isPostgres(location)) return postgresStore(location, { create });
  // Only the scheme is shown, since the rest may hold a password.
  const scheme = /^\s*([a-z][a-z\d+.:-]+):\/\//i.exec(location)?.[1];
  if (scheme || location.trim() === '') {
    const found = scheme ? `a ${scheme}:// address` : 'an empty name';
    throw new InputError(`A store cannot be ${found}. Give a file's path, ${MEMORY} or postgres://…`);
  }
  return sqliteStore(location, { create });
}

/** The store for real tools. It is in the home folder, because MCP clients start servers from any folder. */
export const liveStore = (): string => join(homedir(), '.interlock', 'live.db');

export const liveLocation = (): string => process.env.INTERLOCK_STORE || liveStore();
