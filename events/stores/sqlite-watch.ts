import { realpathSync, rmSync, type Stats, statSync, truncateSync } from 'node:fs';
import type { Database } from 'better-sqlite3';
import { COUNT_FLUSH, codeOf, flushLog } from './sqlite-file.ts';
import { lostError } from './store-rules.ts';

/** How long after its last write a process moves SQLite's write-ahead log into the file. */
const IDLE_MS = 50;
/** A file's times are coarse. For this long after a change, a second change may leave them as they are. */
const CLOCK_TICK_MS = 10;
const NOT_OUR_CONTENTS = /^SQLITE_(NOTADB|CORRUPT|ERROR|IOERR_SHORT_READ)/;

type Flushes = { store: string; count: number };

/** The size of the database as SQLite sees it, and a number that each `VACUUM` raises. */
type Layout = { bytes: number; version: number };

const statOf = (path: string) => statSync(path, { throwIfNoEntry: false });
const isSameFile = (was?: Stats, now?: Stats) => was?.ino === now?.ino && was?.dev === now?.dev;

/**
 * Notices when an open store's file is deleted, moved, replaced or overwritten. SQLite would go on with the file that
 * it opened, where no other process can revoke anything.
 *
 * SQLite also lays its write-ahead log (the `-wal` file) over whatever file has the store's name. So the log is emptied
 * whenever the store is idle. Then a moved file is complete, and a file that takes its place is not damaged.
 */
export class FileWatch {
  readonly #db: Database;
  readonly #sideFiles: { path: string; opened?: Stats }[];
  #file: Stats;
  #layout: Layout;
  #timesAreReliable = false;
  #flushes?: Flushes;
  /** It is set for as long as the log may hold writes of ours. */
  #flushTimer?: NodeJS.Timeout;
  #lost?: Error;

  constructor(db: Database) {
    this.#db = db;
    this.#flushes = this.#readFlushes();
    this.#layout = this.#readLayout();
    this.#file = statSync(db.name);
    const paths = ['-wal', '-shm'].map((ending) => realpathSync(db.name) + ending);
    this.#sideFiles = paths.map((path) => ({ path, opened: statOf(path) }));
  }

  /** Throws, now and ever after, if the store is no longer the one that was opened. */
  check(): void {
    if (!this.#lost && this.#db.open) {
      const now = statOf(this.#db.name);
      if (!now) this.#giveUp('was deleted or moved', () => flushLog(this.#db));
      else if (!isSameFile(this.#file, now)) this.#giveUp('was replaced by another file', () => flushLog(this.#db));
      else if (this.#wasOverwritten(now)) this.#giveUp('was overwritten', () => this.#discardLog());
      else if (this.#sideFiles.some(({ path, opened }) => !isSameFile(opened, statOf(path))))
        this.#giveUp('lost its -wal or -shm file', () => flushLog(this.#db));
    }
    if (this.#lost) throw this.#lost;
  }

  /** Call it after each write. */
  flushWhenIdle(): void {
    this.#flushTimer = this.#flushTimer?.refresh() ?? setTimeout(() => this.flush(), IDLE_MS).unref();
  }

  /** Never throws. If the store is busy it tries again later, and any other problem is reported by the next call. */
  flush(): void {
    if (!this.#flushTimer) return;
    try {
      this.check();
      this.#db.exec(COUNT_FLUSH);
      this.#flushes = this.#readFlushes();
      if (flushLog(this.#db)) this.#stopTimer();
      else this.flushWhenIdle();
    } catch (error) {
      if (codeOf(error).startsWith('SQLITE_BUSY')) this.flushWhenIdle();
    }
  }

  close(): void {
    this.flush();
    try {
      this.check();
    } catch {
      // A lost store has been closed already, and any other can be closed as usual.
    }
    this.#stopTimer();
    this.#db.close();
  }

  #stopTimer(): void {
    clearTimeout(this.#flushTimer);
    this.#flushTimer = undefined;
  }

  /**
   * SQLite itself changes the file too, so a change is only a reason to look. The count of flushes then tells, since
   * it is read from the file itself: newer pages in the log would hide that the events are old.
   */
  #wasOverwritten(now: Stats): boolean {
    if (this.#timesAreReliable && now.ctimeMs === this.#file.ctimeMs && now.size === this.#file.size) return false;
    const timesAreReliable = Math.abs(Date.now() - now.ctimeMs) > CLOCK_TICK_MS;
    try {
      this.#db.exec('PRAGMA shrink_memory'); // Forgets the cached pages.
      const layout = this.#readLayout();
      // Only the `VACUUM` that follows an erasure makes the file smaller, and it raises the version.
      const hasShrunk = now.size < Math.min(this.#file.size, this.#layout.bytes);
      if (this.#flushTimer && hasShrunk && layout.version <= this.#layout.version) return true;
      const [was, found] = [this.#flushes, this.#readFlushes()];
      if (was && (found?.store !== was.store || found.count < was.count)) return true;
      this.#flushes = found;
      this.#layout = layout;
    } catch (error) {
      if (NOT_OUR_CONTENTS.test(codeOf(error))) return true;
      throw error;
    }
    this.#file = now;
    this.#timesAreReliable = timesAreReliable;
    return false;
  }

  #readLayout(): Layout {
    const query = `SELECT page_count * page_size AS bytes, schema_version AS version
      FROM pragma_page_count, pragma_page_size, pragma_schema_version`;
    return this.#db.prepare<[], Layout>(query).get() ?? { bytes: 0, version: 0 };
  }

  /** A store from an earlier release has no count until its first flush. */
  #readFlushes(): Flushes | undefined {
    if (!this.#db.prepare(`SELECT 1 FROM sqlite_schema WHERE name = 'flushes'`).get()) return undefined;
    return this.#db.prepare<[], Flushes>('SELECT store, count FROM flushes').get();
  }

  /** The log belongs to contents that are gone, and would damage the new ones. */
  #discardLog(): void {
    for (const { path, opened } of this.#sideFiles) {
      if (!isSameFile(opened, statOf(path))) continue;
      // Closing would copy even a deleted log into the file, so it is emptied first.
      if (path.endsWith('-wal')) truncateSync(path);
      rmSync(path);
    }
  }

  /** `clearLog` is called only if the log holds writes of ours. Otherwise it may hold those of the new store. */
  #giveUp(what: string, clearLog: () => void): void {
    this.#lost = lostError(`${this.#db.name} ${what}`);
    try {
      if (this.#flushTimer) clearLog();
    } catch {
      // That the store is lost is the error to report.
    }
    this.#stopTimer();
    this.#db.close();
  }
}
