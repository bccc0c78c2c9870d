import type { Event } from './event.ts';
import type { Head } from './log.ts';
import type { Row } from './stores/store.ts';
import { episodeStream, RUNS } from './streams.ts';

export type HeadProblem = { stream: string; seq: number; message: string };

/** Where each stream of a recording ends, beside where an export's first line or a run says that it must. */
export class StreamHeads {
  readonly found = new Map<string, Head>();
  readonly vouched = new Map<string, Head>();

  /** `event` is the row once opened, if it could be. */
  see({ stream, seq, hash }: Row, event?: Event): void {
    this.found.set(stream, { seq, hash });
    if (event?.type === 'run.scored')
      this.vouched.set(episodeStream(stream.slice(RUNS.length), event.data.id), event.data.head);
    if (event?.type === 'export.made')
      for (const each of [...event.data.heads, { stream, seq, hash }]) this.vouched.set(each.stream, each);
  }

  *problems(): Generator<HeadProblem> {
    for (const [stream, expected] of this.vouched) {
      const found = this.found.get(stream);
      if (!found) yield { stream, seq: 1, message: 'the whole stream is missing' };
      else if (found.seq < expected.seq)
        yield { stream, seq: found.seq + 1, message: `its end is cut off: it should go on to event ${expected.seq}` };
      else if (found.hash !== expected.hash)
        yield {
          stream,
          seq: found.seq,
          message: `it does not end as was recorded, at event ${expected.seq}, so it was rewritten`,
        };
    }
  }
}
