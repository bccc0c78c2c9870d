import { indexOf } from '../../../events/stores/conversation-index.ts';
import type { Store } from '../../../events/stores/store.ts';
import { conversationName } from '../../../events/streams.ts';
import type { Life } from '../../../snapshots/life.ts';
import type { Follower } from './follower.ts';
import { LifeSearch } from './life-search.ts';
import type { Lists } from './lists.ts';
import { rowOf } from './row.ts';
import { labelOf, type Stage, stageOf } from './status.ts';
import { stepText } from './step-text.ts';

/** What Activity can be narrowed to. Each stage is in one group. */
const GROUPS = {
  written: ['written'],
  open: ['pending', 'amended', 'granted', 'blocked', 'running', 'checking', 'question'],
  trouble: ['failed', 'unknown', 'notApplied', 'continued'],
  stopped: ['rejected', 'revoked', 'expired', 'restored', 'outdated', 'refused'],
  rehearsed: ['rehearsed'],
  reads: ['read', 'readFailed'],
} satisfies Record<string, Stage[]>;

export type Shown = keyof typeof GROUPS | 'writes';
type ActivityQuery = Partial<Record<'search' | 'conversation' | 'shown' | 'limit', string>>;

const USUAL_LIMIT = 100;
/** Each page that is open has a search of its own. */
const MOST_SEARCHES = 4;
/** The filter offers the connectors, and this many of the conversations that changed last. A search finds any other. */
const CONVERSATIONS_OFFERED = 100;

/** What the assistant did, newest first. */
export class Activity {
  readonly #store: Store;
  readonly #follower: Follower;
  readonly #searches = new Map<string, LifeSearch>();

  constructor(store: Store, follower: Follower) {
    this.#store = store;
    this.#follower = follower;
  }

  /** While `isPartial`, older events are still to be read, and asking again reads on. */
  async view(lists: Lists, { search = '', conversation, shown, limit: given }: ActivityQuery) {
    const limit = Number.isSafeInteger(Number(given)) && Number(given) > 0 ? Number(given) : USUAL_LIMIT;
    const words = search.toLowerCase().split(/\s+/).filter(Boolean);
    const fits = (life: Life) => {
      const stage = stageOf(life, lists);
      return isShown(stage, shown) && hasWords(life, stage, words);
    };
    const lifeSearch = this.#searchFor(JSON.stringify([words, shown]));
    const { lives, isPartial } = await lifeSearch.newest({ conversation, count: limit + 1, fits });
    return {
      rows: lives.slice(0, limit).map((life) => rowOf(life, lists)),
      hasMore: lives.length > limit,
      isPartial,
      conversations: await this.#offered(lists, conversation),
      damage: [...lifeSearch.damage],
    };
  }

  #searchFor(key: string): LifeSearch {
    const search = this.#searches.get(key) ?? new LifeSearch(this.#store, this.#follower);
    this.#searches.delete(key);
    this.#searches.set(key, search);
    for (const old of [...this.#searches.keys()].slice(0, -MOST_SEARCHES)) this.#searches.delete(old);
    return search;
  }

  async #offered({ connectors }: Lists, chosen?: string): Promise<string[]> {
    const newest = await indexOf(this.#store).newest(CONVERSATIONS_OFFERED);
    const names = [
      // A conversation's first event only opens it.
      ...newest.flatMap(({ stream, version }) => (version > 1 ? conversationName(stream) : [])),
      ...connectors.map(({ conversation }) => conversation),
      ...(chosen ? [chosen] : []),
    ];
    return [...new Set(names)].sort();
  }
}

function isShown(stage: Stage, shown = ''): boolean {
  if (shown === 'writes') return !isShown(stage, 'reads');
  const group: Stage[] | undefined = Object.entries(GROUPS).find(([name]) => name === shown)?.[1];
  return group?.includes(stage) ?? true;
}

function hasWords({ id, conversation, subject, preview, steps }: Life, stage: Stage, words: string[]): boolean {
  if (words.length === 0) return true;
  const text = [id, conversation, subject, preview?.title, labelOf(stage), ...steps.map(stepText)]
    .join('\n')
    .toLowerCase();
  // The subject holds the arguments as JSON.
  return words.every((word) => text.includes(word) || text.includes(JSON.stringify(word).slice(1, -1)));
}
