import { findAccount } from './account.ts';
import { collectionOn } from './collection.ts';
import type { CaldavOptions } from './options.ts';
import { serverAt } from './server.ts';
import { watchOver } from './watch.ts';

export type Connection = Awaited<ReturnType<typeof connect>>;

/** Finds the account and its calendars. */
export async function connect(options: CaldavOptions, password: string) {
  const server = serverAt(options, password);
  const { calendar, busyCalendars, user, outbox } = await findAccount(server, options);
  const collection = collectionOn(server, calendar);
  const others = busyCalendars.map(({ name, url }) => ({ name, collection: collectionOn(server, url) }));
  return { server, user, outbox, collection, watch: watchOver(collection, others, user) };
}
