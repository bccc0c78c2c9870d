import { chainHash, EMPTY, type Head } from '../../../events/chain.ts';
import { checkEvent, type Event } from '../../../events/event.ts';
import { type Recording, recordingOf } from '../../../events/recording.ts';
import { chainProblem, parseRow } from '../../../events/row.ts';
import type { Row, StoreReader, StreamInfo } from '../../../events/stores/store.ts';
import type { Conversation } from '../../../snapshots/conversation.ts';

/** Makes the rows that a run, a conversation or a stream of rules has after an erasure. It stores nothing. */
export interface Rewriter {
  /** Each stream's rows together. They can be read once, and throw an `Obstacle` or a `LogError` if they cannot be made. */
  batches(): AsyncIterable<NewRows>;
  plannedAt?: Recording['plannedAt'];
  /** Throws an `Obstacle` unless the new rows have led to the same state as the old ones. */
  compare?(after: Conversation): void;
  /** How many events of each type have lost content. */
  readonly changed: Record<string, number>;
}

/** `replaces` is the stream that held them. It is left out if the rows are stored already, just as they are. */
export type NewRows = { rows: Row[]; replaces?: string };

/** A stream's stored rows. A broken chain throws, since new hashes would hide the damage. */
export async function* soundRows(store: StoreReader, stream: StreamInfo): AsyncGenerator<readonly Row[]> {
  let head = EMPTY;
  for await (const rows of recordingOf(store, [stream]).rows) {
    for (const row of rows) {
      const problem = chainProblem(head, row);
      if (problem) throw problem;
      head = row;
    }
    yield rows;
  }
}

export function eventOf(row: Row): Event {
  const event = parseRow(row);
  checkEvent(event);
  return event;
}

/** Gives the rows of one stream their positions and hashes. */
export class NewChain {
  head: Head = EMPTY;
  readonly #stream: string;

  constructor(stream: string) {
    this.#stream = stream;
  }

  add({ at, type }: Pick<Row, 'at' | 'type'>, json: string): Row {
    const row = { stream: this.#stream, seq: this.head.seq + 1, at, type, json };
    this.head = { seq: row.seq, hash: chainHash(this.head.hash, row) };
    return { ...row, hash: this.head.hash };
  }
}

export function countIn(changed: Rewriter['changed'], type: string): void {
  changed[type] = (changed[type] ?? 0) + 1;
}
