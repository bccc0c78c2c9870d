/** The version of the store, the export and every event schema. Events of older formats are read through upcast.ts. */
export const FORMAT = 2;

/** An event as a store keeps it. `json` is the exact text that was hashed. */
export type Row = { stream: string; seq: number; at: number; type: string; json: string; hash: string };

/** A stream's version is the `seq` of its last event; the first is 1. */
export type StreamInfo = { stream: string; version: number };

/** Which rules made a checkpoint, and at which position. */
export type Stamp = { rules: string; seq: number };
export type Checkpoint = Stamp & { entries: readonly (readonly [key: string, text: string])[] };

/** A database can go back to the first checkpoint that it saved in each stretch of this many events. */
export const REPLACED_EVERY_EVENTS = 1000;

/** A text that an entry had in the checkpoint at `seq`, and lost with the next one. */
export type ReplacedEntry = Stamp & { text: string };

/** What a conversation may hold: something open that time or a person must end, a gate in use, or users' rules. */
export type Topic = 'open' | 'gate' | 'rules';

/** A conversation, with the time of its last event. */
export type Dated = StreamInfo & { at: number };
/** A conversation without a summary is listed under every topic, until someone has folded it and noted one. */
export type Listed = StreamInfo & { hasSummary?: boolean };
/** A conversation, with the position of its first event that holds some text. */
export type Mention = StreamInfo & { seq: number };

/**
 * Finds the few conversations that matter among many. It is a cache of numbers, with no text in it. A summary holds
 * only until its conversation's next event.
 */
export type ConversationIndex = {
  /** Says what a conversation holds at one version. It is saved a moment later, if that can be done at once. */
  note(summary: Dated & { topics: Topic[] }): void;
  /** The conversations that may hold any of these topics, oldest first. */
  withTopics(topics: Topic[]): Promise<Listed[]>;
  /** The conversations whose last events are the newest, newest first. */
  newest(limit: number): Promise<Dated[]>;
  /** The conversations whose stored JSON holds this text, oldest first. It searches every event, and folds none. */
  mentions(text: string): Promise<Mention[]>;
};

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
  /**
   * The first text that an entry lost in a stretch of events, from the checkpoint at `from` on. Only a database keeps
   * these, and only for as long as its checkpoint is added to.
   */
  loadReplaced?(stream: string, key: string, from: number): Promise<ReplacedEntry | undefined>;
  /** Only a database has one. `indexOf` serves every store. */
  index?: ConversationIndex;
  close(): Promise<void>;
}

export type StoreReader = Pick<Store, 'read' | 'streams'>;

/** A store within the transaction of an erasure. Changing a stream drops its checkpoint. */
export type Rewrite = StoreReader & {
  /** Each row takes the place of the one at its position, or else extends its stream. A stream is put from its start. */
  put(rows: readonly Row[]): Promise<void>;
  remove(stream: string): Promise<void>;
};
