import { isPostgres } from './open-store.ts';
import { rewritePostgres, scrubPostgres } from './postgres-rewrite.ts';
import { rewriteSqlite, scrubSqlite } from './sqlite-rewrite.ts';
import type { Rewrite } from './store.ts';

/**
 * Changes stored events, which only `erase` may do. All of `work` is one transaction. Other processes can read the old
 * events meanwhile, and their appends wait.
 */
export const rewriteStore = <T>(location: string, work: (rewrite: Rewrite) => Promise<T>): Promise<T> =>
  isPostgres(location) ? rewritePostgres(location, work) : rewriteSqlite(location, work);

/** Removes what the database itself still holds of rows that were changed. It is safe to repeat. */
export const scrubStore = (location: string): Promise<void> =>
  isPostgres(location) ? scrubPostgres(location) : scrubSqlite(location);
