import { digest } from '../events/chain.ts';
import type { Checkpoint, Row, Stamp } from '../events/stores/store.ts';
import { instancesOf, type Table } from '../machines/guard/known.ts';
import { type Machines, RULES } from '../machines/guard/rules.ts';
import {
  type Conversation,
  emptyConversation,
  machineOf,
  markErased,
  type Progress,
  progressOf,
  putInstance,
} from './conversation.ts';
import { storedKey } from './erased-keys.ts';
import type { Lookup } from './lookups.ts';
import { SavedTable, type StoredSnapshot } from './saved-table.ts';

export const ROOT = 'root';

type Position = Pick<Row, 'seq' | 'hash'>;

/** What a store has under one key of a checkpoint. */
type Found = (Stamp & { text?: string }) | undefined;

/** What is read when a conversation is opened: each rule's unsettled instances, by the id of its machine. */
type Root = Position & Progress & { unsettled: Record<string, [key: string, StoredSnapshot][]> };

/** The full name of an entry in a table. It may contain a whole scope, so it can be long. */
export const entryName = ([table, key]: Lookup): string => table + JSON.stringify(key);

/** The short key under which a store keeps an entry. If two names ever shared one, the checksum would fail. */
export const storeKey = (name: string): string => (name === ROOT ? ROOT : digest(name).slice(0, 20));

const CHECKSUM_CHARS = 16;
const RULE_BY_ID = new Map(RULES.map((rule) => [rule.machine.id, rule]));

/** The position at which an entry says that it was saved, or NaN. Only `unseal` shows that the entry is sound. */
export const savedAt = (text: string): number => Number(/^\{"seq":(\d+),/.exec(text.slice(CHECKSUM_CHARS))?.[1]);

/** A conversation's state, and how it is written as a checkpoint: a root, and an entry for each key of its tables. */
export class SavedState {
  readonly state: Conversation;
  /** The digest of the rules that produced this state. A checkpoint with another digest is not used. */
  readonly rules: string;
  /** True if the state was folded from the start of the log, and so never has to load an entry. */
  readonly complete: boolean;
  readonly #stream: string;
  readonly #tables = new Map<string, SavedTable>();
  /** The tables whose entries are stored one by one. The others are wholly in the root. */
  readonly #loadable: [name: string, SavedTable][] = [];

  constructor(stream: string, machines: Machines, rules: string, complete: boolean) {
    this.#stream = stream;
    this.rules = rules;
    this.complete = complete;
    this.state = emptyConversation(machines, <Value>(name: string) => {
      const rule = RULE_BY_ID.get(name);
      const inRoot = rule !== undefined && !rule.isSettled;
      const table = new SavedTable(name, complete || inRoot, rule && machineOf(machines, rule));
      this.#tables.set(name, table);
      if (!inRoot) this.#loadable.push([name, table]);
      // A table gives back what was put into it.
      return table as Table<Value>;
    });
  }

  table(name: string): SavedTable {
    const table = this.#tables.get(name);
    if (!table) throw new Error(`A conversation has no table "${name}".`);
    return table;
  }

  /**
   * Restores the state from a stored root. Returns the position in the log that the root claims, or undefined if the
   * root cannot be used.
   */
  restore(found: Found): Position | undefined {
    const root = found?.text === undefined ? undefined : this.unseal<Root>(ROOT, found.text)?.data;
    if (!root || root.seq !== found?.seq || found.rules !== this.rules) return undefined;
    const { state } = this;
    if (root.erased) markErased(state);
    Object.assign(state, progressOf(root));
    for (const rule of RULES) {
      const machine = machineOf(state.machines, rule);
      for (const [instance, stored] of root.unsettled[machine.id] ?? []) {
        putInstance(state, { rule, instance, snapshot: machine.resolveState(stored) });
      }
    }
    this.markSaved();
    return { seq: root.seq, hash: root.hash };
  }

  /**
   * Fills in one entry from what a store found, if that is right for this state. A key that is not in memory has not
   * changed since the checkpoint at `base`. So a stored entry is right if it was saved at or before our position.
   */
  fill(lookup: Lookup, found: Found, base: number): 'filled' | 'newer' | 'unusable' {
    if (found?.rules !== this.rules || found.seq < base) return 'unusable';
    const entry = found.text === undefined ? { seq: 0, data: undefined } : this.unseal(entryName(lookup), found.text);
    if (!entry) return 'unusable';
    if (entry.seq > this.state.seq) return 'newer';
    this.table(lookup[0]).load(lookup[1], entry.data);
    return 'filled';
  }

  /** Builds a checkpoint: the root, followed by all entries or only the changed ones. */
  checkpoint({ seq, hash }: Position, which: 'all' | 'changed'): Checkpoint {
    const unsettled = RULES.map(({ machine }) => {
      const keys = [...instancesOf(this.state, machine).unsettled];
      return [
        machine.id,
        keys.map((key) => [key, this.table(machine.id).stored(storedKey(this.state, machine.id, key))]),
      ];
    });
    const root: Root = { ...progressOf(this.state), seq, hash, unsettled: Object.fromEntries(unsettled) };
    const entries = [this.#seal(ROOT, root)];
    for (const [name, table] of this.#loadable) {
      for (const key of table.keys(which)) entries.push(this.#seal(entryName([name, key]), table.stored(key)));
    }
    return { rules: this.rules, seq, entries };
  }

  markSaved(): void {
    for (const table of this.#tables.values()) table.markSaved();
  }

  /** What an entry holds, and the position at which it was saved. Undefined if its checksum fails. */
  unseal<T>(name: string, text: string): { seq: number; data: T } | undefined {
    const json = text.slice(CHECKSUM_CHARS);
    return text.startsWith(this.#checksum(name, json)) ? JSON.parse(json) : undefined;
  }

  #seal(name: string, data: unknown): [string, string] {
    const json = JSON.stringify({ seq: this.state.seq, data });
    return [storeKey(name), this.#checksum(name, json) + json];
  }

  #checksum(name: string, json: string): string {
    // An entry that was saved before a restore is still read after it.
    const nonce = name === ROOT ? '' : (this.state.firstNonce ?? this.state.nonce);
    return digest(`${this.rules}\n${this.#stream}\n${nonce}\n${name}\n${json}`).slice(0, CHECKSUM_CHARS);
  }
}
