import { erasedName, erasedScope } from '../events/erased.ts';
import type { Table } from '../machines/guard/known.ts';

// Once content has been erased from a conversation, its tables are keyed by digests. So an erased call and the same
// call made again share their entries, and what was rejected, done or stale still is.

/** For a key whose last line is a scope. */
function withErasedScope(key: string): string {
  const cut = key.lastIndexOf('\n') + 1;
  return key && key.slice(0, cut) + erasedScope(key.slice(cut));
}

/** By the name of each table whose keys hold content. */
const DIGEST_KEYS = new Map([
  ['write', withErasedScope],
  ['request', withErasedScope],
  ['latest', withErasedScope],
  ['declined', withErasedScope],
  ['freshness', erasedName],
  ['contacts', erasedName],
]);

/** The key under which a table of this conversation really keeps an entry. */
export const storedKey = ({ erased }: { erased?: true }, table: string, key: string): string =>
  (erased && DIGEST_KEYS.get(table)?.(key)) ?? key;

export function byDigest<Value>(name: string, table: Table<Value>): Table<Value> {
  const keyOf = DIGEST_KEYS.get(name);
  return keyOf ? new TableByDigest(table, keyOf) : table;
}

/** The table that holds the entries, under their stored keys. */
export const entriesOf = <Value>(table: Table<Value>): Table<Value> =>
  table instanceof TableByDigest ? table.entries : table;

class TableByDigest<Value> implements Table<Value> {
  readonly entries: Table<Value>;
  readonly #keyOf: (key: string) => string;

  constructor(entries: Table<Value>, keyOf: (key: string) => string) {
    this.entries = entries;
    this.#keyOf = keyOf;
  }

  get(key: string): Value | undefined {
    return this.entries.get(this.#keyOf(key));
  }

  set(key: string, value: Value): void {
    this.entries.set(this.#keyOf(key), value);
  }
}
