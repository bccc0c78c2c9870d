import type { Event, Fact } from '../../events/event.ts';
import { checkRows } from '../../events/reader.ts';
import type { Recording } from '../../events/recording.ts';
import { StreamHeads } from '../../events/stream-heads.ts';
import type { Machines } from '../../machines/guard/rules.ts';
import { startGuardedFold } from '../../snapshots/fold.ts';
import { decideAgain } from '../guard/decide-again.ts';
import type { Threads } from '../threads/threads.ts';
import { checkInParts, type Part, recordingOfPart } from './parts.ts';
import { type Divergence, type Recomputer, StreamReplay, sameFact } from './stream-replay.ts';

/** `erased` counts the episodes and conversations that lost content. What it decided cannot be decided again. */
export type Replayed = {
  episodes: number;
  conversations: number;
  events: number;
  divergences: Divergence[];
  erased?: number;
};

type EpisodeRecomputer = (started: Event<'episode.started'>) => Recomputer;

/** Feeds a recording's inputs through today's rules, with no model and no effects, and compares the events. */
export async function findDivergences(
  recording: Recording,
  episodeRecomputer: EpisodeRecomputer,
  machines?: Machines,
  threads?: Threads,
): Promise<Replayed> {
  const result: Replayed = { episodes: 0, conversations: 0, events: 0, divergences: [] };
  const heads = new StreamHeads();
  for await (const part of checkInParts(recording, (each) => replayPart(each, episodeRecomputer, machines), threads)) {
    result.episodes += part.episodes;
    result.conversations += part.conversations;
    result.events += part.events;
    result.divergences.push(...part.divergences);
    if (part.erased) result.erased = (result.erased ?? 0) + part.erased;
    heads.add(part.heads);
  }

  const reported = new Set(result.divergences.map(({ stream }) => stream));
  for (const problem of heads.problems()) {
    if (!reported.has(problem.stream)) result.divergences.push({ ...problem, recorded: null, recomputed: null });
  }
  return result;
}

export async function replayPart(
  part: Part,
  episodeRecomputer: EpisodeRecomputer,
  machines?: Machines,
): Promise<Replayed & { heads: Pick<StreamHeads, 'found' | 'expected'> }> {
  const result: Replayed = { episodes: 0, conversations: 0, events: 0, divergences: [] };
  const heads = new StreamHeads();
  let current: StreamReplay | undefined;

  /** A run's own stream holds no decisions, so it has none. */
  function recomputerFor(first: Event): Recomputer | undefined {
    if (first.erased && (first.type === 'episode.started' || first.type === 'conversation.opened'))
      result.erased = (result.erased ?? 0) + 1;
    if (first.type === 'episode.started') {
      if (first.erased) return undefined;
      result.episodes++;
      return episodeRecomputer(first);
    }
    if (first.type === 'conversation.opened') {
      result.conversations++;
      return conversationRecomputer(first, machines);
    }
  }

  async function endStream(): Promise<void> {
    const divergence = await current?.end();
    if (divergence) result.divergences.push(divergence);
  }

  await checkRows(recordingOfPart(part), async (checked) => {
    const { row, event } = checked;
    if (row.stream !== current?.stream) {
      await endStream();
      current = new StreamReplay(row.stream, recomputerFor);
    }
    result.events++;
    heads.see(row, event);
    return current.see(checked);
  });
  await endStream();
  return { ...result, heads };
}

function conversationRecomputer(opened: Event, machines?: Machines): Recomputer {
  const { conversation, apply } = startGuardedFold(opened, { machines });
  let expected: Fact[] = [];
  let erasedAt: number | undefined;
  return {
    next(recorded) {
      // The events of one decision share their time, so those that follow an erased one may come from its input.
      if (recorded.erased || recorded.at !== erasedAt) erasedAt = recorded.erased && recorded.at;
      if (erasedAt !== undefined) expected = [recorded];
      else if (expected.length === 0) expected = decideAgain(conversation, recorded).reverse();
      const fact = expected.pop();
      const recomputed = fact && { ...fact, at: recorded.at };
      if (sameFact(recorded, recomputed)) apply(recorded);
      return recomputed;
    },
  };
}
