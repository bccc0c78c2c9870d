import { setImmediate as idle } from 'node:timers/promises';
import Sqlite, { type Database } from 'better-sqlite3';
import { EMPTY, type Head } from '../../../events/chain.ts';
import { LogError } from '../../../events/errors.ts';
import { Log } from '../../../events/log.ts';
import type { Checkpoint, Store } from '../../../events/stores/store.ts';
import { MACHINES } from '../../../machines/guard/rules.ts';
import { applyToConversation } from '../../../snapshots/conversation.ts';
import { needsOf } from '../../../snapshots/lookups.ts';
import { PAGE_EVENTS } from './pages.ts';
import { type CheckpointReader, emptyState, restoreState } from './restored-state.ts';

/**
 * A checkpoint for the end of every page of one conversation. A store keeps only the newest checkpoint, so these are
 * made by folding the log once, when an earlier page is first asked for. They are kept in a temporary database, and the
 * fold begins anew from each, so its memory does not grow with the log.
 */
export class CheckpointHistory {
  readonly #store: Store;
  readonly #stream: string;
  /** With no name, SQLite makes a private file and deletes it by itself. */
  readonly #sql = prepare(new Sqlite(''));
  #head: Head = EMPTY;
  #rules = '';
  #wanted = 0;
  #folding?: Promise<void>;

  constructor(store: Store, stream: string) {
    this.#store = store;
    this.#stream = stream;
  }

  /** The position of the newest checkpoint so far. */
  get reached(): number {
    return this.#head.seq;
  }

  /** Folds up to `seq`, the end of a page. It throws `LogError` at a damaged event. */
  reach(seq: number): Promise<void> {
    this.#wanted = Math.max(this.#wanted, seq);
    this.#folding ??= this.#foldAll().finally(() => {
      this.#folding = undefined;
    });
    return this.#folding;
  }

  /** The checkpoint as it was at `seq`. */
  readerAt(seq: number): CheckpointReader {
    return async (key) => ({ rules: this.#rules, seq, text: this.#sql.newest.get(key, seq) });
  }

  /** Ends the fold after its current page. */
  stop(): void {
    this.#wanted = 0;
  }

  async #foldAll(): Promise<void> {
    while (this.reached < this.#wanted) {
      await this.#foldPage();
      // SQLite answers at once, so without this pause the server would answer nobody else.
      await idle();
    }
  }

  async #foldPage(): Promise<void> {
    const restored = await restoreState(this.#stream, this.readerAt(this.reached), MACHINES);
    const saved = restored?.saved ?? emptyState(this.#stream, MACHINES, true);
    const log = new Log(this.#store, this.#stream);
    log.head = this.#head;
    await log.pull(async (event) => {
      await restored?.load(needsOf(event));
      applyToConversation(saved.state, event);
    }, this.reached + PAGE_EVENTS);
    const { seq } = log.head;
    if (seq < this.reached + PAGE_EVENTS) throw new LogError({ stream: this.#stream, seq: seq + 1 }, 'it is missing');
    this.#sql.add(saved.checkpoint(log.head, 'changed'));
    this.#rules = saved.rules;
    this.#head = log.head;
  }
}

function prepare(db: Database) {
  db.exec('CREATE TABLE entries (key TEXT, seq INTEGER, text TEXT); CREATE INDEX by_key ON entries (key, seq)');
  const insert = db.prepare('INSERT INTO entries VALUES (?, ?, ?)');
  return {
    newest: db
      .prepare<[string, number], string>(
        'SELECT text FROM entries WHERE key = ? AND seq <= ? ORDER BY seq DESC LIMIT 1',
      )
      .pluck(),
    add: db.transaction(({ seq, entries }: Checkpoint) => {
      for (const [key, text] of entries) insert.run(key, seq, text);
    }),
  };
}
