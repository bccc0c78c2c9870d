import { join, resolve } from 'node:path';
import { InputError } from '../../events/errors.ts';
import { useFileAs } from '../../events/file-roles.ts';
import { MEMORY } from '../../events/stores/memory-store.ts';
import { isPostgres, liveLocation, openStore } from '../../events/stores/open-store.ts';
import { isMissingOrEmpty } from '../../events/stores/sqlite-file.ts';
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

export const isUrl = (location: string): boolean => location.includes('://');

export const storeExists = (options: CommonOptions): boolean =>
  isUrl(locationOf(options)) || !isMissingOrEmpty(locationOf(options));

/** For a command that is as likely meant for runs as for live work. It takes the default store that exists. */
export function onlyStore<T extends CommonOptions>(options: T): T {
  const [own, other] = [locationOf(options), locationOf(live(options))];
  if (resolve(own) === resolve(other) || !storeExists(live(options))) return options;
  if (!storeExists(options)) return live(options);
  throw new InputError(`There are two stores: ${own} for runs, and ${other} for live work. Name one with --store.`);
}

/** A URL may hold a password. */
export const shownLocation = (options: CommonOptions): string =>
  isPostgres(locationOf(options)) ? 'the PostgreSQL store' : locationOf(options);

/** What stands for a store in a command that is printed for the user. A URL may hold a password. */
export const storeArgument = (location: string): string => (isUrl(location) ? 'URL' : location);

/** A store's location that means the same in any folder. */
export const absoluteLocation = (location: string): string =>
  location === MEMORY || isUrl(location) ? location : resolve(location);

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
