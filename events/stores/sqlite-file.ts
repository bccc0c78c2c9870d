import { chmodSync, closeSync, existsSync, mkdirSync, openSync, readSync, statSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Database } from 'better-sqlite3';
import { InputError, messageOf, StoreError } from '../errors.ts';
import { addCaches } from './sqlite-caches.ts';
import { FORMAT } from './store.ts';
import { checkFormat, missingError } from './store-rules.ts';

/** SQLite keeps files with these endings beside a database. */
export const SIDE_FILE = /-(wal|shm|journal)$/;

const APPLICATION_ID = 0x494c434b; // "ILCK"
const LOCK_WAIT_MS = 5000;
const SMALLEST_DATABASE_BYTES = 512;

// A checkpoint that loses an entry is dropped whole. Otherwise the lost entry would look like one that was never saved.
const DROP_CHECKPOINT = 'DELETE FROM checkpoints WHERE stream = old.stream';

/** Gives the store a random name, and counts how often its log was flushed. `FileWatch` knows a file by these. */
export const COUNT_FLUSH = `
  CREATE TABLE IF NOT EXISTS flushes (id INTEGER PRIMARY KEY, store TEXT NOT NULL, count INTEGER NOT NULL) STRICT;
  INSERT INTO flushes VALUES (1, hex(randomblob(16)), 0) ON CONFLICT DO UPDATE SET count = count + 1`;

export const APPEND_ONLY = `
  CREATE TRIGGER events_no_update BEFORE UPDATE ON events BEGIN SELECT RAISE(ABORT, 'events are append-only'); END;
  CREATE TRIGGER events_no_delete BEFORE DELETE ON events BEGIN SELECT RAISE(ABORT, 'events are append-only'); END`;

// An event's key is its stream's id above its seq, so a stream's events lie together and need no second index.
// `at` is ANY because a REAL column turns -0 into 0.
const SCHEMA = `
  CREATE TABLE streams (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE) STRICT;
  CREATE TABLE events (
    id INTEGER PRIMARY KEY,
    stream INTEGER AS (id >> 32),
    seq INTEGER AS (id & 0xffffffff),
    at ANY NOT NULL,
    type TEXT NOT NULL,
    json TEXT NOT NULL,
    hash BLOB NOT NULL
  ) STRICT;
  CREATE TABLE checkpoints (stream TEXT PRIMARY KEY, rules TEXT NOT NULL, seq INTEGER NOT NULL) STRICT, WITHOUT ROWID;
  CREATE TABLE checkpoint_entries (stream TEXT NOT NULL, key TEXT NOT NULL, text TEXT NOT NULL, UNIQUE (stream, key)) STRICT;
  CREATE TRIGGER entry_deleted AFTER DELETE ON checkpoint_entries BEGIN ${DROP_CHECKPOINT}; END;
  CREATE TRIGGER entry_moved AFTER UPDATE OF stream, key ON checkpoint_entries BEGIN ${DROP_CHECKPOINT}; END;
  ${APPEND_ONLY};
  ${COUNT_FLUSH};
  PRAGMA application_id = ${APPLICATION_ID};
  PRAGMA user_version = ${FORMAT};`;

/** Moves the write-ahead log into the file, and empties it. Answers false if another connection is in the way. */
export const flushLog = (db: Database): boolean => db.pragma('wal_checkpoint(TRUNCATE)', { simple: true }) === 0;

const SQLITE_HEADER = 'SQLite format 3';

/** Call it only before the file is opened as a store: closing a file drops every lock that this process holds on it. */
export function isSqliteFile(path: string): boolean {
  try {
    if (!statSync(path).isFile()) return false;
    const [descriptor, start] = [openSync(path, 'r'), Buffer.alloc(SQLITE_HEADER.length)];
    try {
      readSync(descriptor, start, 0, start.length, 0);
    } finally {
      closeSync(descriptor);
    }
    return start.toString() === SQLITE_HEADER;
  } catch {
    return false;
  }
}

/** Whether there is nothing at this path, or only an empty file. */
export function isMissingOrEmpty(path: string): boolean {
  const stats = existsSync(path) && statSync(path);
  return !stats || (stats.isFile() && stats.size === 0);
}

