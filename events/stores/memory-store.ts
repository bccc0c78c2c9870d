import type { Row, Stamp, Store } from './store.ts';
import { canExtend, closedError, isNewRow } from './store-rules.ts';

export const MEMORY = ':memory:';

/** A store that lasts as long as the process. */
export function memoryStore(): Store {
  let contents:
    | { streams: Map<string, Row[]>; checkpoints: Map<string, Stamp & { texts: Map<string, string> }> }
    | undefined = {
    streams: new Map(),
    checkpoints: new Map(),
  };

  function open() {
    if (!contents) throw closedError(MEMORY);
    return contents;
  }

  const rowsOf = (stream: string): Row[] => open().streams.get(stream) ?? [];

  function extend(stream: string, rows: readonly Row[]): void {
    const stored = rowsOf(stream);
    if (stored.length === 0) open().streams.set(stream, stored);
    for (const row of rows) stored.push(row);
  }

  return {
    async append(rows) {
      open();
      const first = rows[0];
      if (!first) return true;
      if (rowsOf(first.stream).length !== first.seq - 1) return false;
      extend(first.stream, rows);
      return true;
    },
    read: async (stream, after, limit) => rowsOf(stream).slice(after, after + limit),
    async streams(prefix) {
      const found = [];
      for (const [stream, rows] of open().streams) {
        if (stream.startsWith(prefix)) found.push({ stream, version: rows.length });
      }
      return found;
    },
    async insert(batches) {
      open();
      const all: (readonly Row[])[] = [];
      for await (const batch of batches) all.push([...batch]);
      // No waiting from here on, so no other call comes between the checks and the change.
      const fresh = new Map<string, Row[]>();
      let count = 0;
      for (const row of all.flat()) {
        const stored = rowsOf(row.stream);
        const added = fresh.get(row.stream) ?? [];
        const storedHash = () => (stored[row.seq - 1] ?? added[row.seq - 1 - stored.length])?.hash;
        if (!isNewRow(row, stored.length + added.length, storedHash)) continue;
        added.push(row);
        fresh.set(row.stream, added);
        count++;
      }
      for (const [stream, rows] of fresh) extend(stream, rows);
      return count;
    },
    async loadCheckpoint(stream, key) {
      const stored = open().checkpoints.get(stream);
      return stored && { rules: stored.rules, seq: stored.seq, text: stored.texts.get(key) };
    },
    async saveCheckpoint(stream, checkpoint, base) {
      const stored = base === undefined ? undefined : open().checkpoints.get(stream);
      if (base !== undefined && !canExtend(stored, checkpoint, base)) return false;
      const texts = stored?.texts ?? new Map<string, string>();
      for (const [key, text] of checkpoint.entries) texts.set(key, text);
      open().checkpoints.set(stream, { rules: checkpoint.rules, seq: checkpoint.seq, texts });
      return true;
    },
    async close() {
      contents = undefined;
    },
  };
}
