import type { Database } from 'better-sqlite3';
import { type Checkpoint, FORMAT, type Row, type Stamp, type StreamInfo } from './store.ts';
import { canExtend, checkFormat, isNewRow } from './store-rules.ts';

export const LAST_SEQ = 0xffffffff;
const UP_TO_LAST = `e.id <= (s.id << 32 | ${LAST_SEQ})`;
/** Whether the event `e` belongs to the stream `s`, and the version of `s`. */
export const OF_STREAM = `e.id > (s.id << 32) AND ${UP_TO_LAST}`;
export const VERSION = `(SELECT e.id & ${LAST_SEQ} FROM events e WHERE ${OF_STREAM} ORDER BY e.id DESC LIMIT 1)`;

type StreamEnd = { id?: number | bigint; version: number };

/** The statements of one connection. Those that write must run within a transaction. */
export function prepare(db: Database) {
  const streamEnd = db.prepare<[string], StreamEnd>(
    `SELECT id, ifnull(${VERSION}, 0) AS version FROM streams s WHERE name = ?`,
  );
  const addStream = db.prepare('INSERT INTO streams (name) VALUES (?)');
  const addEvent = db.prepare('INSERT INTO events (id, at, type, json, hash) VALUES (? << 32 | ?, ?, ?, ?, unhex(?))');
  // With a bare `LIMIT ?`, SQLite would compile the statement anew for each call.
  const page = db
    .prepare<[string, number, number], [number, number, string, string, string]>(
      `SELECT seq, at, type, json, lower(hex(hash)) FROM streams s CROSS JOIN events e
       WHERE name = ? AND e.id > (s.id << 32 | min(?, ${LAST_SEQ})) AND ${UP_TO_LAST}
       ORDER BY e.id LIMIT CAST(? AS INTEGER)`,
    )
    .raw();

  // UTF-8 text never holds the byte ff, so the range is exactly the names with the prefix.
  const named = db.prepare<{ prefix: string }, StreamInfo>(
    `SELECT name AS stream, ifnull(${VERSION}, 0) AS version FROM streams s
     WHERE name >= :prefix AND name < :prefix || x'ff' ORDER BY +id`,
  );

  const format = db.prepare<[], number>('PRAGMA user_version').pluck();
  const storedFormat = () => format.get() ?? FORMAT;

  /** An older store takes today's format with its first new event, so that older releases refuse it as too new. */
  function claimFormat(): void {
    const stored = storedFormat();
    checkFormat(db.name, stored);
    if (stored < FORMAT) db.exec(`PRAGMA user_version = ${FORMAT}`);
  }

  const endOf = (stream: string): StreamEnd => streamEnd.get(stream) ?? { version: 0 };

  const read = (stream: string, after: number, limit: number): Row[] =>
    page.all(stream, after, limit).map(([seq, at, type, json, hash]) => ({ stream, seq, at, type, json, hash }));

  function add(to: StreamEnd, row: Row): void {
    to.id ??= addStream.run(row.stream).lastInsertRowid;
    addEvent.run(to.id, row.seq, row.at, row.type, row.json, row.hash);
    to.version = row.seq;
  }

  return {
    read,
    storedFormat,
    versionOf: (stream: string) => endOf(stream).version,
    append(rows: readonly Row[]): boolean {
      const first = rows[0];
      if (!first) return true;
      const to = endOf(first.stream);
      if (to.version !== first.seq - 1) return false;
      claimFormat();
      for (const row of rows) add(to, row);
      return true;
    },
    insertBatch(rows: readonly Row[]): number {
      const ends = new Map<string, StreamEnd>();
      let count = 0;
      for (const row of rows) {
        const to = ends.get(row.stream) ?? endOf(row.stream);
        ends.set(row.stream, to);
        if (!isNewRow(row, to.version, () => read(row.stream, row.seq - 1, 1)[0]?.hash)) continue;
        add(to, row);
        count++;
      }
      if (count > 0) claimFormat();
      return count;
    },
    streams: (prefix: string): StreamInfo[] => named.all({ prefix }),
    ...prepareCheckpoints(db),
  };
}

function prepareCheckpoints(db: Database) {
  const load = db.prepare<[string, string], Stamp & { text: string | null }>(
    `SELECT rules, seq, (SELECT text FROM checkpoint_entries WHERE stream = c.stream AND key = ?) AS text
     FROM checkpoints c WHERE stream = ?`,
  );
  const clear = db.prepare('DELETE FROM checkpoint_entries WHERE stream = ?');
  const put = db.prepare(
    'INSERT INTO checkpoint_entries VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET text = excluded.text',
  );
  const stamp = db.prepare('INSERT OR REPLACE INTO checkpoints VALUES (?, ?, ?)');
  return {
    loadCheckpoint(stream: string, key: string) {
      const found = load.get(key, stream);
      return found && { ...found, text: found.text ?? undefined };
    },
    saveCheckpoint(stream: string, checkpoint: Checkpoint, base?: number): boolean {
      if (base === undefined) clear.run(stream);
      else if (!canExtend(load.get('', stream), checkpoint, base)) return false;
      for (const [key, text] of checkpoint.entries) put.run(stream, key, text);
      stamp.run(stream, checkpoint.rules, checkpoint.seq);
      return true;
    },
  };
}
