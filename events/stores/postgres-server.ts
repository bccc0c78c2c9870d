import { setTimeout as sleep } from 'node:timers/promises';
import type { Client, PoolClient } from 'pg';
import { InputError, messageOf, StoreError } from '../errors.ts';

const CONNECT_MS = 5000;
const STATEMENT_MS = 8000;
const REPLY_MS = 10_000;
const RETRY_MS = 20_000;

// Every commit waits for the disk, `sync` or not: a server that crashes forgets the commits that did not.
// Every query here has an index, and a plan made while the tables were small must use it too.
const settings = (scope: 'SESSION' | 'LOCAL') => `
  SELECT set_config('synchronous_commit', 'on', ${scope === 'LOCAL'}) WHERE current_setting('synchronous_commit') = 'off';
  SELECT set_config('application_name', 'interlock', ${scope === 'LOCAL'}) WHERE current_setting('application_name') = '';
  SET ${scope} default_transaction_isolation = 'read committed';
  SET ${scope} statement_timeout = ${STATEMENT_MS};
  SET ${scope} idle_in_transaction_session_timeout = '60s';
  SET ${scope} extra_float_digits = 3;
  SET ${scope} enable_seqscan = off;
  SET ${scope} jit = off`;

/**
 * The connections that go straight to the server. A pooler, such as PgBouncer, may give each transaction another
 * session, which other clients get next. So there we make our settings for each transaction, and name no statement.
 */
const direct = new WeakSet<PoolClient>();

/** The name under which the server keeps a statement's plan, if this connection has a session of its own. */
export const keptAs = (client: PoolClient, name: string): string | undefined => (direct.has(client) ? name : undefined);

/** A lost connection, a server that stops, starts or is full, a statement that timed out, or a deadlock. */
const TEMPORARY = /^(08|57P0[123]|57014|53300|55P03|40001|40P01)/;

/** Each is matched against an error's code, which is the server's or Node's, followed by its message. */
const REMEDIES: [RegExp, string][] = [
  [
    /^(SELF_SIGNED_CERT|DEPTH_ZERO_SELF_SIGNED|UNABLE_TO_(GET_ISSUER|VERIFY_LEAF)|CERT_SIGNATURE_FAILURE)/,
    "The server's certificate is not signed by an authority that this computer trusts. Add sslrootcert=FILE to the URL, with the certificate of your authority.",
  ],
  [/^ERR_TLS_CERT_ALTNAME/, "The server's certificate is for another host. Use a name that the certificate lists."],
  [/^CERT_/, "The server's certificate is not valid now. Renew it, or check this computer's clock."],
  [/^ERR_SSL_|^28.*certificate/, 'The TLS connection was refused. Check the client certificate: sslcert and sslkey.'],
  [/does not support SSL/, 'Turn TLS on at the server, or remove sslmode from the URL.'],
  [
    /^28.*(no encryption|SSL off)|^08P01 SSL required/,
    'The server may demand TLS. Add sslmode=verify-full to the URL.',
  ],
  [
    /^08P01 unsupported startup/,
    'The pooler takes no options in the URL. Set them on the user, with ALTER ROLE … SET.',
  ],
  [/^08P01 .*(authentication failed|no such user)/, 'Check the user and the password.'],
  [/^08P01 no such database/, "Add the database to the pooler's settings, or correct the URL."],
  [/^08P01 transaction blocks not allowed/, 'Put the pooler in transaction or session mode.'],
  [/^28/, 'Check the user and the password.'],
  [/^3[DF]/, 'Create the database and its schema, or correct the URL.'],
  [/^42P01/, 'Its tables were dropped while it was in use. Restore them, and restart this process.'],
  [/^42501/, 'Grant the user that right.'],
  [/^53100/, "Free some space on the server's disk."],
  [/^(57014|55P03)/, 'End the transaction that holds the lock, and try again.'],
];

