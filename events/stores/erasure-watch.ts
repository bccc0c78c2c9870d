import { recordedName } from '../erased.ts';
import { StoreError } from '../errors.ts';
import type { Data } from '../event.ts';
import { conversationStream, RULE_STREAMS, RUNS } from '../streams.ts';
import type { Row } from './store.ts';

/**
 * Keeps a process that opened a store before an erasure away from what was erased. Its memory still holds the old
 * events, so its next event would not fit the new chain, and its next checkpoint would put the content back.
 * A store learns of new erasures within each transaction that writes.
 */
export class ErasureWatch {
  /** The version of the stream of erasures that this process knows. */
  seen: number;
  readonly #store: string;
  readonly #streams = new Set<string>();
  readonly #prefixes = new Set<string>();

  constructor(store: string, seen: number) {
    this.#store = store;
    this.seen = seen;
  }

  /** Takes the rows of the stream of erasures that follow `seen`. */
  learn(rows: readonly Row[]): void {
    for (const { seq, json } of rows) {
      const { stream, how }: Data<'content.erased'> = JSON.parse(json);
      this.seen = Math.max(this.seen, seq);
      this.#streams.add(stream);
      // Conversations copy from the streams of rules, and a fork or a regrade copies from another run.
      if (stream.startsWith(RULE_STREAMS)) this.#prefixes.add(conversationStream(''));
      if (stream.startsWith(RUNS) && how === 'rewritten') this.#prefixes.add(RUNS);
    }
  }

  check(stream: string): void {
    if (this.#streams.size === 0) return;
    const name = recordedName(stream);
    if (!this.#streams.has(name) && ![...this.#prefixes].some((prefix) => name.startsWith(prefix))) return;
    throw new StoreError(
      `Content was erased from the store ${this.#store} while this process had it open, so it starts no more writes there. Restart this process.`,
    );
  }
}
