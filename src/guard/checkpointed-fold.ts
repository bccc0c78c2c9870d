import { LogError } from '../../events/errors.ts';
import type { Event } from '../../events/event.ts';
import { Log } from '../../events/log.ts';
import type { Store } from '../../events/stores/store.ts';
import { MACHINES, type Machines } from '../../machines/guard/rules.ts';
import { entryName, ROOT, SavedState, storeKey } from '../../snapshots/checkpoint.ts';
import { applyToConversation, type Conversation } from '../../snapshots/conversation.ts';
import { storedKey } from '../../snapshots/erased-keys.ts';
import { type Lookup, lookupsFor, type Needs, needsOf } from '../../snapshots/lookups.ts';
import { rulesDigestOf } from './checkpoint-rules.ts';

/** With a `checkpointEvery` of `Infinity`, nothing is saved. */
export type FoldOptions = { machines?: Machines; checkpointEvery?: number };

/** A root larger than this is saved less often, in proportion. */
const ROOT_CHARS = 16_384;

/** Thrown to stop reading the log, after a newer checkpoint from another handle has replaced our state. */
const STATE_REPLACED = Symbol('state replaced');

/**
 * A conversation that is folded from its checkpoint, or from its start if the checkpoint cannot be trusted. Calls to
 * its methods must not overlap.
 */
export class CheckpointedFold {
  readonly #log: Log;
  readonly #machines: Machines;
  readonly #checkpointEvery: number;
  #saved: SavedState;
  /**
   * The position of the stored checkpoint that our changes build on. If it is undefined, the next save writes a whole
   * new checkpoint.
   */
  #base: number | undefined;
  #nextSaveAt: number;
  /** Our own events, newest first, that are stored but not yet folded. If loading fails, they are folded next time. */
  #unfolded: Event[] = [];

  private constructor(store: Store, stream: string, { machines = MACHINES, checkpointEvery = 64 }: FoldOptions) {
    this.#log = new Log(store, stream);
    this.#machines = machines;
    this.#checkpointEvery = this.#nextSaveAt = checkpointEvery;
    this.#saved = new SavedState(stream, machines, rulesDigestOf(machines), true);
  }

  static async open(store: Store, stream: string, options: FoldOptions): Promise<CheckpointedFold> {
    const fold = new CheckpointedFold(store, stream, options);
    await fold.#restore();
    await fold.catchUp();
    return fold;
  }

  get state(): Conversation {
    return this.#saved.state;
  }

  /**
   * Folds the events that others have appended. Checkpoints are saved only here, so that saving never comes between a
   * write's recorded intent and its effect.
   */
  async catchUp(): Promise<void> {
    if (this.#unfolded.length > 0) await this.#foldOwn();
    try {
      await this.#log.pull((event) => this.#fold(event, true));
    } catch (error) {
      if (error !== STATE_REPLACED) throw error;
      return this.catchUp();
    }
    if (this.state.seq >= this.#nextSaveAt) await this.#save();
  }

  /** Answers false, with nothing stored, if someone else appended first. */
  async append(events: readonly Event[], sync: boolean): Promise<boolean> {
    if (!(await this.#log.append(events, sync))) return false;
    this.#unfolded = events.toReversed();
    await this.#foldOwn();
    return true;
  }

  /** Loads what a decision needs. The position stays as it is. With `mayJump`, a newer checkpoint may replace the state. */
  async load(needs: (state: Conversation) => Needs, mayJump = false): Promise<void> {
    const saved = this.#saved;
    if (saved.complete) return;
    for (const [table, wanted] of lookupsFor(saved.state, needs(saved.state))) {
      const key = storedKey(saved.state, table, wanted);
      if (!saved.table(table).knows(key)) await this.#loadEntry([table, key], mayJump);
      if (this.#saved.complete) return;
    }
  }

  async #foldOwn(): Promise<void> {
    for (let event = this.#unfolded.at(-1); event; event = this.#unfolded.at(-1)) {
      await this.#fold(event, false);
      this.#unfolded.pop();
    }
  }

  /**
   * A complete state has nothing to load, so it folds synchronously. That saves a promise for each event of a long log.
   */
  #fold(event: Event, mayJump: boolean): unknown {
    if (this.#saved.complete) return applyToConversation(this.state, event);
    return this.load(() => needsOf(event), mayJump).then(() => applyToConversation(this.state, event));
  }

  /** A checkpoint that cannot be read counts as none. If the store is broken, reading the log will say so. */
  #read(name: string) {
    return this.#log.store.loadCheckpoint(this.#log.stream, storeKey(name)).catch(() => undefined);
  }

  /** Switches to the stored checkpoint, if it is valid, is ahead of our state, and was made from this log. */
  async #restore(): Promise<boolean> {
    const { store, stream } = this.#log;
    const found = await this.#read(ROOT);
    if (!found || found.seq <= this.state.seq) return false;
    const saved = new SavedState(stream, this.#machines, rulesDigestOf(this.#machines), false);
    const head = saved.restore(found);
    if (!head || (await store.read(stream, head.seq - 1, 1))[0]?.hash !== head.hash) return false;
    this.#saved = saved;
    this.#log.head = head;
    this.#base = head.seq;
    this.#nextSaveAt = head.seq + this.#interval(found.text);
    return true;
  }

  async #loadEntry(lookup: Lookup, mayJump: boolean): Promise<void> {
    const outcome = this.#saved.fill(lookup, await this.#read(entryName(lookup)), this.#base ?? 0);
    if (outcome === 'filled') return;
    if (outcome === 'newer' && mayJump && (await this.#restore())) throw STATE_REPLACED;
    await this.#foldFromStart();
  }

  async #foldFromStart(): Promise<void> {
    const { store, stream } = this.#log;
    const { seq } = this.state;
    const saved = new SavedState(stream, this.#machines, rulesDigestOf(this.#machines), true);
    await new Log(store, stream).pull((event) => applyToConversation(saved.state, event), seq);
    if (saved.state.seq < seq) throw new LogError({ stream, seq: saved.state.seq + 1 }, 'it is missing');
    this.#saved = saved;
    this.#base = undefined;
    this.#nextSaveAt = Math.min(this.#nextSaveAt, this.#checkpointEvery);
  }

  #interval(root = ''): number {
    return this.#checkpointEvery * Math.max(1, root.length / ROOT_CHARS);
  }

  /**
   * Saves a checkpoint, and never throws. If the save fails, the next try waits at least as many events as this
   * checkpoint had entries, so that the cost for each event stays constant.
   */
  async #save(): Promise<void> {
    const { store, stream, head } = this.#log;
    let wait = this.#checkpointEvery;
    const write = async (base?: number) => {
      const checkpoint = this.#saved.checkpoint(head, base === undefined ? 'all' : 'changed');
      const interval = this.#interval(checkpoint.entries[0]?.[1]);
      wait = Math.max(interval, checkpoint.entries.length);
      if (!(await store.saveCheckpoint(stream, checkpoint, base))) return false;
      if (base === this.#base) wait = interval;
      this.#saved.markSaved();
      this.#base = head.seq;
      return true;
    };
    try {
      if (!(await write(this.#base)) && this.#saved.complete) {
        const stored = await this.#read(ROOT);
        if (stored?.rules !== this.#saved.rules || stored.seq < head.seq) await write();
      }
    } catch {
      // The log holds everything, so the next open is only slower.
    }
    this.#nextSaveAt = head.seq + wait;
  }
}
