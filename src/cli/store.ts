import { join } from 'node:path';
import { openStore } from '../../events/open-store.ts';
import type { Store } from '../../events/store.ts';

/** What every command takes. */
export type Common = { store?: string; json?: boolean };

export const locationOf = ({ store }: Common): string =>
  store ?? (process.env.INTERLOCK_STORE || join('.interlock', 'log.db'));

/** Commands that only read say so with `create: false`, and leave no store behind. */
export async function withStore<T>(options: Common, create: boolean, use: (store: Store) => Promise<T>): Promise<T> {
  const store = await openStore(locationOf(options), { create });
  try {
    return await use(store);
  } finally {
    await store.close();
  }
}
