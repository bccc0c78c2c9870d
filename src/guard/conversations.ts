import { LogError } from '../../events/errors.ts';
import { findStream } from '../../events/list-runs.ts';
import { indexOf } from '../../events/stores/conversation-index.ts';
import type { Listed, Store, Topic } from '../../events/stores/store.ts';
import { conversationName, conversationStream } from '../../events/streams.ts';
import { summaryForIndex } from '../../snapshots/topics.ts';
import { type Ledger, look, openLedger } from './ledger.ts';

/** Which conversations to visit: those that may hold one of some topics, those that mention an id, one, or all. */
export type Wanted = { topics: Topic[] } | { id: string } | { name: string } | 'all';

type Visit<T> = (ledger: Ledger, conversation: string) => T[] | Promise<T[]>;

/** The conversations that one approver works across. Each is opened only when it is wanted. */
export class Conversations {
  /** The conversations whose log could not be read at their last visit. */
  readonly damage = new Map<string, LogError>();
  readonly #store: Store;
  readonly #now: () => number;
  readonly #named?: ReadonlySet<string>;
  readonly #opened = new Map<string, Ledger>();

  /** With `named`, all other conversations are left out. */
  constructor(store: Store, now: () => number, named?: ReadonlySet<string>) {
    this.#store = store;
    this.#now = now;
    this.#named = named;
  }

  /** The list is fetched every time, because a conversation may begin or be repaired at any moment. */
  async list(wanted: Wanted): Promise<Listed[]> {
    const found = await this.#find(wanted);
    return found.filter(({ stream }) => this.#named?.has(conversationName(stream)) ?? true);
  }

  /** Visits each of the wanted conversations that can be read, oldest first. */
  async visit<T>(wanted: Wanted, visit: Visit<T>): Promise<T[]> {
    const found: T[][] = [];
    for (const listed of await this.list(wanted)) {
      const conversation = conversationName(listed.stream);
      try {
        found.push(await this.#visitOne(listed, visit));
        this.damage.delete(conversation);
      } catch (error) {
        if (!(error instanceof LogError)) throw error;
        if (!this.damage.has(conversation)) process.emitWarning(`A damaged conversation is left out. ${error.message}`);
        this.damage.set(conversation, error);
        this.#opened.delete(listed.stream);
      }
    }
    return found.flat();
  }

  /** One of the conversations that are open already, as it was last read. */
  findOpened(fits: (ledger: Ledger) => boolean): Ledger | undefined {
    return [...this.#opened.values()].find(fits);
  }

  async #find(wanted: Wanted): Promise<Listed[]> {
    const store = this.#store;
    if (wanted === 'all') return store.streams(conversationStream(''));
    if ('id' in wanted) return indexOf(store).mentions(JSON.stringify(wanted.id));
    if ('name' in wanted) return [(await findStream(store, conversationStream(wanted.name))) ?? []].flat();
    const listed = await indexOf(store).withTopics(wanted.topics);
    if (wanted.topics.includes('open')) this.#closeAllBut(listed);
    return listed;
  }

  /** A watcher that runs for months would otherwise keep every conversation that ever asked for something. */
  #closeAllBut(listed: Listed[]): void {
    const kept = new Set(listed.map(({ stream }) => stream));
    for (const [stream, { state }] of this.#opened) {
      if (!kept.has(stream) && !summaryForIndex(stream, state).topics.includes('gate')) this.#opened.delete(stream);
    }
  }

  async #visitOne<T>({ stream, version, hasSummary }: Listed, visit: Visit<T>): Promise<T[]> {
    const ledger = this.#opened.get(stream) ?? (await openLedger(this.#store, stream, this.#now));
    this.#opened.set(stream, ledger);
    if (ledger.state.seq !== version) await look(ledger, () => {});
    if (!hasSummary) indexOf(this.#store).note(summaryForIndex(stream, ledger.state));
    return visit(ledger, conversationName(stream));
  }
}
