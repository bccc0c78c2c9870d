import { and, assign, type SnapshotFrom, setup } from 'xstate';
import type { Event } from '../../events/event.ts';
import type { Call, CheckedRead, Finding, ReadPart } from '../../events/guard-events.ts';
import { scopeText } from '../../events/json.ts';
import { clip } from '../../events/text.ts';
import { readKey } from './binding.ts';
import { instanceOf, type Known } from './known.ts';
import type { Obstacle, RuleOf } from './rule.ts';
import { writeOf } from './write-rule.ts';

/** How many different reads, and how many finished writes, a conversation remembers. */
const MAX_READS = 500;
const MAX_WRITES = 50;
const MAX_LISTS = 20;

type Parts = Record<string, string>;
type Move = CheckedRead & { from: string };

/** What a read last showed the agent. `changedAt` is the position at which it last showed something new. */
type Baseline = { key: string; call: Call; digest: string; parts?: Parts; at: number; changedAt: number };

/** A write that was inspected. `endedAt` is the position of its outcome, and is missing while it runs. */
type RecentWrite = { id: string; thing: string; endedAt?: number };

/** Both lists have the newest last. */
export type Baselines = { reads: Baseline[]; writes: RecentWrite[] };

/** `seen` is the position in the log up to which the agent had seen results. */
type Question = { type: 'ASK' | 'WRITE'; id: string; found: Finding; seen: number; approved?: boolean };

type BaselineEvent =
  | Question
  | { type: 'READ'; call: Call; digest: string; parts?: Parts; at: number; seq: number }
  | { type: 'END_WRITE'; id: string; seq: number }
  | { type: 'MOVE'; reads: Move[] };

function find({ reads }: Baselines, call: Call): Baseline | undefined {
  const key = readKey(call);
  return reads.findLast((read) => read.key === key);
}

/** What the agent last saw of a read, or of one part of its list. */
export function seenDigest(baselines: Baselines, { call, part }: ReadPart): string | undefined {
  const baseline = find(baselines, call);
  return part === undefined ? baseline?.digest : baseline?.parts?.[part];
}

/** The reads that now give something other than what the agent saw. */
const changedReads = (baselines: Baselines, { found, seen }: Pick<Question, 'found' | 'seen'>): CheckedRead[] =>
  found.reads.filter(
    (read) =>
      (seenDigest(baselines, read) ?? read.digest) !== read.digest ||
      (find(baselines, read.call)?.changedAt ?? 0) > seen,
  );

/** The parts of a list take room, so only the newest lists keep theirs. */
function withFewLists(reads: Baseline[]): Baseline[] {
  const dropped = reads.filter(({ parts }) => parts).slice(0, -MAX_LISTS);
  return dropped.length === 0
    ? reads
    : reads.map((read) => (dropped.includes(read) ? { ...read, parts: undefined } : read));
}

/** A baseline moves only if it still matched just before the write. */
function moved(read: Baseline, { call, part, from, digest }: Move): Baseline {
  if (read.key !== readKey(call)) return read;
  if (part === undefined) return read.digest === from ? { ...read, digest } : read;
  return read.parts?.[part] === from ? { ...read, parts: { ...read.parts, [part]: digest } } : read;
}

/** Whether another write to the same thing was running at any time since the inspection began. */
const raced = ({ writes }: Baselines, { thing, began }: Finding): boolean =>
  writes.some((write) => write.thing === thing && (write.endedAt ?? Infinity) > began);

