import { isDeepStrictEqual } from 'node:util';
import { LogError } from '../../events/errors.ts';
import type { Event, Fact } from '../../events/event.ts';
import { isObject } from '../../events/json.ts';
import { checkLink, EMPTY, openRow } from '../../events/log.ts';
import type { Recording } from '../../events/recording.ts';
import { StreamHeads } from '../../events/stream-heads.ts';
import { applyToConversation, emptyConversation, type Machines } from '../../snapshots/conversation.ts';
import { decideAgain } from '../guard/decide-again.ts';

type Shown = Fact & { at: number };

/** The first event of a stream that differs. A side that has no event there is null. */
export type Divergence = {
  stream: string;
  seq: number;
  recorded: Shown | null;
  recomputed: Shown | null;
  message: string;
};
export type Replayed = { episodes: number; conversations: number; events: number; divergences: Divergence[] };

/** Given each recorded event in turn, answers what today's rules put in its place. `rest` is what they would add at the end. */
export type Recomputer = {
  next(recorded: Event): Promise<Shown | undefined> | Shown | undefined;
  rest?(): Shown | undefined;
};

/** Feeds a recording's inputs through today's rules, with no model and no effects, and compares the events. */
export async function findDivergences(
  recording: Recording,
  episodeRecomputer: (started: Event<'episode.started'>) => Recomputer,
  machines?: Machines,
): Promise<Replayed> {
  const result: Replayed = { episodes: 0, conversations: 0, events: 0, divergences: [] };
  let stream: string | undefined;
  const ends = new StreamHeads();
  let head = EMPTY;
  let recomputer: Recomputer | undefined;
  let diverged = false;
  let damage: Divergence | undefined;

  function diverge(seq: number, recorded?: Shown, recomputed?: Shown): void {
    const message =
      recorded?.type === recomputed?.type
        ? `${recorded?.type} differs`
        : `recorded ${recorded?.type ?? 'nothing'}, recomputed ${recomputed?.type ?? 'nothing'}`;
    result.divergences.push({
      stream: stream ?? '',
      seq,
      recorded: shown(recorded),
      recomputed: shown(recomputed),
      message,
    });
    diverged = true;
  }

  function endStream(): void {
    const extra = diverged ? undefined : recomputer?.rest?.();
    if (extra) diverge(head.seq + 1, undefined, extra);
    // An edit that changes no decision shows only in the chain.
    if (damage && !diverged) result.divergences.push(damage);
  }

  for await (const rows of recording) {
    for (const row of rows) {
      if (row.stream !== stream) {
        endStream();
        [stream, head, recomputer, diverged, damage] = [row.stream, EMPTY, undefined, false, undefined];
      }
      result.events++;
      ends.see(row);
      if (diverged) continue;
      let event: Event | undefined;
      try {
        event = openRow(row);
        ends.see(row, event);
        if (head === EMPTY && event.type === 'episode.started') {
          recomputer = episodeRecomputer(event);
          result.episodes++;
        } else if (head === EMPTY && event.type === 'conversation.opened') {
          recomputer = conversationRecomputer(machines);
          result.conversations++;
        }
        const recomputed = recomputer ? await recomputer.next(event) : event;
        if (!same(event, recomputed)) diverge(row.seq, event, recomputed);
        checkLink(head, row);
      } catch (error) {
        if (!(error instanceof LogError)) throw error;
        damage ??= { stream, seq: error.seq, recorded: shown(event), recomputed: null, message: error.problem };
      }
      head = { seq: row.seq, hash: row.hash };
    }
  }
  endStream();
  const known = new Set(result.divergences.map((each) => each.stream));
  for (const problem of ends.problems()) {
    if (!known.has(problem.stream)) result.divergences.push({ ...problem, recorded: null, recomputed: null });
  }
  return result;
}

function conversationRecomputer(machines?: Machines): Recomputer {
  const state = emptyConversation(machines);
  let expected: Fact[] = [];
  return {
    next(recorded) {
      if (expected.length === 0) expected = decideAgain(state, recorded).reverse();
      const fact = expected.pop();
      const recomputed = fact && { ...fact, at: recorded.at };
      if (same(recorded, recomputed)) applyToConversation(state, recorded);
      return recomputed;
    },
  };
}

const shown = (event?: Shown) => (event ? ({ type: event.type, at: event.at, data: event.data } as Shown) : null);

/** The wording of our own messages may change from one release to the next. Codes, values and order may not. */
function same(a: Shown, b?: Shown): boolean {
  if (a.type !== b?.type || a.at !== b.at) return false;
  if (a.data === b.data || JSON.stringify(a.data) === JSON.stringify(b.data)) return true;
  return isDeepStrictEqual(unworded(a.data), unworded(b.data));
}

function unworded(data: unknown): unknown {
  const copy = JSON.parse(JSON.stringify(data));
  for (const part of [copy, copy.result, copy.cause]) if (isObject(part)) part.message = '';
  return copy;
}
