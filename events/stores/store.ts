/** The version of the store, the export and every event schema. Events of older formats are read through upcast.ts. */
export const FORMAT = 2;

/** An event as a store keeps it. `json` is the exact text that was hashed. */
export type Row = { stream: string; seq: number; at: number; type: string; json: string; hash: string };

/** A stream's version is the `seq` of its last event; the first is 1. */
export type StreamInfo = { stream: string; version: number };

/** Which rules made a checkpoint, and at which position. */
export type Stamp = { rules: string; seq: number };
export type Checkpoint = Stamp & { entries: readonly (readonly [key: string, text: string])[] };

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
  /**
   * One entry of a stream's checkpoint, with the stamp as it was at the same moment. A checkpoint is a cache, and the
   * store does not look inside. A checkpoint that loses an entry is dropped, so no `text` means none was saved.
   */
  loadCheckpoint(stream: string, key: string): Promise<(Stamp & { text?: string }) | undefined>;
  /**
   * Replaces the stream's checkpoint, all or none. With `base`, it adds to it instead, and answers false, with nothing
   * changed, unless the stored one has the same rules and a position from `base` to the new one. A store of an older
   * format also answers false, so that reading it changes nothing.
   */
  saveCheckpoint(stream: string, checkpoint: Checkpoint, base?: number): Promise<boolean>;
  close(): Promise<void>;
}

export type StoreReader = Pick<Store, 'read' | 'streams'>;

/** A store within the transaction of an erasure. Changing a stream drops its checkpoint. */
export type Rewrite = StoreReader & {
  /** Each row takes the place of the one at its position, or else extends its stream. A stream is put from its start. */
  put(rows: readonly Row[]): Promise<void>;
  remove(stream: string): Promise<void>;
};
