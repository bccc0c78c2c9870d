import { assign, not, type SnapshotFrom, setup } from 'xstate';
import type { Range, WriteCall } from '../../events/guard-events.ts';

import { instanceOf, type Known } from './known.ts';
import type { RuleOf } from './rule.ts';

/** A successful read: the range that it showed, and its position in the log. */
type Read = { range: Range; seq: number };

/**
 * `staleAt` is the position in the log at which the resource last went stale. `reads` are the reads that began after
 * that, sorted by the start of their ranges.
 */
type Context = { staleAt: number; reads: Read[] };

type FreshnessEvent =
  | { type: 'GO_STALE' | 'CLEAR'; seq: number }
  | { type: 'READ'; range?: Range; began: number; seq: number }
  | { type: 'WRITE'; range?: Range; seen: number };

const WHOLE: Range = [-Number.MAX_SAFE_INTEGER, Number.MAX_SAFE_INTEGER];

/** Whether the reads that had finished by position `seen` leave no gap in `range`. A write with no range needs just one read. */
function covers(reads: readonly Read[], range: Range | undefined, seen: number): boolean {
  if (!range) return reads.some((read) => read.seq <= seen);
  let reached = range[0];
  for (const { range: read, seq } of reads) {
    if (read[0] > reached) break;
    if (seq <= seen && read[1] > reached) reached = read[1];
  }
  return reached >= range[1];
}

const rangeOf = (event: FreshnessEvent): Range => ('range' in event && event.range) || WHOLE;

/** What one conversation knows of one resource. */
export const freshnessMachine = setup({
  types: {} as { context: Context; events: FreshnessEvent },
  guards: {
    beganEarlier: ({ context, event }) => event.type === 'READ' && event.began < context.staleAt,
    covered: ({ context, event }) => event.type === 'WRITE' && covers(context.reads, event.range, event.seen),
  },
  actions: {
    forgetReads: assign(({ event }) => ('seq' in event ? { staleAt: event.seq, reads: [] } : {})),
    noteRead: assign(({ context: { reads }, event }) => {
      const range = rangeOf(event);
      if (!('seq' in event) || covers(reads, range, event.seq)) return {};
      const place = reads.findLastIndex((read) => read.range[0] <= range[0]) + 1;
      return { reads: reads.toSpliced(place, 0, { range, seq: event.seq }) };
    }),
  },
}).createMachine({
  id: 'freshness',
  description: 'What one conversation knows of one resource.',
  context: { staleAt: 0, reads: [] },
  initial: 'fresh',
  states: {
    fresh: {
      description: 'No change has been heard of.',
      on: { WRITE: 'fresh', GO_STALE: { target: 'stale', actions: 'forgetReads' } },
    },
    stale: {
      description: 'It changed. No write starts.',
      on: {
        READ: { guard: not('beganEarlier'), target: 'reread', actions: 'noteRead' },
        CLEAR: { target: 'reread', actions: 'noteRead', description: 'A person vouches for all of it.' },
        GO_STALE: { actions: 'forgetReads' },
      },
    },
    reread: {
      description: 'A write starts where reads that its caller has seen cover it.',
      on: {
        WRITE: { guard: 'covered', target: 'reread' },
        READ: { guard: not('beganEarlier'), actions: 'noteRead' },
        CLEAR: { actions: 'noteRead' },
        GO_STALE: { target: 'stale', actions: 'forgetReads' },
      },
    },
  },
});

export const freshnessOf = (known: Known, resource: string): SnapshotFrom<typeof freshnessMachine> =>
  instanceOf(known, freshnessMachine, resource);

/** After a resource has changed, it must be read again before it is written. There is one instance for each resource. */
export const freshnessRule: RuleOf<typeof freshnessMachine, 'stale_read'> = {
  machine: freshnessMachine,
  beforeWrite: {
    instance: ({ call }) => call.resource,
    event: ({ call: { range, seen } }) => ({ type: 'WRITE', range, seen }),
    refusal: (_, { call }) => ({
      code: 'stale_read',
      message: `What you know of ${call.resource} is out of date. ${readAgainText(call)}`,
    }),
  },
  notices({ type, data, seq }) {
    if (type === 'resource.staled') return [{ instance: data.resource, event: { type: 'GO_STALE', seq } }];
    if (type === 'resource.cleared') return [{ instance: data.resource, event: { type: 'CLEAR', seq } }];
    if (type !== 'read.succeeded') return [];
    return [{ instance: data.call.resource, event: { type: 'READ', range: data.call.range, began: data.began, seq } }];
  },
};

export function readAgainText({ resource, range }: Pick<WriteCall, 'resource' | 'range'>): string {
  // The message names no times, because a model would copy the UTC hours and add its own offset.
  const span = range ? ', covering all of the time that you want to write,' : '';
  return `Read ${resource} again${span} and look at the result before you write.`;
}
