import { randomUUID } from 'node:crypto';
import type { PoolClient } from 'pg';
import { addCaches } from './postgres-index.ts';
import { connectServer } from './postgres-server.ts';
import { claimFormat, insertRows, listStreams, readRows, WAIT_FOR_TURN } from './postgres-tables.ts';
import type { Rewrite, Row } from './store.ts';

const TRIGGERS = { interlock_events: 'append_only', interlock_checkpoint_entries: 'entry_lost' };

/** Other connections never see the triggers disabled, since that is undone before the commit. */
const triggers = (verb: 'DISABLE' | 'ENABLE') =>
  Object.entries(TRIGGERS)
    .map(([table, trigger]) => `ALTER TABLE ${table} ${verb} TRIGGER ${trigger}`)
    .join('; ');

export function rewritePostgres<T>(url: string, work: (rewrite: Rewrite) => Promise<T>): Promise<T> {
  return inTransaction(url, async (client, explained) => {
    const writer = randomUUID();
    await explained(client.query(`${WAIT_FOR_TURN}; LOCK interlock_streams IN EXCLUSIVE MODE; ${triggers('DISABLE')}`));
    // Their triggers are what takes erased text out of the caches.
    await explained(addCaches(client));
    const result = await work({
      read: (stream, after, limit) => explained(readRows(client, stream, after, limit)),
      streams: (prefix) => explained(listStreams(client, prefix)),
      put: (rows) => explained(put(client, writer, rows)),
      remove: (stream) => explained(remove(client, stream)),
    });
    await explained(client.query(triggers('ENABLE')));
    return result;
  });
}

/**
 * The planner's statistics hold samples of each column. Taking them again replaces those, unless a table is empty, so
 * the tables of checkpoints get a blank row meanwhile.
 */
export function scrubPostgres(url: string): Promise<void> {
  const statements = `
    INSERT INTO interlock_checkpoints VALUES ('', '', 0);
    INSERT INTO interlock_checkpoint_entries VALUES ('', '', '');
    ANALYZE interlock_streams, interlock_events, interlock_checkpoints, interlock_checkpoint_entries;
    DELETE FROM interlock_checkpoint_entries WHERE stream = ''`;
  return inTransaction(url, async (client, explained) => void (await explained(client.query(statements))));
}

type Explained = <T>(query: Promise<T>) => Promise<T>;

/** An error of `work`'s own is passed on as it is. */
async function inTransaction<T>(url: string, work: (client: PoolClient, explained: Explained) => Promise<T>) {
  const server = await connectServer(url);
  const explained: Explained = (query) => query.catch((error) => Promise.reject(server.explain(error)));
  try {
    const client = await explained(server.begin());
    try {
      const result = await work(client, explained);
      await explained(client.query('COMMIT'));
      return result;
    } finally {
      client.release(true);
    }
  } finally {
    server.end();
  }
}

async function put(client: PoolClient, writer: string, rows: readonly Row[]): Promise<void> {
  for (const { stream, seq } of rows) if (seq === 1) await dropCheckpoint(client, stream);
  const updated = await client.query<{ index: number }>(
    `UPDATE interlock_events e SET json = r.json, hash = decode(r.hash, 'hex')
     FROM unnest($1::text[], $2::integer[], $3::text[], $4::text[]) WITH ORDINALITY r (name, seq, json, hash, nth)
     WHERE e.stream = (SELECT id FROM interlock_streams WHERE name = r.name) AND e.seq = r.seq
     RETURNING nth::integer - 1 AS index`,
    (['stream', 'seq', 'json', 'hash'] as const).map((field) => rows.map((row) => row[field])),
  );
  const done = new Set(updated.rows.map(({ index }) => index));
  const added = rows.filter((_, index) => !done.has(index));
  if (added.length === 0) return;
  await insertRows(client, writer, added);
  await claimFormat(client);
}

async function remove(client: PoolClient, stream: string): Promise<void> {
  await client.query(
    `WITH gone AS (DELETE FROM interlock_streams WHERE name = $1 RETURNING id)
     DELETE FROM interlock_events WHERE stream = (SELECT id FROM gone)`,
    [stream],
  );
  await dropCheckpoint(client, stream);
}

const dropCheckpoint = (client: PoolClient, stream: string) =>
  client.query(
    `WITH entries AS (DELETE FROM interlock_checkpoint_entries WHERE stream = $1)
     DELETE FROM interlock_checkpoints WHERE stream = $1`,
    [stream],
  );
