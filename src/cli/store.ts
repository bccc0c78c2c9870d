import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { useFileAs } from '../../events/file-roles.ts';
import { liveLocation, openStore } from '../../events/stores/open-store.ts';
import type { Store } from '../../events/stores/store.ts';

/** The options that every command takes. */
export type CommonOptions = { store?: string; json?: boolean };

export const locationOf = ({ store }: CommonOptions): string =>
  store ?? (process.env.INTERLOCK_STORE || join('.interlock', 'log.db'));

/** Makes the live store the default. */
export const live = <T extends CommonOptions>(options: T): T => ({
  ...options,
  store: options.store ?? liveLocation(),
});

export const storeExists = (options: CommonOptions): boolean =>
  locationOf(options).includes('://') || existsSync(locationOf(options));

/** Commands that only read pass `create: false`, so that they never create an empty store. */
export async function withStore<T>(
  options: CommonOptions,
  create: boolean,
  use: (store: Store) => Promise<T>,
): Promise<T> {
  const store = await openStore(locationOf(options), { create });
  try {
    for (const ending of ['', '-wal', '-shm']) useFileAs('input', locationOf(options) + ending);
    return await use(store);
  } finally {
    await store.close();
  }
}
