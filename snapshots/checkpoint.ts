import type { AnyMachineSnapshot, AnyStateMachine, SnapshotFrom, StateValue } from 'xstate';
import { digest } from '../events/chain.ts';
import type { Checkpoint, Row, Stamp } from '../events/stores/store.ts';
import type { Freshness } from '../machines/guard/freshness.ts';
import { gateMachine } from '../machines/guard/gate.ts';
import {
  type Conversation,
  emptyConversation,
  liveApprovals,
  type Machines,
  putApproval,
  writeOf,
} from './conversation.ts';

export const ROOT = 'root';

type Head = Pick<Row, 'seq' | 'hash'>;
type Stored = { value: StateValue; context: unknown };
type Root = Head & {
  nonce: string;
  live: Stored[];
  unsettled: [string, Stored][];
  resources: [string, Stored][];
  gate: Stored;
};
type Codec<V, S> = { store(value: V): S; revive(stored: S): V };

const TEXT: Codec<string, string> = { store: (text) => text, revive: (text) => text };
const snapshotsOf = <M extends AnyStateMachine>(machine: M): Codec<SnapshotFrom<M>, Stored> => ({
  store: ({ value, context }: AnyMachineSnapshot) => ({ value, context }),
  // XState does not carry a machine's type through this call.
  revive: (stored) => machine.resolveState(stored) as SnapshotFrom<M>,
});

const GATE = snapshotsOf(gateMachine);

/** Thrown by a table that has to load a key first. It is no `Error`, since a stack trace would cost more than the load. */
export class NotLoaded {
  readonly name: string;
  readonly fill: (stored: unknown) => void;

  constructor(name: string, fill: (stored: unknown) => void) {
    this.name = name;
    this.fill = fill;
  }
}

/** A table that knows what has changed since the last save and, unless it is `complete`, what it has not loaded. */
class SavedTable<V, S> {
  readonly #values = new Map<string, V>();
  readonly #absent = new Set<string>();
  readonly #changed = new Set<string>();
  readonly #name: string;
  readonly #complete: boolean;
  readonly codec: Codec<V, S>;

  constructor(name: string, complete: boolean, codec: Codec<V, S>) {
    this.#name = name;
    this.#complete = complete;
    this.codec = codec;
  }

  get(key: string): V | undefined {
    const value = this.#values.get(key);
    // Callers pass '' for "none", and an id from a caller may be anything.
    if (value !== undefined || this.#complete || !key || typeof key !== 'string' || this.#absent.has(key)) return value;
    throw new NotLoaded(this.#nameOf(key), (stored) =>
      // Its checksum shows that this table stored it.
      stored === undefined ? this.#absent.add(key) : this.#values.set(key, this.codec.revive(stored as S)),
    );
  }

  set(key: string, value: V): void {
    this.#values.set(key, value);
    this.#changed.add(key);
  }

  *entries(all: boolean): Generator<[string, S]> {
    for (const key of all ? this.#values.keys() : this.#changed) {
      const value = this.#values.get(key);
      if (value !== undefined) yield [this.#nameOf(key), this.codec.store(value)];
    }
  }

  saved(): void {
    this.#changed.clear();
    this.#absent.clear();
  }

  #nameOf(key: string): string {
    return this.#name + JSON.stringify(key);
  }
}

/** A name may be as long as a scope. If two ever had one key, the checksum would tell. */
export const keyOf = (name: string): string => (name === ROOT ? ROOT : digest(name).slice(0, 20));

const SUM_CHARS = 16;

/** A conversation's state, and how it is written as a checkpoint: a root, and an entry for each key of its tables. */
export class SavedState {
  readonly state: Conversation;
  readonly rules: string;
  /** It was folded from the start, and so never looks anything up. */
  readonly complete: boolean;
  readonly #stream: string;
  readonly #tables;
  readonly #resources = new Map<string, Freshness>();

  constructor(stream: string, machines: Machines, rules: string, complete: boolean) {
    this.#stream = stream;
    this.rules = rules;
    this.complete = complete;
    this.#tables = {
      approvals: new SavedTable('approval', complete, snapshotsOf(machines.approval)),
      latest: new SavedTable('latest', complete, TEXT),
      writes: new SavedTable('write', complete, snapshotsOf(machines.write)),
      subjects: new SavedTable('subject', complete, TEXT),
    };
    this.state = { ...emptyConversation(machines), ...this.#tables, resources: this.#resources };
  }

  /** Takes on a stored root, and answers where in the log it claims to be. */
  restore(found: (Stamp & { text?: string }) | undefined): Head | undefined {
    const root = found?.text === undefined ? undefined : this.unseal<Root>(ROOT, found.text)?.data;
    if (!root || root.seq !== found?.seq || found.rules !== this.rules) return undefined;
    const { state } = this;
    const { approvals, writes } = this.#tables;
    const freshness = snapshotsOf(state.machines.freshness);
    state.nonce = root.nonce;
    state.seq = root.seq;
    state.gate = GATE.revive(root.gate);
    for (const stored of root.live) putApproval(state, approvals.codec.revive(stored));
    for (const [subject, stored] of root.unsettled) {
      writes.set(subject, writes.codec.revive(stored));
      state.unsettled.add(subject);
    }
    for (const [resource, stored] of root.resources) state.resources.set(resource, freshness.revive(stored));
    this.saved();
    return { seq: root.seq, hash: root.hash };
  }

  /** The root comes first. Then come all entries, or those that have changed. */
  checkpoint(head: Head, all: boolean): Checkpoint {
    const { state } = this;
    const { approvals, writes } = this.#tables;
    const freshness = snapshotsOf(state.machines.freshness);
    const root: Root = {
      ...head,
      nonce: state.nonce,
      gate: GATE.store(state.gate),
      live: liveApprovals(state).map(approvals.codec.store),
      unsettled: [...state.unsettled].map((subject) => [subject, writes.codec.store(writeOf(state, subject))]),
      resources: [...this.#resources].map(([resource, snapshot]) => [resource, freshness.store(snapshot)]),
    };
    const entries = [this.#seal(ROOT, root)];
    for (const table of Object.values(this.#tables)) {
      for (const [name, stored] of table.entries(all)) entries.push(this.#seal(name, stored));
    }
    return { rules: this.rules, seq: head.seq, entries };
  }

  saved(): void {
    for (const table of Object.values(this.#tables)) table.saved();
  }

  /** What an entry holds, and the position at which it was saved. Undefined if its checksum fails. */
  unseal<T>(name: string, text: string): { seq: number; data: T } | undefined {
    const json = text.slice(SUM_CHARS);
    return text.startsWith(this.#sum(name, json)) ? JSON.parse(json) : undefined;
  }

  #seal(name: string, data: unknown): [string, string] {
    const json = JSON.stringify({ seq: this.state.seq, data });
    return [keyOf(name), this.#sum(name, json) + json];
  }

  #sum(name: string, json: string): string {
    const nonce = name === ROOT ? '' : this.state.nonce;
    return digest(`${this.rules}\n${this.#stream}\n${nonce}\n${name}\n${json}`).slice(0, SUM_CHARS);
  }
}
