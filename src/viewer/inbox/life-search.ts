import { setImmediate as otherWork } from 'node:timers/promises';
import { findStream } from '../../../events/list-runs.ts';
import { indexOf } from '../../../events/stores/conversation-index.ts';
import type { Dated, Store } from '../../../events/stores/store.ts';
import { conversationName, conversationStream } from '../../../events/streams.ts';
import { isOpen, type Life } from '../../../snapshots/life.ts';
import type { Follower } from './follower.ts';
import { LIFE_PAGE_EVENTS, lifePageHolding, readLifePage } from './life-pages.ts';
import { namesOfLife, SoughtCalls } from './sought-calls.ts';

/** One answer reads about this many events that it has not seen before. Opening a page counts as some more. */
const EVENTS_PER_ANSWER = 10_000;
const EVENTS_PER_OPENING = 20;

/** What a search keeps of a page: the lives that fit or may yet. Without a `version`, later events change none of them. */
type Kept = { lives: Life[]; beganAt: number; version?: number };

type Wanted = { conversation?: string; count: number; fits(life: Life): boolean };

/** One search of Activity. It reads pages from the newest back, and only until it has found enough. */
export class LifeSearch {
  readonly damage = new Set<string>();
  readonly #store: Store;
  readonly #follower: Follower;
  readonly #pages = new Map<string, Kept>();

  constructor(store: Store, follower: Follower) {
    this.#store = store;
    this.#follower = follower;
  }

  /** The newest lives that fit. With `isPartial` it has stopped for now, and the next call goes on from there. */
  async newest({ conversation, count, fits }: Wanted): Promise<{ lives: Life[]; isPartial: boolean }> {
    let lives: Life[] = [];
    let budget = EVENTS_PER_ANSWER;
    const hasEnoughSince = (at: number) => (lives[count - 1]?.steps[0].at ?? Number.NEGATIVE_INFINITY) >= at;
    for await (const { stream, version, at } of this.#conversations(conversation, count)) {
      if (hasEnoughSince(at)) break;
      const name = conversationName(stream);
      for (let page = lifePageHolding(version); page > 0; page--) {
        const key = `${page} ${name}`;
        let kept = this.#pages.get(key);
        if (!kept && budget <= 0) return { lives, isPartial: true };
        if (!kept) budget -= Math.min(version, LIFE_PAGE_EVENTS) + EVENTS_PER_OPENING;
        if (!kept || (kept.version ?? version) !== version) kept = await this.#read(name, page, version, fits);
        this.#pages.set(key, kept);
        lives = merged(lives, kept.lives.map((life) => this.#followed(life) ?? life).filter(fits), count);
        if (hasEnoughSince(kept.beganAt)) break;
      }
    }
    return { lives, isPartial: false };
  }

  /** The one that is named, or else all of them, by their last events. More are listed only when they are needed. */
  async *#conversations(name: string | undefined, count: number): AsyncGenerator<Dated> {
    if (name) {
      const found = await findStream(this.#store, conversationStream(name));
      if (found) yield { ...found, at: Number.POSITIVE_INFINITY };
      return;
    }
    const seen = new Set<string>();
    for (let limit = count + 1; ; limit *= 8) {
      const newest = await indexOf(this.#store).newest(limit);
      yield* newest.filter(({ stream }) => !seen.has(stream));
      if (newest.length < limit) return;
      for (const { stream } of newest) seen.add(stream);
    }
  }

  /** The follower holds every life that is still open, however old, so the rest of the log need not be read for it. */
  #followed(life: Life): Life | undefined {
    const followed = this.#follower.find(life.id, life.conversation);
    return followed && (isOpen(life) || isOpen(followed)) ? followed : undefined;
  }

  async #read(name: string, page: number, version: number, fits: Wanted['fits']): Promise<Kept> {
    await otherWork();
    const { history, lives, mayGrow } = await readLifePage(this.#store, name, page);
    const unfinished = lives.filter((life) => isOpen(life) && !this.#followed(life));
    if (history.damage) this.damage.add(history.damage);
    await history.readAbout(new SoughtCalls(unfinished.map(namesOfLife)), version, () => !unfinished.some(isOpen));
    // A dry run has another stage for as long as its question is open.
    const mayFit = (life: Life) => isOpen(life) || this.#followed(life) || life.outcome === 'rehearsed' || fits(life);
    return {
      lives: lives.filter(mayFit).reverse(),
      beganAt: lives[0]?.steps[0].at ?? Number.POSITIVE_INFINITY,
      version: mayGrow || lives.some(isOpen) ? version : undefined,
    };
  }
}

/** The newest of both. A write that was retried much later is on two pages, and its older page has its whole life. */
function merged(newer: Life[], older: Life[], count: number): Life[] {
  if (older.length === 0) return newer;
  const byId = new Map([...newer, ...older].map((life) => [life.id, life]));
  return [...byId.values()].sort((one, other) => other.steps[0].at - one.steps[0].at).slice(0, count);
}
