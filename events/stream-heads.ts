import type { Head } from './chain.ts';
import type { Event } from './event.ts';
import { episodeStream, RUNS } from './streams.ts';

type HeadProblem = { stream: string; seq: number; message: string };

/** Compares where each stream of a recording ends with where an export's first line, or its run, says that it must. */
export class StreamHeads {
  readonly found = new Map<string, Head>();
  readonly expected = new Map<string, Head>();

  /** Takes note of a row, and of its event if that could be read. */
  see({ stream, seq, hash }: Head & { stream: string }, event?: Event): void {
    this.found.set(stream, { seq, hash });
    if (event?.type === 'run.scored')
      this.expected.set(episodeStream(stream.slice(RUNS.length), event.data.id), event.data.head);
    if (event?.type === 'export.made')
      for (const each of [...event.data.heads, { stream, seq, hash }]) this.expected.set(each.stream, each);
  }

  /** Takes over what was seen in a later part of the recording. */
  add({ found, expected }: Pick<StreamHeads, 'found' | 'expected'>): void {
    for (const [stream, head] of found) this.found.set(stream, head);
    for (const [stream, head] of expected) this.expected.set(stream, head);
  }

  *problems(): Generator<HeadProblem> {
    for (const [stream, expected] of this.expected) {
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