/** Connects to the store in a file. With `create`, it makes the store first if need be. */
export async function openFile(path: string, create = true): Promise<Database> {
  const { default: Sqlite } = await import('better-sqlite3');
  const file = resolve(path).trim(); // The driver trims it too.
  const connect = (readonly: boolean) => new Sqlite(file, { readonly, fileMustExist: true, timeout: 0 });
  return retryWhileLocked(path, () => {
    if (!create && isMissingOrEmpty(file)) throw missingError(path);
    ensureFile(file);
    if (existsSync(`${file}-wal`)) {
      // Closing a writable connection would fold the WAL into a file that we may have to refuse.
      const reader = connect(true);
      try {
        isBlank(reader);
      } finally {
        reader.close();
      }
    }
    const db = connect(false);
    try {
      if (!create && isBlank(db)) throw missingError(path);
      setUp(db);
      return db;
    } catch (error) {
      db.close();
      throw error;
    }
  });
}

/**
 * Does `work`, again and again while the file is locked. SQLite's own wait would block the event loop, and backs off
 * so far that busier processes starve the one that waits.
 */
export async function retryWhileLocked<T>(path: string, work: () => T): Promise<T> {
  for (let deadline: number | undefined; ; await sleep(1)) {
    try {
      return work();
    } catch (error) {
      deadline ??= performance.now() + LOCK_WAIT_MS;
      if (!LOCKED.test(codeOf(error)) || performance.now() > deadline) throw explain(path, error);
    }
  }
}

function ensureFile(file: string): void {
  if (SIDE_FILE.test(file) && existsSync(file.replace(SIDE_FILE, ''))) throw notAStore(file);
  // An existing file is never opened here: closing it would drop every lock that this process holds on it.
  try {
    if (!existsSync(dirname(file))) mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    writeFileSync(file, '', { flag: 'wx', mode: 0o600 });
  } catch (error) {
    if (!existsSync(file)) throw error;
  }
  const stats = statSync(file);
  if (stats.isDirectory()) throw new StoreError(`The store ${file} is a folder. Name a file in it instead.`);
  // SQLite takes a file of one byte for an empty one, and would overwrite it.
  if (!stats.isFile() || (stats.size > 0 && stats.size < SMALLEST_DATABASE_BYTES)) throw notAStore(file);
}

function setUp(db: Database): void {
  const blank = isBlank(db);
  db.exec('PRAGMA synchronous = NORMAL; PRAGMA fullfsync = ON');
  if (blank) chmodSync(db.name, 0o600); // The -wal and -shm files take their mode from it.
  db.pragma('journal_mode = WAL');
  if (!blank) return;
  db.transaction(() => isBlank(db) && addCaches(db.exec(SCHEMA))).immediate();
  flushLog(db);
}

/** Whether the database holds nothing yet. Throws if it holds anything but a store that we can read. */
function isBlank(db: Database): boolean {
  const header = db
    .prepare<[], { id: number; format: number; objects: number }>(
      `SELECT application_id AS id, user_version AS format, (SELECT count(*) FROM sqlite_schema) AS objects
       FROM pragma_application_id, pragma_user_version`,
    )
    .get();
  if (header?.id === 0 && header.format === 0 && header.objects === 0) return true;
  if (header?.id !== APPLICATION_ID) {
    throw new StoreError(`${db.name} is another program's SQLite database. Choose another path for the store.`);
  }
  checkFormat(db.name, header.format);
  return false;
}

const notAStore = (path: string) => new StoreError(`${path} is not an Interlock store. Choose another path.`);

export const codeOf = (error: unknown): string => (error instanceof Error && 'code' in error ? String(error.code) : '');

const LOCKED = /^SQLITE_(BUSY|PROTOCOL)/;
const REMEDIES: [RegExp, string][] = [
  [LOCKED, `has been locked for ${LOCK_WAIT_MS / 1000} seconds. Close the program that holds it, and try again.`],
  [/^(SQLITE_FULL|ENOSPC|EDQUOT)/, 'cannot grow, because the disk is full. Free some space, and try again.'],
  [/^SQLITE_IOERR/, 'cannot be read or written. Check that the disk works and is not full, and try again.'],
  [
    /^SQLITE_CORRUPT/,
    'is damaged, or was replaced while another process had it open. Stop that process first. If the error stays, restore the store from a backup, or import your exports into a new one.',
  ],
  [
    /^(SQLITE_(READONLY|CANTOPEN|PERM)|E[A-Z]+$)/,
    'cannot be written. Choose a path in a folder that you may write to.',
  ],
];

function explain(path: string, error: unknown): Error {
  if (error instanceof StoreError || error instanceof InputError) return error;
  const code = codeOf(error);
  if (code === 'SQLITE_NOTADB') return notAStore(path);
  const remedy = REMEDIES.find(([codes]) => codes.test(code))?.[1];
  const problem = remedy ? `${remedy} (${code})` : `failed: ${messageOf(error).split('\n')[0]}`;
  return new StoreError(`The store ${path} ${problem}`, { cause: error });
}
