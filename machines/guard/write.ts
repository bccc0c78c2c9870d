import { and, assign, or, type SnapshotFrom, setup } from 'xstate';
import type { Finding } from '../../events/guard-events.ts';
import type { Json } from '../../events/json.ts';
import { isOver } from './deadline.ts';

/** An attempt is identified by the position of its `write.started` event in the log. */
type Context = {
  /** The idempotency key, and the first attempt that used it. A finished write has no key, so a repeat gets a new one. */
  key?: string;
  keyedSince: number;
  /**
   * The oldest attempt that may have landed. The next five fields describe that attempt. `keyed` says whether its tool
   * honoured idempotency keys.
   */
  first: number;
  id: string;
  startedAt: number;
  approval?: string;
  byRule?: true;
  keyed: boolean;
  /** The newest attempt. `since` is when it started. */
  latest: number;
  since: number;
  timeoutMs: number;
  value?: Json;
  /** When it succeeded. `left` is what its preview showed just after that, at which position in the log. */
  doneAt?: number;
  left?: { digest: string; seq: number };
};

export type StartEvent = {
  type: 'START';
  at: number;
  attempt: number;
  id: string;
  key: string;
  keyed: boolean;
  timeoutMs: number;
  needsApproval: boolean;
  overtaken?: boolean;
  doneForMs?: number;
  found?: Finding;
  /** The approval that authorises this attempt, if there is one, and whether a user's rule granted it. */
  approval?: string;
  byRule?: true;
};

type WriteEvent =
  | StartEvent
  | { type: 'SUCCEED'; attempt: number; at?: number; value?: Json }
  | { type: 'OBSERVE'; digest: string; seq: number }
  | { type: 'FAIL' | 'LOSE'; attempt: number }
  | { type: 'LAPSE'; at: number }
  | { type: 'RESOLVE_APPLIED' | 'RESOLVE_NOT_APPLIED'; id: string; at?: number }
  | { type: 'ASK_AGAIN' };

const NEVER_STARTED = {
  keyedSince: 0,
  first: 0,
  id: '',
  startedAt: 0,
  keyed: false,
  latest: 0,
  since: 0,
  timeoutMs: 0,
};

const latestOf = ({ attempt, at, timeoutMs }: StartEvent) => ({ latest: attempt, since: at, timeoutMs });

const start = { target: 'running', actions: 'noteFirst' } as const;
const succeed = { guard: 'sameKey', target: 'done', actions: 'finish' } as const;
const lose = { guard: 'latestAttempt', target: 'unknown' } as const;
const lapse = { guard: 'overdue', target: 'unknown' } as const;

/** Every attempt to write one scope with one tool. */
export const writeMachine = setup({
  types: {} as { context: Context; events: WriteEvent },
  guards: {
    approved: ({ event }) => event.type === 'START' && (!event.needsApproval || event.approval !== undefined),
    needsNoApproval: ({ event }) => event.type === 'START' && !event.needsApproval,
    // A retry that only checked an unknown outcome must not start a second write.
    meantAsRepeat: ({ event }) => event.type === 'START' && !event.overtaken,
    doneLongAgo: ({ context: { doneAt = Infinity }, event }) =>
      event.type === 'START' && event.at >= doneAt + (event.doneForMs ?? Infinity),
    // A preview that was begun before the write had been observed may show the old state.
    resultGone: ({ context: { left }, event }) => {
      const found = event.type === 'START' ? event.found : undefined;
      return !!left && found?.before !== undefined && found.began >= left.seq && found.before !== left.digest;
    },
    honoursKey: ({ context, event }) => event.type === 'START' && event.keyed && context.keyed,
    overdue: ({ context, event }) => event.type === 'LAPSE' && isOver(context.since, context.timeoutMs, event.at),
    sameKey: ({ context, event }) =>
      'attempt' in event && context.key !== undefined && event.attempt >= context.keyedSince,
    latestAttempt: ({ context, event }) => 'attempt' in event && event.attempt === context.latest,
    neverRetried: ({ context }) => context.first === context.latest,
    namesThisWrite: ({ context, event }) => 'id' in event && event.id === context.id,
  },
  actions: {
    noteFirst: assign(({ context, event }) => {
      if (event.type !== 'START') return {};
      const { attempt, id, key, at, approval, byRule, keyed } = event;
      const keyedSince = context.key === undefined ? attempt : context.keyedSince;
      return {
        key,
        keyedSince,
        first: attempt,
        id,
        startedAt: at,
        approval,
        byRule,
        keyed,
        value: undefined,
        ...latestOf(event),
      };
    }),
    noteLatest: assign(({ event }) => (event.type === 'START' ? latestOf(event) : {})),
    finish: assign(({ event }) => ({
      key: undefined,
      value: 'value' in event ? event.value : undefined,
      doneAt: 'at' in event ? event.at : undefined,
      left: undefined,
    })),
    noteResult: assign(({ event }) =>
      event.type === 'OBSERVE' ? { left: { digest: event.digest, seq: event.seq } } : {},
    ),
  },
}).createMachine({
  id: 'write',
  description: 'Every attempt to write one scope with one tool.',
  context: NEVER_STARTED,
  initial: 'ready',
  states: {
    ready: {
      description: 'Nothing has landed.',
      on: {
        START: { guard: 'approved', ...start },
        SUCCEED: { ...succeed, description: 'It landed after a person had ruled that it did not.' },
      },
    },
    running: {
      description: 'Its intent is on disk, and the tool is running.',
      on: { SUCCEED: succeed, FAIL: { guard: 'latestAttempt', target: 'ready' }, LOSE: lose, LAPSE: lapse },
    },
    unknown: {
      description: 'It may have landed.',
      on: {
        START: { guard: and(['approved', 'honoursKey']), target: 'retrying', actions: 'noteLatest' },
        SUCCEED: succeed,
        FAIL: { guard: and(['latestAttempt', 'neverRetried']), target: 'ready' },
        RESOLVE_APPLIED: { guard: 'namesThisWrite', target: 'done', actions: 'finish' },
        RESOLVE_NOT_APPLIED: { guard: 'namesThisWrite', target: 'ready' },
      },
    },
    retrying: {
      description: 'Running again under the same key. A clean failure proves nothing.',
      on: { SUCCEED: succeed, FAIL: lose, LOSE: lose, LAPSE: lapse },
    },
    done: {
      description: 'It landed once. A repeat is a new write, with a new key.',
      on: {
        ASK_AGAIN: 'ready',
        OBSERVE: { actions: 'noteResult' },
        START: {
          guard: and(['meantAsRepeat', or(['needsNoApproval', 'doneLongAgo', 'resultGone']), 'approved']),
          ...start,
        },
      },
    },
  },
});

export type Write = SnapshotFrom<typeof writeMachine>;
