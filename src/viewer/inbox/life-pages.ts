import { findStream } from '../../../events/list-runs.ts';
import { oneAtATime } from '../../../events/one-at-a-time.ts';
import { indexOf } from '../../../events/stores/conversation-index.ts';
import type { Store } from '../../../events/stores/store.ts';
import { conversationName, conversationStream } from '../../../events/streams.ts';
import type { Life } from '../../../snapshots/life.ts';
import { History } from './history.ts';
import { namesOfLife, SoughtCalls } from './sought-calls.ts';

// A life belongs to the page of its conversation on which it began. The first page is number 1.

export const LIFE_PAGE_EVENTS = 1000;
/** So many events are also read on each side of a page, so that a refusal or a retry at its edge joins its life. */
const MARGIN_EVENTS = 100;

export const lifePageHolding = (seq: number): number => Math.ceil(seq / LIFE_PAGE_EVENTS);

/** The lives of one page, oldest first, as they stood shortly after its end. */
export async function readLifePage(store: Store, conversation: string, page: number) {
  const history = new History(store, conversation);
  const [start, end] = [(page - 1) * LIFE_PAGE_EVENTS, page * LIFE_PAGE_EVENTS];
  await history.skipTo(start - MARGIN_EVENTS);
  await history.readTo(start);
  const before = history.lives.all.length;
  await history.readTo(end);
  const lives = history.lives.all.slice(before).filter(({ beganEarlier }) => !beganEarlier);
  await history.readTo(end + MARGIN_EVENTS);
  return { history, lives, mayGrow: history.seq < end + MARGIN_EVENTS };
}

type Found = { life: Life; history: History; calls: SoughtCalls };

/** Finds a life that is too old for the inbox to hold. It remembers the last one, which a page asks for again and again. */
export class OldLives {
  readonly #store: Store;
  readonly #inTurn = oneAtATime();
  #last?: { id: string; found?: Found };

  constructor(store: Store) {
    this.#store = store;
  }

  find(id: string): Promise<Life | undefined> {
    return this.#inTurn(async () => {
      if (this.#last?.id !== id) this.#last = { id, found: await this.#search(id) };
      const { found } = this.#last;
      await found?.history.readAbout(found.calls, Number.POSITIVE_INFINITY);
      return found?.life;
    });
  }

  async #search(id: string): Promise<Found | undefined> {
    for (const { stream, seq } of await this.#placesOf(id)) {
      const { history } = await readLifePage(this.#store, conversationName(stream), lifePageHolding(seq));
      const life = history.lives.find(id);
      if (life) return { life, history, calls: new SoughtCalls([namesOfLife(life)]) };
    }
    return undefined;
  }

  /** The id of a read or a refusal names its place. Any other id is in its events. */
  async #placesOf(id: string): Promise<{ stream: string; seq: number }[]> {
    const [, conversation, seq] = /^([^\0]+):(\d{1,9})$/.exec(id) ?? [];
    if (conversation === undefined) return indexOf(this.#store).mentions(JSON.stringify(id));
    const found = await findStream(this.#store, conversationStream(conversation));
    return found && Number(seq) <= found.version ? [{ stream: found.stream, seq: Number(seq) }] : [];
  }
}
