import { isDeepStrictEqual } from 'node:util';
import type { Finding } from '../../events/episode-events.ts';
import { LogError } from '../../events/errors.ts';
import type { Event, Fact } from '../../events/event.ts';
import { isObject } from '../../events/json.ts';
import type { CheckedRow } from '../../events/reader.ts';

type TimedFact = Fact & { at: number };

/** The first event of a stream that differs. A side that has no event there is null. */
export type Divergence = {
  stream: string;
  seq: number;
  recorded: TimedFact | null;
  recomputed: TimedFact | null;
  message: string;
};

/** Decides a stream again, from its second event on. */
export type Recomputer = {
  /** What today's rules put in the place of the next recorded event. */
  next(recorded: Event): Promise<TimedFact | undefined> | TimedFact | undefined;
  /** The first event that today's rules would add after the last recorded one. */
  extra?(): Promise<TimedFact | undefined>;
};

/** Compares one stream with what today's rules make of it, up to the first difference. */
export class StreamReplay {
  readonly stream: string;
  readonly #recomputerFor: (first: Event) => Recomputer | undefined;
  #recomputer?: Recomputer;
  #seq = 0;
  #difference?: Divergence;
  #damage?: Divergence;

  constructor(stream: string, recomputerFor: (first: Event) => Recomputer | undefined) {
    this.stream = stream;
    this.#recomputerFor = recomputerFor;
  }

  async see({ row, event, problems }: CheckedRow): Promise<void> {
    if (this.#difference) return;
    const isFirst = this.#seq === 0;
    this.#seq = row.seq;
    for (const problem of problems) this.#noteDamage(problem, event);
    if (!event) return;
    try {
      if (isFirst) this.#recomputer = this.#recomputerFor(event);
      else if (this.#recomputer) this.#compare(row.seq, event, await this.#recomputer.next(event));
    } catch (error) {
      if (!(error instanceof LogError)) throw error;
      this.#noteDamage(error, event);
    }
  }

  /** A difference says more than damage, but an edit that changes no decision shows only as damage. */
  async end(): Promise<Divergence | undefined> {
    const extra = this.#difference ? undefined : await this.#recomputer?.extra?.();
    if (extra) this.#compare(this.#seq + 1, undefined, extra);
    return this.#difference ?? this.#damage;
  }

  #compare(seq: number, recorded?: TimedFact, recomputed?: TimedFact): void {
    if (recorded && sameFact(recorded, recomputed)) return;
    const message =
      recorded?.type === recomputed?.type
        ? `${recorded?.type} differs`
        : `recorded ${recorded?.type ?? 'nothing'}, recomputed ${recomputed?.type ?? 'nothing'}`;
    this.#difference = {
      stream: this.stream,
      seq,
      recorded: factOf(recorded),
      recomputed: factOf(recomputed),
      message,
    };
  }

  #noteDamage({ seq, problem }: LogError, event?: Event): void {
    this.#damage ??= { stream: this.stream, seq, recorded: factOf(event), recomputed: null, message: problem };
  }
}

// `type` and `data` come from one fact, so they fit each other.
const factOf = (event?: TimedFact) =>
  event ? ({ type: event.type, at: event.at, data: event.data } as TimedFact) : null;

/** The wording of our own messages may change from one release to the next. Codes, values and order may not. */
export function sameFact(a: TimedFact, b?: TimedFact): boolean {
  if (a.type !== b?.type || a.at !== b.at) return false;
  if (a.data === b.data || JSON.stringify(a.data) === JSON.stringify(b.data)) return true;
  return isDeepStrictEqual(withoutMessages(a.data), withoutMessages(b.data));
}

function withoutMessages(data: unknown): unknown {
  const copy = JSON.parse(JSON.stringify(data));
  const causes = Array.isArray(copy.findings) ? copy.findings.map(({ cause }: Finding) => cause) : [];
  for (const part of [copy, copy.result, copy.cause, copy.claim, ...causes]) if (isObject(part)) part.message = '';
  return copy;
}
