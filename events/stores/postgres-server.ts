import { setTimeout as sleep } from 'node:timers/promises';
import type { Client, PoolClient } from 'pg';
import { InputError, messageOf, StoreError } from '../errors.ts';

const CONNECT_MS = 5000;
const STATEMENT_MS = 8000;
const REPLY_MS = 10_000;
const RETRY_MS = 20_000;

// Every commit waits for the disk, `sync` or not: a server that crashes forgets the commits that did not.
// Every query here has an index, and a plan made while the tables were small must use it too.
const SESSION = `
  SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off';
  SET default_transaction_isolation = 'read committed';
  SET statement_timeout = ${STATEMENT_MS};
  SET idle_in_transaction_session_timeout = '60s';
  SET extra_float_digits = 3;
  SET enable_seqscan = off;
  SET jit = off`;

/** A lost connection, a server that stops, starts or is full, a statement that timed out, or a deadlock. */
const TEMPORARY = /^(08|57P0[123]|57014|53300|55P03|40001|40P01)/;
const REMEDIES: [RegExp, string][] = [
  [/^28/, 'Check the user and the password.'],
  [/^3[DF]/, 'Create the database and its schema, or correct the URL.'],
  [/^42P01/, 'Its tables were dropped while it was in use. Restore them, and restart this process.'],
  [/^42501/, 'Grant the user that right.'],
  [/^53100/, "Free some space on the server's disk."],
  [/^(57014|55P03)/, 'End the transaction that holds the lock, and try again.'],
];

export type PostgresServer = Awaited<ReturnType<typeof connectServer>>;

/** The connections to one PostgreSQL server, with every wait bounded. */
export async function connectServer(url: string) {
  const { default: pg } = await import('pg');
  const name = nameOf(url, () => new pg.Client(url));
  const pool = new pg.Pool({
    connectionString: url,
    connectionTimeoutMillis: CONNECT_MS,
    query_timeout: REPLY_MS,
    allowExitOnIdle: true,
    fallback_application_name: 'interlock',
  });
  // A broken connection leaves the pool, and fails the query that it was serving, if any.
  pool.on('error', () => {});
  const ready = new WeakSet<PoolClient>();
  const stateOf = (error: unknown) => (error instanceof pg.DatabaseError ? error.code : undefined);

  /** A connection that has run `begin`. The caller must release it. */
  async function take(begin?: string): Promise<PoolClient> {
    const client = await pool.connect();
    try {
      if (!ready.has(client)) {
        client.on('error', () => {});
        // A server that has gone silent never confirms a close, so do not wait for that.
        const { stream } = client.connection;
        stream.once('finish', () => stream.destroy());
        await client.query(SESSION);
        ready.add(client);
      }
      if (begin) await client.query(begin);
      return client;
    } catch (error) {
      client.release(true);
      throw error;
    }
  }

  async function once<T>(work: (client: PoolClient) => Promise<T>): Promise<T> {
    const client = await take();
    try {
      const result = await work(client);
      client.release();
      return result;
    } catch (error) {
      client.release(true);
      throw error;
    }
  }

  /** Repeats `attempt` while the error is temporary, so it must be safe to repeat. */
  async function retry<T>(attempt: () => Promise<T>): Promise<T> {
    const deadline = performance.now() + RETRY_MS;
    for (let pauseMs = 5; ; pauseMs = Math.min(2 * pauseMs, 500)) {
      try {
        return await attempt();
      } catch (error) {
        const state = stateOf(error);
        if ((state && !TEMPORARY.test(state)) || performance.now() > deadline || pool.ending) throw error;
      }
      await sleep(pauseMs);
    }
  }

  function explain(error: unknown, outcome = ''): Error {
    if (error instanceof StoreError || error instanceof InputError) return error;
    const cause = messageOf(error instanceof AggregateError ? error.errors[0] : error).split('\n')[0];
    const state = stateOf(error) ?? '';
    const remedy = REMEDIES.find(([states]) => states.test(state))?.[1] ?? 'Check the URL, and that the server is up.';
    return new StoreError(`The store ${name} failed: ${cause}. ${outcome}${outcome && ' '}${remedy}`);
  }

  return { name, take, once, retry, explain, end: () => void pool.end() };
}

/** The URL without its secrets. */
function nameOf(url: string, parse: () => Client): string {
  const advice = 'Write postgres://USER:PASSWORD@HOST:PORT/DATABASE, and percent-encode any / ? # @ in a value.';
  // With an @ after the host, part of a password would be taken for the host or the database, and shown.
  if (!/^postgres(ql)?:\/\/[^/?#]*([/?][^@]*)?$/i.test(url))
    throw new InputError(`The store's URL is not valid. ${advice}`);
  try {
    const { host, port, database } = parse();
    return `postgres://${host}:${port}/${database}`;
  } catch (error) {
    throw new InputError(`The store's URL cannot be used: ${messageOf(error)}. ${advice}`);
  }
}
