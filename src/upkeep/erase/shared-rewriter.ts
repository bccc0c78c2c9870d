import type { Data, Event } from '../../../events/event.ts';
import { recordingOf } from '../../../events/recording.ts';
import type { StoreReader, StreamInfo } from '../../../events/stores/store.ts';
import { STORE_RULES_STREAM } from '../../../events/streams.ts';
import { countIn, eventOf, NewChain, type NewRows, type Rewriter, soundRows } from './rewriter.ts';
import { answersFor, erasedActivity, refuseRulesInForce, withoutConditions } from './rule-content.ts';
import type { Selection } from './selection.ts';

/** Every set of rules that was made for the whole store, oldest first. */
export async function storeRuleSets(store: StoreReader): Promise<Data<'rules.set'>[]> {
  const sets: Data<'rules.set'>[] = [];
  for await (const rows of recordingOf(store, await store.streams(STORE_RULES_STREAM)).rows)
    for (const event of rows.map(eventOf)) if (event.type === 'rules.set') sets.push(event.data);
  return sets;
}

/** Rewrites the store's commands on rules, or the calls that its connectors have announced. */
export class SharedRewriter implements Rewriter {
  readonly changed: Record<string, number> = {};
  readonly #store: StoreReader;
  readonly #stream: StreamInfo;
  readonly #selection: Selection;
  readonly #sets: readonly Data<'rules.set'>[];

  /** `sets` are from before the erasure. A connector that has yet to hear a call may judge it by any of them. */
  constructor(store: StoreReader, stream: StreamInfo, selection: Selection, sets: readonly Data<'rules.set'>[]) {
    this.#store = store;
    this.#stream = stream;
    this.#selection = selection;
    this.#sets = sets;
  }

  async *batches(): AsyncGenerator<NewRows> {
    const { stream } = this.#stream;
    const inForce = this.#sets.at(-1);
    if (stream === STORE_RULES_STREAM && inForce) refuseRulesInForce(inForce, this.#selection.text);
    const chain = new NewChain(stream);
    for await (const old of soundRows(this.#store, this.#stream)) {
      const rows = old.map((row) => {
        const event = eventOf(row);
        const data = this.#erased(event);
        if (JSON.stringify(data) === JSON.stringify(event.data)) return chain.add(row, row.json);
        countIn(this.changed, row.type);
        return chain.add(row, JSON.stringify({ ...data, erased: {} }));
      });
      yield { rows, replaces: stream };
    }
  }

  #erased({ type, data }: Event): Event['data'] {
    const { text } = this.#selection;
    if (type !== 'rules.announced')
      return text?.replacedIn(type === 'rules.set' ? withoutConditions(data, text) : data) ?? data;
    const activity = erasedActivity(data, this.#selection);
    if (activity === data && !data.answers) return data;
    const sets = this.#sets.map(({ rules }) => rules);
    return { ...activity, answers: answersFor(data, sets, text) };
  }
}
