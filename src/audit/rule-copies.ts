import { digest } from '../../events/chain.ts';
import type { Event } from '../../events/event.ts';
import { canonical } from '../../events/json.ts';
import { ACTIVITY_STREAM, STORE_RULES_STREAM } from '../../events/streams.ts';

/** The event at `seq` of `stream` says that it is a copy of `original`, in the store that has this id. */
type Copy = { stream: string; seq: number; storeId?: string; original: string; digest: string };

const placeText = (stream: string, seq: number) => `event ${seq} of ${stream}`;
/** An erased call has the answers that the rules of its own stream need, so those may differ from copy to copy. */
const digestOf = (data: object) => digest(canonical({ ...data, answers: undefined }));

/** What `RuleCopies` needs of an event. It is an original, unless it names the `original` that it copies. */
export type RuleEventNote = Omit<Copy, 'original'> & { original?: string };

export function ruleEventNoteOf({ type, data, stream, seq }: Event): RuleEventNote | undefined {
  if (type === 'rules.announced') return { stream, seq, digest: digestOf(data) };
  if (type === 'rules.heard')
    return { stream, seq, original: placeText(ACTIVITY_STREAM, data.seq), digest: digestOf(data.activity) };
  if ((type === 'rules.set' || type === 'rules.reset' || type === 'rules.suspended') && data.store) {
    const original = stream === STORE_RULES_STREAM ? undefined : placeText(STORE_RULES_STREAM, data.store.seq);
    return { stream, seq, storeId: data.store.id, original, digest: digestOf(data) };
  }
}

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

  add({ stream, seq, storeId, original, digest }: RuleEventNote): void {
    if (storeId !== undefined) this.#followed.set(stream, storeId);
    if (original !== undefined) {
      this.#copies.push({ stream, seq, storeId: this.#followed.get(stream), original, digest });
    } else {
      this.#storeId ??= storeId;
      this.#originals.set(placeText(stream, seq), digest);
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
}