const baselineMachine = setup({
  types: {} as { context: Baselines; events: BaselineEvent },
  guards: {
    // An approval has a baseline of its own, which is what its approver saw.
    readsUnchanged: ({ context, event }) =>
      'found' in event && (!!event.approved || changedReads(context, event).length === 0),
    noRivalWrite: ({ context, event }) => 'found' in event && !raced(context, event.found),
  },
  actions: {
    noteRead: assign(({ context, event }) => {
      if (event.type !== 'READ') return {};
      const { call, digest, parts, at, seq } = event;
      const earlier = find(context, call);
      const changedAt = earlier && earlier.digest !== digest ? seq : (earlier?.changedAt ?? 0);
      const others = context.reads.filter((read) => read !== earlier).slice(1 - MAX_READS);
      return { reads: withFewLists([...others, { key: readKey(call), call, digest, parts, at, changedAt }]) };
    }),
    noteWrite: assign(({ context: { writes }, event }) => {
      if (event.type !== 'WRITE' || event.found.thing === undefined) return {};
      const kept = writes.filter(({ endedAt }, index) => endedAt === undefined || index >= writes.length - MAX_WRITES);
      return { writes: [...kept, { id: event.id, thing: event.found.thing }] };
    }),
    noteEnd: assign(({ context: { writes }, event }) =>
      event.type === 'END_WRITE'
        ? { writes: writes.map((write) => (write.id === event.id ? { ...write, endedAt: event.seq } : write)) }
        : {},
    ),
    moveBaselines: assign(({ context: { reads }, event }) =>
      event.type === 'MOVE' ? { reads: reads.map((read) => event.reads.reduce(moved, read)) } : {},
    ),
  },
}).createMachine({
  id: 'baseline',
  description: "What the agent's recent reads showed it.",
  context: { reads: [], writes: [] },
  initial: 'watching',
  states: {
    watching: {
      description: 'Nothing is asked for or written unless its reads still give the same result.',
      on: {
        READ: { actions: 'noteRead' },
        ASK: { guard: 'readsUnchanged', target: 'watching' },
        WRITE: { guard: and(['noRivalWrite', 'readsUnchanged']), actions: 'noteWrite' },
        END_WRITE: { actions: 'noteEnd' },
        MOVE: { actions: 'moveBaselines', description: "The agent's own write moves a baseline that still matched." },
      },
    },
  },
});

/** A conversation has one instance, so its key is always the same. */
const THE_BASELINE = '';
const NOTHING_FOUND: Finding = { began: 0, reads: [] };

export const baselineOf = (known: Known): Baselines => instanceOf(known, baselineMachine, THE_BASELINE).context;

/** Nothing that changed after the agent read it is written, or put before a person. */
export const baselineRule: RuleOf<typeof baselineMachine, 'stale_read' | 'in_progress'> = {
  machine: baselineMachine,
  beforeRequest: {
    instance: ({ request }) => request.found && THE_BASELINE,
    event: ({ id, request: { found = NOTHING_FOUND, seen = 0 } }) => ({ type: 'ASK', id, found, seen }),
    refusal: (baseline, { request: { found = NOTHING_FOUND, seen = 0 } }) => staleObstacle(baseline, found, seen),
  },
  beforeWrite: {
    instance: ({ call }) => call.found && THE_BASELINE,
    event: ({ id, call: { found = NOTHING_FOUND, seen, needsApproval } }) => ({
      type: 'WRITE',
      id,
      found,
      seen,
      approved: needsApproval,
    }),
    refusal(baseline, { call: { found = NOTHING_FOUND, seen } }) {
      if (!raced(baseline.context, found)) return staleObstacle(baseline, found, seen);
      const message =
        'Another write to the same thing was under way, so this one was not made. Make the same call again.';
      return { code: 'in_progress', message };
    },
  },
  notices: (event, known) => baselineEventsOf(event, known).map((sent) => ({ instance: THE_BASELINE, event: sent })),
};

function staleObstacle(
  { context }: SnapshotFrom<typeof baselineMachine>,
  found: Finding,
  seen: number,
): Obstacle<'stale_read'> {
  const calls = changedReads(context, { found, seen }).map(
    ({ call }) => `${call.tool} ${clip(scopeText(call.args), 200)}`,
  );
  return {
    code: 'stale_read',
    message: `What you read has changed since, so nothing was written or asked for. Call ${[...new Set(calls)].join(', and ')} again, and look at the result before you write.`,
  };
}

function baselineEventsOf({ type, data, at, seq }: Event, known: Known): BaselineEvent[] {
  switch (type) {
    case 'read.succeeded':
    case 'read.failed': {
      if (!data.baseline || data.digest === undefined) return [];
      const parts = 'parts' in data ? data.parts : undefined;
      return [{ type: 'READ', call: data.call, digest: data.digest, parts, at, seq }];
    }
    case 'write.observed':
      return data.reads.length > 0 ? [{ type: 'MOVE', reads: data.reads }] : [];
    case 'write.succeeded':
      // A late success also settles a newer write under the same key, which then records no outcome of its own.
      return endsOf([data.id, writeOf(known, known.subjects.get(data.id) ?? '').context.id], seq, known);
    case 'write.failed':
    case 'write.lost':
    case 'write.lapsed':
      return endsOf([data.id], seq, known);
    default:
      return [];
  }
}

/** Most writes are not inspected, and so need no step here. */
const endsOf = (ids: string[], seq: number, known: Known): BaselineEvent[] =>
  [...new Set(ids)]
    .filter((id) => baselineOf(known).writes.some((write) => write.id === id))
    .map((id) => ({ type: 'END_WRITE', id, seq }));
