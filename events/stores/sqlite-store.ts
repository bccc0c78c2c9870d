import { ERASURES_STREAM } from '../streams.ts';
import { conversationIndex, type StoredSummary } from './conversation-index.ts';
import { ErasureWatch } from './erasure-watch.ts';
import { MEMORY, memoryStore } from './memory-store.ts';
import { prepareCaches } from './sqlite-caches.ts';
import { openFile, retryWhileLocked } from './sqlite-file.ts';
import { prepare } from './sqlite-statements.ts';
import { FileWatch } from './sqlite-watch.ts';
import { type Checkpoint, FORMAT, type Row, type Store, type StoreReader, type StreamInfo } from './store.ts';
import { closedError } from './store-rules.ts';

/** A store in one file, which the processes of one machine may share. With `create`, a missing file and its folders are made. */
export async function sqliteStore(path: string, { create = true }: { create?: boolean } = {}): Promise<Store> {
  if (path === MEMORY) return memoryStore();
  const db = await openFile(path, create);
  const sql = await retryWhileLocked(path, () => prepare(db));
  const caches = prepareCaches(db);
  const watch = await retryWhileLocked(path, () => new FileWatch(db));
  const erasures = new ErasureWatch(path, await retryWhileLocked(path, () => sql.versionOf(ERASURES_STREAM)));
  let inserting: Promise<unknown> | undefined;
  let syncing = false;

  const use = <T>(work: () => T): Promise<T> =>
    retryWhileLocked(path, () => {
      watch.check();
      if (!db.open) throw closedError(path);
      return work();
    });

  /** Writes wait for our own insert, which may hold the lock for longer than we wait for another process. */
  const afterInsert = <T>(write: () => Promise<T>): Promise<T> =>
    inserting ? inserting.then(() => afterInsert(write)) : write();

  function setSync(sync: boolean): void {
    if (sync !== syncing) db.exec(`PRAGMA synchronous = ${sync ? 'FULL' : 'NORMAL'}`);
    syncing = sync;
  }

  function refuseErased(streams: readonly { stream: string }[]): void {
    const version = sql.versionOf(ERASURES_STREAM);
    if (version > erasures.seen) erasures.learn(sql.read(ERASURES_STREAM, erasures.seen, version));
    for (const { stream } of streams) erasures.check(stream);
  }

  const writeTo = db.transaction((stream: string, write: () => boolean): boolean => {
    refuseErased([{ stream }]);
    return write();
  }).immediate;

  const list = <Found extends StreamInfo[] | undefined>(query: () => Found): Promise<Found> =>
    use(() => {
      const found = query();
      refuseErased(found ?? []);
      return found;
    });

  function append(rows: readonly Row[], sync: boolean): boolean {
    setSync(sync);
    const stored = writeTo(rows[0]?.stream ?? '', () => sql.append(rows));
    if (stored) watch.flushWhenIdle();
    return stored;
  }

  function saveCheckpoint(stream: string, checkpoint: Checkpoint, base?: number): boolean {
    if (sql.storedFormat() < FORMAT) return false;
    setSync(false);
    const saved = writeTo(stream, () => sql.saveCheckpoint(stream, checkpoint, base));
    if (saved) watch.flushWhenIdle();
    return saved;
  }

  /** Uses a connection of its own, so that no other call sees or joins the transaction. */
  async function insert(batches: AsyncIterable<readonly Row[]>): Promise<number> {
    const own = await openFile(await use(() => db.name));
    try {
      const { insertBatch } = await use(() => prepare(own));
      await use(() => own.exec('PRAGMA synchronous = FULL; BEGIN IMMEDIATE'));
      let count = 0;
      for await (const batch of batches) count += await use(() => insertBatch(batch));
      await use(() => own.exec('COMMIT'));
      if (count > 0) watch.flushWhenIdle();
      return count;
    } finally {
      own.close(); // Rolls back what was not committed.
    }
  }

  const reader: StoreReader = {
    read: (stream, after, limit) => use(() => sql.read(stream, after, limit)),
    streams: (prefix) => list(() => sql.streams(prefix)),
  };

  /** It fails at once if the file is locked: a cache is not worth a wait. */
  async function saveSummaries(summaries: StoredSummary[]): Promise<void> {
    watch.check();
    if (sql.storedFormat() < FORMAT) return;
    setSync(false);
    db.transaction(caches.save).immediate(summaries);
    watch.flushWhenIdle();
  }

  const { index, save: saveIndex } = conversationIndex(reader, {
    save: saveSummaries,
    withTopics: (sums) => list(() => caches.withTopics(sums)),
    newest: (limit) => list(() => caches.newest(limit)),
    mentions: (text) => list(() => caches.mentions(text)),
  });

  return {
    ...reader,
    index,
    append: (rows, sync) => afterInsert(() => use(() => append(rows, sync))),
    insert: (batches) =>
      afterInsert(() => {
        const count = insert(batches).finally(() => {
          inserting = undefined;
        });
        inserting = count.catch(() => {});
        return count;
      }),
    loadCheckpoint: (stream, key) => use(() => sql.loadCheckpoint(stream, key)),
    loadReplaced: (stream, key, from) => use(() => caches.loadReplaced(stream, key, from)),
    saveCheckpoint: (stream, checkpoint, base) =>
      afterInsert(() => use(() => saveCheckpoint(stream, checkpoint, base))),
    close: () => saveIndex().then(() => retryWhileLocked(path, () => watch.close())),
  };
}
