import { digest } from '../../events/chain.ts';
import type { Event } from '../../events/event.ts';
import { canonical } from '../../events/json.ts';
import { ACTIVITY_STREAM, STORE_RULES_STREAM } from '../../events/streams.ts';

/** The event at `seq` of `stream` says that it is a copy of `original`, in the store that has this id. */
type Copy = { stream: string; seq: number; storeId?: string; original: string; digest: string };

const placeText = (stream: string, seq: number) => `event ${seq} of ${stream}`;
/** An erased call has the answers that the rules of its own stream need, so those may differ from copy to copy. */
const digestOf = (data: object) => digest(canonical({ ...data, answers: undefined }));

/**
 * Conversations copy the store's commands on rules, and the calls of other connectors. This compares the copies with
 * their originals. Those of another store, as in a conversation that was imported or exported alone, have none here.
 */
export class RuleCopies {
  #storeId?: string;
  readonly #originals = new Map<string, string>();
  readonly #copies: Copy[] = [];
  /** By stream: the store whose commands it has copied last. */
  readonly #followed = new Map<string, string>();

  see({ type, data, stream, seq }: Event): void {
    if (type === 'rules.announced') this.#originals.set(placeText(stream, seq), digestOf(data));
    else if (type === 'rules.heard') this.#addCopy(stream, seq, placeText(ACTIVITY_STREAM, data.seq), data.activity);
    else if ((type === 'rules.set' || type === 'rules.reset' || type === 'rules.suspended') && data.store) {
      this.#followed.set(stream, data.store.id);
      if (stream !== STORE_RULES_STREAM)
        this.#addCopy(stream, seq, placeText(STORE_RULES_STREAM, data.store.seq), data);
      else {
        this.#storeId ??= data.store.id;
        this.#originals.set(placeText(stream, seq), digestOf(data));
      }
    }
  }

  *problems(): Generator<{ stream: string; seq: number; message: string }> {
    for (const { stream, seq, storeId, original, digest } of this.#copies) {
      const expected = this.#originals.get(original);
      if (this.#storeId === undefined || storeId !== this.#storeId || expected === digest) continue;
      yield {
        stream,
        seq,
        message: `it should be a copy of ${original}, which ${expected ? 'differs' : 'is missing'}`,
      };
    }
  }

  #addCopy(stream: string, seq: number, original: string, data: object): void {
    this.#copies.push({ stream, seq, storeId: this.#followed.get(stream), original, digest: digestOf(data) });
  }
}
