import { and, assign, not, type SnapshotFrom, setup } from 'xstate';
import type { Binding } from './binding.ts';
import { isOver } from './deadline.ts';

type Context = Binding & {
  id: string;
  ttlMs: number;
  /** When the approval was requested or, once it is granted, when it was granted. */
  since: number;
  /** The id of the previous approval for the same tool and scope. */
  previous?: string;
  by?: string;
  reason?: string;
};

type ApprovalEvent =
  | { type: 'GRANT' | 'REJECT' | 'REVOKE'; at: number; by: string; reason?: string }
  | ({ type: 'AUTHORISE'; at: number } & Binding)
  | { type: 'EXPIRE' | 'SPEND'; at: number };

/** One request for consent to one exact write. */
export const approvalMachine = setup({
  types: {} as { context: Context; input: Context; events: ApprovalEvent },
  guards: {
    lapsed: ({ context, event }) => isOver(context.since, context.ttlMs, event.at),
    sameScope: ({ context, event }) =>
      event.type === 'AUTHORISE' &&
      event.tool === context.tool &&
      event.schema === context.schema &&
      event.scope === context.scope &&
      event.dryRun === context.dryRun,
  },
  actions: {
    noteDecision: assign(({ event }) => ('by' in event ? { by: event.by, reason: event.reason } : {})),
    restartClock: assign(({ event }) => ({ since: event.at })),
  },
}).createMachine({
  id: 'approval',
  description: 'One request for consent to one exact write.',
  context: ({ input }) => input,
  initial: 'pending',
  states: {
    pending: {
      description: 'Waits for a person. Silence is never consent.',
      on: {
        GRANT: { guard: not('lapsed'), target: 'granted', actions: ['noteDecision', 'restartClock'] },
        REJECT: { guard: not('lapsed'), target: 'rejected', actions: 'noteDecision' },
        EXPIRE: { guard: 'lapsed', target: 'expired' },
        SPEND: { target: 'used', description: 'Its write, begun under an earlier approval, succeeded.' },
      },
    },
    granted: {
      description: 'Lets its own write start, and be retried, until that succeeds.',
      on: {
        AUTHORISE: { guard: and(['sameScope', not('lapsed')]), target: 'granted' },
        SPEND: 'used',
        REVOKE: { target: 'revoked', actions: 'noteDecision' },
        EXPIRE: { guard: 'lapsed', target: 'expired' },
      },
    },
    used: { type: 'final', description: 'Its one write is done.' },
    rejected: { type: 'final', description: 'A person said no.' },
    revoked: { type: 'final', description: 'A person took the grant back.' },
    expired: { type: 'final', description: 'Its time to live ran out.' },
  },
});

export type Approval = SnapshotFrom<typeof approvalMachine>;
export type ApprovalState = Approval['value'];
