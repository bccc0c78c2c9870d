import { randomUUID } from 'node:crypto';
import type { PoolClient } from 'pg';
import { connectServer, type PostgresServer } from './postgres-server.ts';
import {
  appendRows,
  BEGIN_ALONE,
  claimFormat,
  insertRows,
  loadCheckpoint,
  readRows,
  saveCheckpoint,
  setUp,
  storedFormat,
  wroteRow,
} from './postgres-tables.ts';
import { type Checkpoint, FORMAT, type Row, type Store, type StreamInfo } from './store.ts';
import { closedError } from './store-rules.ts';

const CHUNK_ROWS = 2000;
const CHUNK_CHARS = 2_000_000;
const NOT_ADDED = 'Nothing was added.';
const UNKNOWN = 'The events may or may not have been stored.';

/** A store that several hosts may share. Its tables are made, if missing, in the connection's current schema. */
export async function postgresStore(url: string, { create = true }: { create?: boolean } = {}): Promise<Store> {
  const server = await connectServer(url);
  try {
    // No retry, so that a wrong URL is reported at once.
    return storeOn(server, await server.once((client) => setUp(client, server.name, create)));
  } catch (error) {
    server.end();
    throw server.explain(error);
  }
}

function storeOn(server: PostgresServer, formatAtOpen: number): Store {
  let mayBeOlder = formatAtOpen < FORMAT;
  const running = new Set<Promise<unknown>>();
  let closing: Promise<void> | undefined;

  /** `close` waits for what has begun here. `outcome` says what a failure means for the events. */
  async function call<T>(work: () => Promise<T>, outcome = () => ''): Promise<T> {
    if (closing) throw closedError(server.name);
    const result = work();
    running.add(result);
    try {
      return await result;
    } catch (error) {
      throw server.explain(error, outcome());
    } finally {
      running.delete(result);
    }
  }

  const retried = <T>(work: (client: PoolClient) => Promise<T>, outcome?: () => string) =>
    call(() => server.retry(() => server.once(work)), outcome);

  async function append(rows: readonly Row[]): Promise<boolean> {
    const first = rows[0];
    if (!first) return call(async () => true);
    const writer = randomUUID();
    let sent = 0;
    // An earlier attempt may have got through. If it is still running, this one waits for its lock on the stream.
    const attempt = async (client: PoolClient) => {
      if (mayBeOlder) await claimFormat(client);
      mayBeOlder = false;
      sent++;
      return (await appendRows(client, writer, first, rows)) || (sent > 1 && wroteRow(client, writer, first));
    };
    return retried(attempt, () => (sent ? UNKNOWN : NOT_ADDED));
  }

  /** The batches can be read only once, so a connection lost before the commit fails the whole insert. */
  async function insert(batches: AsyncIterable<readonly Row[]>): Promise<number> {
    const writer = randomUUID();
    const client = await call(() => server.retry(() => server.take(BEGIN_ALONE)));
    let count = 0;
    let firstAdded: Row | undefined;
    let commitError: unknown;
    try {
      for await (const chunk of chunksOf(batches)) {
        const fresh = await call(
          () => insertRows(client, writer, chunk),
          () => NOT_ADDED,
        );
        count += fresh.length;
        firstAdded ??= fresh[0];
      }
      if (mayBeOlder && count > 0)
        await call(
          () => claimFormat(client),
          () => NOT_ADDED,
        );
      commitError = await call(() =>
        client.query('COMMIT').then(
          () => undefined,
          (error) => error,
        ),
      );
    } finally {
      client.release(true); // Ends the connection, which rolls back what was not committed.
    }
    if (commitError && firstAdded && !(await committed(writer, firstAdded)))
      throw server.explain(commitError, NOT_ADDED);
    return count;
  }

  const committed = (writer: string, row: Row) =>
    retried(
      async (client) => {
        await client.query(`${BEGIN_ALONE}; COMMIT`); // Waits until the insert's transaction has ended.
        return wroteRow(client, writer, row);
      },
      () => UNKNOWN,
    );

  async function saveUnlessOlder(client: PoolClient, stream: string, checkpoint: Checkpoint, base?: number) {
    if (mayBeOlder && (await storedFormat(client)) < FORMAT) return false;
    return saveCheckpoint(client, stream, checkpoint, base);
  }

  return {
    append,
    insert,
    read: (stream, after, limit) => retried((client) => readRows(client, stream, after, limit)),
    async streams(prefix) {
      const text = 'SELECT name AS stream, version FROM interlock_streams WHERE name LIKE $1 ORDER BY id + 0';
      const pattern = `${prefix.replace(/[\\%_]/g, '\\$&')}%`;
      return (await retried((client) => client.query<StreamInfo>(text, [pattern]))).rows;
    },
    loadCheckpoint: (stream, key) => retried((client) => loadCheckpoint(client, stream, key)),
    // A cache is not worth waiting for a server that has gone away.
    saveCheckpoint: (stream, checkpoint, base) =>
      call(() => server.once((client) => saveUnlessOlder(client, stream, checkpoint, base))),
    close() {
      closing ??= Promise.allSettled(running).then(server.end);
      return closing;
    },
  };
}

/** Regroups rows, so that a round trip carries neither too few nor too many. */
async function* chunksOf(batches: AsyncIterable<readonly Row[]>): AsyncGenerator<Row[]> {
  let chunk: Row[] = [];
  let chars = 0;
  for await (const batch of batches) {
    for (const row of batch) {
      chars += row.json.length;
      if (chunk.push(row) < CHUNK_ROWS && chars < CHUNK_CHARS) continue;
      yield chunk;
      chunk = [];
      chars = 0;
    }
  }
  if (chunk.length > 0) yield chunk;
}
