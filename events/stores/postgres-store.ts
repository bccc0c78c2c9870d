import { randomUUID } from 'node:crypto';
import type { PoolClient } from 'pg';
import { ERASURES_STREAM } from '../streams.ts';
import { conversationIndex, type StoredSummary } from './conversation-index.ts';
import { ErasureWatch } from './erasure-watch.ts';
import { mentions, newest, saveSummaries, withTopics } from './postgres-index.ts';
import { loadReplaced } from './postgres-replaced.ts';
import { connectServer, type PostgresServer } from './postgres-server.ts';
import {
  appendRows,
  claimFormat,
  insertRows,
  listStreams,
  loadCheckpoint,
  readRows,
  saveCheckpoint,
  setUp,
  storedFormat,
  WAIT_FOR_TURN,
  wroteRow,
} from './postgres-tables.ts';
import { type Checkpoint, FORMAT, type Row, type Store, type StoreReader, type StreamInfo } from './store.ts';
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
    const format = await server.transaction((client) => setUp(client, server.name, create));
    const [erasures] = await server.once((client) => listStreams(client, ERASURES_STREAM));
    return storeOn(server, format, new ErasureWatch(server.name, erasures?.version ?? 0));
  } catch (error) {
    server.end();
    throw server.explain(error);
  }
}

function storeOn(server: PostgresServer, formatAtOpen: number, erasures: ErasureWatch): Store {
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

  async function refuseErased(client: PoolClient, streams: readonly { stream: string }[]): Promise<void> {
    erasures.learn(await readRows(client, ERASURES_STREAM, erasures.seen, Number.MAX_SAFE_INTEGER));
    for (const { stream } of streams) erasures.check(stream);
  }

  async function append(rows: readonly Row[]): Promise<boolean> {
    const first = rows[0];
    if (!first) return call(async () => true);
    const writer = randomUUID();
    let sent = 0;
    // An earlier attempt may have got through. If it is still running, this one waits for its lock on the stream.
    const attempt = async (client: PoolClient): Promise<boolean> => {
      const { seen } = erasures;
      erasures.check(first.stream);
      if (mayBeOlder) await claimFormat(client);
      sent++;
      if (await appendRows(client, writer, first, rows, seen)) return true;
      if (sent > 1 && (await wroteRow(client, writer, first))) return true;
      await refuseErased(client, [first]);
      return erasures.seen > seen && attempt(client);
    };
    const stored = await retried(attempt, () => (sent ? UNKNOWN : NOT_ADDED));
    mayBeOlder = false;
    return stored;
  }

  async function beginAlone(): Promise<PoolClient> {
    const client = await server.begin();
    await client.query(WAIT_FOR_TURN).catch((error) => {
      client.release(true);
      throw error;
    });
    return client;
  }

  /** The batches can be read only once, so a connection lost before the commit fails the whole insert. */
  async function insert(batches: AsyncIterable<readonly Row[]>): Promise<number> {
    const writer = randomUUID();
    const client = await call(() => server.retry(beginAlone));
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
        await client.query(WAIT_FOR_TURN); // Waits until the insert's transaction has ended.
        return wroteRow(client, writer, row);
      },
      () => UNKNOWN,
    );

  const isOlder = async (client: PoolClient) => mayBeOlder && (await storedFormat(client)) < FORMAT;

  async function saveUnlessOlder(client: PoolClient, stream: string, checkpoint: Checkpoint, base?: number) {
    if (await isOlder(client)) return false;
    // This waits for an erasure that is under way, and makes one that comes later wait.
    await client.query('LOCK interlock_streams IN ROW SHARE MODE');
    await refuseErased(client, [{ stream }]);
    return saveCheckpoint(client, stream, checkpoint, base);
  }

  const list = <Found extends StreamInfo[] | undefined>(query: (client: PoolClient) => Promise<Found>) =>
    retried(async (client) => {
      const found = await query(client);
      await refuseErased(client, found ?? []);
      return found;
    });

  const reader: StoreReader = {
    read: (stream, after, limit) => retried((client) => readRows(client, stream, after, limit)),
    streams: (prefix) => list((client) => listStreams(client, prefix)),
  };

  async function saveSummariesUnlessOlder(client: PoolClient, summaries: StoredSummary[]): Promise<void> {
    if (!(await isOlder(client))) await saveSummaries(client, summaries);
  }

  const { index, save: saveIndex } = conversationIndex(reader, {
    save: (summaries) => server.transaction((client) => saveSummariesUnlessOlder(client, summaries)),
    withTopics: (sums) => list((client) => withTopics(client, sums)),
    newest: (limit) => list((client) => newest(client, limit)),
    mentions: (text) => list((client) => mentions(client, text)),
  });

  return {
    ...reader,
    index,
    append,
    insert,
    loadCheckpoint: (stream, key) => retried((client) => loadCheckpoint(client, stream, key)),
    loadReplaced: (stream, key, from) => retried((client) => loadReplaced(client, stream, key, from)),
    // A cache is not worth waiting for a server that has gone away.
    saveCheckpoint: (stream, checkpoint, base) =>
      call(() => server.transaction((client) => saveUnlessOlder(client, stream, checkpoint, base))),
    close() {
      closing ??= Promise.allSettled([...running, saveIndex()]).then(server.end);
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
