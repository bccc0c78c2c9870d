import { chainHash, EMPTY, type Head } from '../../events/chain.ts';
import type { Event, Fact } from '../../events/event.ts';
import type { Observation } from '../../events/fuzz-events.ts';
import { memoryStore } from '../../events/stores/memory-store.ts';
import { FORMAT, type Row, type Store } from '../../events/stores/store.ts';
import { conversationStream, STORE_RULES_STREAM } from '../../events/streams.ts';
import { Auditor, type Violation } from '../audit/auditor.ts';

export const CONVERSATION = 'fuzz';
export const STREAM = conversationStream(CONVERSATION);

/** The row that would follow `head`. */
export function rowAfter(head: Head, { at, type, json }: Pick<Row, 'at' | 'type' | 'json'>): Row {
  const row = { stream: STREAM, seq: head.seq + 1, at, type, json, hash: '' };
  row.hash = chainHash(head.hash, row);
  return row;
}

/** A trial's log and clock. The auditor sees each event as it is stored, and the log ends at the first violation. */
export class AuditedLog {
  now = Date.UTC(2027, 2, 1);
  head = EMPTY;
  readonly events: Event[] = [];
  readonly store: Store;
  readonly #memory = memoryStore();
  readonly #auditor = new Auditor();

  constructor() {
    const append: Store['append'] = async (rows, sync) => {
      // Commands for the whole store are audited once they are copied to the conversation.
      if (rows[0]?.stream === STORE_RULES_STREAM) return this.#memory.append(rows, sync);
      const stored = this.#append(rows);
      if (stored && !sync && rows.some(({ type }) => type === 'write.started')) this.observe({ kind: 'unsynced' });
      return stored;
    };
    this.store = { ...this.#memory, append };
    // The guard would draw a random nonce, and the same seed must give the same ids.
    this.record({ type: 'conversation.opened', data: { format: FORMAT, nonce: 'fuzz' } });
  }

  get violation(): Violation | undefined {
    return this.#auditor.violations[0];
  }

  record({ type, data }: Fact): void {
    this.#append([rowAfter(this.head, { at: this.now, type, json: JSON.stringify(data) })]);
  }

  /** Only an observation that shows a violation is stored. */
  observe(data: Observation): void {
    if (this.violation) return;
    const type = 'fuzz.observed';
    this.#auditor.see({ stream: STREAM, seq: this.head.seq + 1, at: this.now, type, data });
    if (this.violation) this.#keep([rowAfter(this.head, { at: this.now, type, json: JSON.stringify(data) })]);
  }

  #append(rows: readonly Row[]): boolean {
    if (this.violation || rows[0]?.seq !== this.head.seq + 1) return false;
    this.#keep(rows);
    for (const { stream, seq, at, type, json } of rows) {
      // The ledger has checked it against its schema.
      const event = { stream, seq, at, type, data: JSON.parse(json) } as Event;
      this.events.push(event);
      this.#auditor.see(event);
    }
    return true;
  }

  /** A memory store has appended by the time that it returns its promise. */
  #keep(rows: readonly Row[]): void {
    void this.#memory.append(rows, true);
    this.head = rows.at(-1) ?? this.head;
  }
}
