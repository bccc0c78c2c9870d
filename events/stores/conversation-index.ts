import { memoOf } from '../memo.ts';
import { oneAtATime } from '../one-at-a-time.ts';
import { conversationStream } from '../streams.ts';
import type { ConversationIndex, Dated, Listed, Mention, Store, StoreReader, StreamInfo, Topic } from './store.ts';

const CONVERSATIONS = conversationStream('');

/** Summaries are saved together, this long after the first one, or as soon as there are this many. */
const SAVE_AFTER_MS = 25;
const MOST_UNSAVED = 500;
const ROWS_AT_ONCE = 1000;

/** A database keeps a conversation's topics as the sum of these. */
const BITS: Record<Topic, number> = { open: 1, gate: 2, rules: 4 };
const EVERY_SUM = [1, 2, 3, 4, 5, 6, 7];
const sumOf = (topics: readonly Topic[]) => topics.reduce((sum, topic) => sum | BITS[topic], 0);

export type StoredSummary = Dated & { topics: number };

/** A database's part of the index. The two lists are undefined while the database has no index. */
export type IndexTables = {
  /** Skips each summary whose conversation is at another version by now. */
  save(summaries: StoredSummary[]): Promise<void>;
  withTopics(sums: number[]): Promise<Listed[] | undefined>;
  newest(limit: number): Promise<Dated[] | undefined>;
  mentions(text: string): Promise<Mention[]>;
};

/** Without `tables`, each answer is found by going through every conversation. Call `save` before the store closes. */
export function conversationIndex(store: StoreReader, tables?: IndexTables) {
  const unsaved = new Map<string, StoredSummary>();
  const inTurn = oneAtATime();
  const ends = new Map<string, Dated>();
  let timer: NodeJS.Timeout | undefined;

  /** Never throws. A conversation whose summary is lost is only opened once more. */
  function save(): Promise<void> {
    const summaries = [...unsaved.values()];
    unsaved.clear();
    clearTimeout(timer);
    timer = undefined;
    return inTurn(async () => (summaries.length > 0 ? tables?.save(summaries) : undefined)).catch(() => {});
  }

  async function dated({ stream, version }: StreamInfo): Promise<Dated> {
    const known = ends.get(stream);
    if (known?.version === version) return known;
    const end = { stream, version, at: (await store.read(stream, version - 1, 1))[0]?.at ?? 0 };
    ends.set(stream, end);
    return end;
  }

  async function newestOfAll(limit: number): Promise<Dated[]> {
    const all: Dated[] = [];
    for (const info of (await store.streams(CONVERSATIONS)).reverse()) all.push(await dated(info));
    return all.sort((one, other) => other.at - one.at).slice(0, limit);
  }

  const index: ConversationIndex = {
    note({ topics, ...end }) {
      if (!tables || !end.stream.startsWith(CONVERSATIONS)) return;
      unsaved.set(end.stream, { ...end, topics: sumOf(topics) });
      if (unsaved.size >= MOST_UNSAVED) void save();
      else timer ??= setTimeout(save, SAVE_AFTER_MS);
    },
    async withTopics(topics) {
      await save();
      const listed = await tables?.withTopics(EVERY_SUM.filter((sum) => sum & sumOf(topics)));
      return listed ?? store.streams(CONVERSATIONS);
    },
    newest: async (limit) => (await tables?.newest(limit)) ?? newestOfAll(limit),
    mentions: (text) => (tables ? tables.mentions(text) : mentionsInAll(store, text)),
  };
  return { index, save };
}

export const indexOf = memoOf((store: Store): ConversationIndex => store.index ?? conversationIndex(store).index);

async function mentionsInAll(store: StoreReader, text: string): Promise<Mention[]> {
  const found: Mention[] = [];
  for (const { stream, version } of await store.streams(CONVERSATIONS)) {
    for (let after = 0; after < version; after += ROWS_AT_ONCE) {
      const row = (await store.read(stream, after, ROWS_AT_ONCE)).find(({ json }) => json.includes(text));
      if (!row) continue;
      found.push({ stream, version, seq: row.seq });
      break;
    }
  }
  return found;
}
