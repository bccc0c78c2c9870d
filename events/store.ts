/** The version of the store, the export and every event schema. */
export const FORMAT = 1;

/** An event as a store keeps it. `json` is the exact text that was hashed. */
export type Row = { stream: string; seq: number; at: number; type: string; json: string; hash: string };

/** A stream's version is the `seq` of its last event; the first is 1. */
export type StreamInfo = { stream: string; version: number };

/**
 * Append-only streams. A store that cannot do what is asked throws `StoreError` and has changed nothing, unless a
 * server went away during an append: those rows may be there, so no effect runs, and the next read tells.
 */
export interface Store {
  /**
   * Adds consecutive rows to one stream, all or none. Answers false, with nothing added, unless the stream is at
   * version `rows[0].seq - 1`. Every append survives a killed process; with `sync` it survives a power cut too.
   */
  append(rows: readonly Row[], sync: boolean): Promise<boolean>;
  /** At most `limit` rows that follow position `after`, in order. */
  read(stream: string, after: number, limit: number): Promise<Row[]>;
  /** The streams whose name starts with `prefix`, such as `run/`, oldest first. */
  streams(prefix: string): Promise<StreamInfo[]>;
  /**
   * Adds rows of many streams, all or none, and answers how many were new. A row that is already there with the same
   * hash is skipped. One with another hash, or one that leaves a gap, throws `InputError`.
   */
  insert(batches: AsyncIterable<readonly Row[]>): Promise<number>;
  /** A stream has at most one checkpoint. It is a cache, and the store does not look inside. */
  loadCheckpoint(stream: string): Promise<string | undefined>;
  saveCheckpoint(stream: string, text: string): Promise<void>;
  close(): Promise<void>;
}
