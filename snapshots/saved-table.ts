import type { AnyMachineSnapshot, AnyStateMachine, StateValue } from 'xstate';

/** A snapshot as a checkpoint keeps it. XState's own format is left out, since it may change. */
export type StoredSnapshot = { value: StateValue; context: unknown };

/**
 * A table that knows what has changed since the last save. Unless it is `complete`, it holds only the keys that have
 * been loaded or set. With a `machine` its values are that machine's snapshots, and otherwise they are texts.
 */
export class SavedTable {
  readonly #values = new Map<string, unknown>();
  /** Keys that were looked for in the checkpoint, and are not there. */
  readonly #absent = new Set<string>();
  readonly #changed = new Set<string>();
  readonly #name: string;
  readonly #complete: boolean;
  readonly #machine?: AnyStateMachine;

  constructor(name: string, complete: boolean, machine?: AnyStateMachine) {
    this.#name = name;
    this.#complete = complete;
    this.#machine = machine;
  }

  /** Whether `get` can answer for this key. The empty key stands for "none". */
  knows(key: string): boolean {
    return this.#complete || key === '' || this.#values.has(key) || this.#absent.has(key);
  }

  get(key: string): unknown {
    // Answering "none" here could let a finished write run again.
    if (!this.knows(key)) throw new Error(`An entry of the table "${this.#name}" was read before it was loaded.`);
    return this.#values.get(key);
  }

  set(key: string, value: unknown): void {
    this.#values.set(key, value);
    this.#changed.add(key);
  }

  /** Fills in a key from the checkpoint. `stored` is undefined if the checkpoint has no such key. */
  load(key: string, stored: unknown): void {
    if (stored === undefined) this.#absent.add(key);
    // The cast is safe: the entry's checksum has shown that this table stored it.
    else this.#values.set(key, this.#machine ? this.#machine.resolveState(stored as StoredSnapshot) : stored);
  }

  /** The value under a key, as a checkpoint keeps it. */
  stored(key: string): unknown {
    if (!this.#machine) return this.get(key);
    const { value, context } = this.get(key) as AnyMachineSnapshot;
    return { value, context };
  }

  keys(which: 'all' | 'changed'): Iterable<string> {
    return which === 'all' ? this.#values.keys() : this.#changed;
  }

  markSaved(): void {
    this.#changed.clear();
    this.#absent.clear();
  }
}