function remedyFor(error: unknown): string | undefined {
  const text = `${Object(error).code ?? ''} ${messageOf(error)}`;
  return REMEDIES.find(([pattern]) => pattern.test(text))?.[1];
}

export type PostgresServer = Awaited<ReturnType<typeof connectServer>>;

/** The connections to one PostgreSQL server, with every wait bounded. */
export async function connectServer(given: string) {
  const url = withFullVerification(given);
  const { default: pg } = await import('pg');
  const name = nameOf(url, () => new pg.Client(url));
  const pool = new pg.Pool({
    connectionString: url,
    connectionTimeoutMillis: CONNECT_MS,
    query_timeout: REPLY_MS,
    allowExitOnIdle: true,
  });
  // A broken connection leaves the pool, and fails the query that it was serving, if any.
  pool.on('error', () => {});
  const ready = new WeakSet<PoolClient>();
  const stateOf = (error: unknown) => (error instanceof pg.DatabaseError ? error.code : undefined);

  async function setUp(client: PoolClient): Promise<void> {
    client.on('error', () => {});
    // A server that has gone silent never confirms a close, so do not wait for that.
    const { stream } = client.connection;
    stream.once('finish', () => stream.destroy());
    // A pooler greets a client with a process id that it has made up.
    const { rows } = await client.query<{ pid: number }>('SELECT pg_backend_pid() AS pid');
    if ('processID' in client && client.processID === rows[0]?.pid) {
      await client.query(settings('SESSION'));
      direct.add(client);
    }
    ready.add(client);
  }

  /** A connection, which the caller must release. Behind a pooler it is always within a transaction. */
  async function take(begins: boolean): Promise<PoolClient> {
    const client = await pool.connect();
    try {
      if (!ready.has(client)) await setUp(client);
      if (!direct.has(client)) await client.query(`BEGIN ISOLATION LEVEL READ COMMITTED; ${settings('LOCAL')}`);
      else if (begins) await client.query('BEGIN');
      return client;
    } catch (error) {
      client.release(true);
      throw error;
    }
  }

  async function run<T>(work: (client: PoolClient) => Promise<T>, asTransaction: boolean): Promise<T> {
    const client = await take(asTransaction);
    try {
      const result = await work(client);
      if (asTransaction || !direct.has(client)) await client.query('COMMIT');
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
        if (error instanceof StoreError) throw error;
        const state = stateOf(error);
        if ((state ? !TEMPORARY.test(state) : remedyFor(error)) || performance.now() > deadline || pool.ending)
          throw error;
      }
      await sleep(pauseMs);
    }
  }

  function explain(error: unknown, outcome = ''): Error {
    if (error instanceof StoreError || error instanceof InputError) return error;
    const first = error instanceof AggregateError ? error.errors[0] : error;
    const cause = messageOf(first).split('\n')[0];
    const remedy = remedyFor(first) ?? 'Check the URL, and that the server is up.';
    return new StoreError(`The store ${name} failed: ${cause}. ${outcome}${outcome && ' '}${remedy}`);
  }

  return {
    name,
    /** For statements that need not be one transaction. */
    once: <T>(work: (client: PoolClient) => Promise<T>) => run(work, false),
    transaction: <T>(work: (client: PoolClient) => Promise<T>) => run(work, true),
    /** A connection within a transaction. The caller must commit, and release it. */
    begin: () => take(true),
    retry,
    explain,
    end: () => void pool.end(),
  };
}

/** The driver checks the certificate in full under these modes too, and prints a long warning that it may stop doing so. */
const withFullVerification = (url: string): string =>
  /[?&]uselibpqcompat=true/.test(url)
    ? url
    : url.replace(/(?<=[?&]sslmode=)(prefer|require|verify-ca)(?=&|$)/, 'verify-full');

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
    const remedy = 'path' in Object(error) ? 'Check the files that sslrootcert, sslcert and sslkey name.' : advice;
    throw new InputError(`The store's URL cannot be used: ${messageOf(error)}. ${remedy}`);
  }
}
