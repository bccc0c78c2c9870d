import type { Database } from 'better-sqlite3';
import { addCaches } from './sqlite-caches.ts';
import { APPEND_ONLY, flushLog, openFile, retryWhileLocked } from './sqlite-file.ts';
import { LAST_SEQ, prepare } from './sqlite-statements.ts';
import type { Rewrite } from './store.ts';

export function rewriteSqlite<T>(path: string, work: (rewrite: Rewrite) => Promise<T>): Promise<T> {
  return withFile(path, async (db, use) => {
    await use(() => db.exec('BEGIN IMMEDIATE'));
    await use(() => db.exec('DROP TRIGGER IF EXISTS events_no_update; DROP TRIGGER IF EXISTS events_no_delete'));
    // Their triggers are what takes erased text out of the caches.
    await use(() => addCaches(db));
    const sql = prepare(db);
    const run = (statement: string, stream: string) => db.prepare(statement).run(stream);
    const update = db.prepare(
      'UPDATE events SET json = ?, hash = unhex(?) WHERE id = ((SELECT id FROM streams WHERE name = ?) << 32 | ?)',
    );
    const dropCheckpoint = (stream: string) => {
      run('DELETE FROM checkpoint_entries WHERE stream = ?', stream);
      run('DELETE FROM checkpoints WHERE stream = ?', stream);
    };
    const result = await work({
      read: (stream, after, limit) => use(() => sql.read(stream, after, limit)),
      streams: (prefix) => use(() => sql.streams(prefix)),
      put: (rows) =>
        use(() => {
          for (const { stream, seq } of rows) if (seq === 1) dropCheckpoint(stream);
          sql.insertBatch(rows.filter(({ json, hash, stream, seq }) => !update.run(json, hash, stream, seq).changes));
        }),
      remove: (stream) =>
        use(() => {
          const id = db.prepare('DELETE FROM streams WHERE name = ? RETURNING id').pluck().get(stream);
          db.prepare(`DELETE FROM events WHERE id BETWEEN :id << 32 AND (:id << 32 | ${LAST_SEQ})`).run({ id });
          dropCheckpoint(stream);
        }),
    });
    await use(() => db.exec(`${APPEND_ONLY}; COMMIT`));
    return result;
  });
}

/** Old rows linger in free pages, in the unused parts of other pages, and in the write-ahead log. */
export function scrubSqlite(path: string): Promise<void> {
  return withFile(path, async (db, use) => {
    await use(() => db.exec('VACUUM'));
    await use(() => {
      if (!flushLog(db)) throw Object.assign(new Error('a reader holds the log'), { code: 'SQLITE_BUSY' });
    });
  });
}

type Use = <T>(work: () => T) => Promise<T>;

/** Closing the connection rolls back what was not committed. */
async function withFile<T>(path: string, work: (db: Database, use: Use) => Promise<T>): Promise<T> {
  const db = await openFile(path);
  try {
    db.pragma('synchronous = FULL');
    return await work(db, (step) => retryWhileLocked(path, step));
  } finally {
    db.close();
  }
}
