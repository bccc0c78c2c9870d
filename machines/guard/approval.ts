import { and, assign, not, type SnapshotFrom, setup } from 'xstate';
import type { Finding } from '../../events/guard-events.ts';
import type { StoredPreview } from '../../events/preview.ts';
import type { DecidingRule, Referral } from '../../events/rule-events.ts';
import { type Binding, partKey } from './binding.ts';
import { endAfterJump, isOver } from './deadline.ts';

export type ApprovalContext = Binding & {
  id: string;
  ttlMs: number;
  /** When the approval was requested or, once it is granted, when it was granted. */
  since: number;
  /** Set once the clock has gone back: the deadline, brought forward. */
  until?: number;
  /** The id of the previous approval for the same tool and scope. */
  previous?: string;
  by?: string;
  reason?: string;
  /** How things stood when it was requested, and what its approver is shown of that. */
  found?: Finding;
  preview?: StoredPreview;
  /** The user's rule that granted it or, if rules left it to a person, why they did. */
  rule?: DecidingRule;
  referral?: Referral;
  /** The scope that a person would grant in its place, at which position, and why that could not be used. */
  amendment?: Amendment & { problem?: string };
  /** That scope in its canonical form, once it has an approval of its own. */
  replacedBy?: string;
  /** The approval that this one replaces, and what its approver was shown. `isRepeat`: this write was made or tried. */
  amends?: { id: string; found?: Finding; isRepeat: boolean };
};

type Amendment = { by: string; reason?: string; scope: string; seq: number };

export const deadlineOf = ({ since, ttlMs, until }: ApprovalContext): number => until ?? since + ttlMs;

type ApprovalEvent =
  | {
      type: 'GRANT' | 'CARRY_GRANT' | 'REJECT' | 'REVOKE';
      at: number;
      by: string;
      reason?: string;
      rule?: DecidingRule;
    }
  | { type: 'AMEND'; at: number; amendment: Amendment }
  | { type: 'RETURN'; at: number; problem: string }
  | { type: 'REPLACE'; at: number; scope: string }
  | ({ type: 'AUTHORISE'; at: number; found?: Finding } & Binding)
  | { type: 'OUTDATE'; at: number; found: Finding }
  | { type: 'CLOCK_BACK'; at: number; backMs: number }
  | { type: 'EXPIRE'; at: number; withdrawn?: true; restored?: true }
  | { type: 'SPEND'; at: number };

/** Whether everything that was found for the request is found again now. */
function isSameState(then: Finding | undefined, now: Finding | undefined): boolean {
  if (!then) return true;
  if (then.before !== undefined && then.before !== now?.before) return false;
  const digests = new Map(now?.reads.map((read) => [partKey(read), read.digest]));
  return then.reads.every((read) => digests.get(partKey(read)) === read.digest);
}

/** Whether a changed scope replaces only what its approver was shown, as they were shown it, or replaces nothing. */
function replacesNothingUnseen({ amends, found, preview }: ApprovalContext): boolean {
  if (!amends || amends.isRepeat) return false;
  const shown = new Map(amends.found?.reads.map((read) => [partKey(read), read.digest]));
  if (found?.reads.some((read) => (shown.get(partKey(read)) ?? read.digest) !== read.digest)) return false;
  const isSameBefore = found?.before === amends.found?.before;
  if (found?.thing === amends.found?.thing) return isSameBefore;
  return preview ? preview.before === null : isSameBefore;
}

const outdate = { guard: 'changed', target: 'outdated' } as const;
const clockBack = { actions: 'shortenLife' } as const;

/** One request for consent to one exact write. */
export const approvalMachine = setup({
  types: {} as { context: ApprovalContext; input: ApprovalContext; events: ApprovalEvent },
  guards: {
    // A rule's grant also lapses when the rules stop allowing its write, and any approval when a backup is restored.
    lapsed: ({ context, event }) =>
      (event.type === 'EXPIRE' && (!!event.restored || (!!event.withdrawn && !!context.rule))) ||
      isOver(context.since, deadlineOf(context) - context.since, event.at),
    sameScope: ({ context, event }) =>
      event.type === 'AUTHORISE' &&
      event.tool === context.tool &&
      event.schema === context.schema &&
      event.scope === context.scope &&
      event.dryRun === context.dryRun,
    changed: ({ context, event }) => !isSameState(context.found, 'found' in event ? event.found : undefined),
    nothingUnseen: ({ context }) => replacesNothingUnseen(context),
  },
  actions: {
    noteAmendment: assign(({ event }) => (event.type === 'AMEND' ? { amendment: event.amendment } : {})),
    noteProblem: assign(({ context: { amendment }, event }) =>
      event.type === 'RETURN' && amendment ? { amendment: { ...amendment, problem: event.problem } } : {},
    ),
    noteReplacement: assign(({ event }) => (event.type === 'REPLACE' ? { replacedBy: event.scope } : {})),
    noteDecision: assign(({ event }) => ('by' in event ? { by: event.by, reason: event.reason } : {})),
    noteRule: assign(({ event }) => (event.type === 'GRANT' ? { rule: event.rule } : {})),
    restartClock: assign(({ event }) => ({ since: event.at, until: undefined })),
    shortenLife: assign(({ context, event }) =>
      event.type === 'CLOCK_BACK' ? { until: endAfterJump(context.since, deadlineOf(context), event) } : {},
    ),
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
        GRANT: { guard: not('lapsed'), target: 'granted', actions: ['noteDecision', 'noteRule', 'restartClock'] },
        CARRY_GRANT: {
          guard: and(['nothingUnseen', not('lapsed')]),
          target: 'granted',
          actions: ['noteDecision', 'restartClock'],
          description: 'The person who wrote this scope has granted it by that.',
        },
        AMEND: { guard: not('lapsed'), target: 'amended', actions: 'noteAmendment' },
        REJECT: { guard: not('lapsed'), target: 'rejected', actions: 'noteDecision' },
        EXPIRE: { guard: 'lapsed', target: 'expired' },
        OUTDATE: outdate,
        CLOCK_BACK: clockBack,
        SPEND: { target: 'used', description: 'Its write, begun under an earlier approval, succeeded.' },
      },
    },
    amended: {
      description: 'A person would grant another scope. The process that holds the tool has yet to check that.',
      on: {
        REPLACE: { target: 'replaced', actions: 'noteReplacement' },
        RETURN: { target: 'pending', actions: 'noteProblem', description: 'The changed scope cannot be used.' },
        REVOKE: { target: 'revoked', actions: 'noteDecision' },
        EXPIRE: { guard: 'lapsed', target: 'expired' },
        CLOCK_BACK: clockBack,
        SPEND: 'used',
      },
    },
    granted: {
      description: 'Lets its own write start, and be retried, until that succeeds.',
      on: {
        AUTHORISE: { guard: and(['sameScope', not('lapsed'), not('changed')]), target: 'granted' },
        SPEND: 'used',
        OUTDATE: outdate,
        CLOCK_BACK: clockBack,
        REVOKE: { target: 'revoked', actions: 'noteDecision' },
        EXPIRE: { guard: 'lapsed', target: 'expired' },
      },
    },
    used: { type: 'final', description: 'Its one write is done.' },
    replaced: { type: 'final', description: 'The changed scope has an approval of its own.' },
    rejected: { type: 'final', description: 'A person said no.' },
    revoked: { type: 'final', description: 'A person took the grant back.' },
    expired: { type: 'final', description: 'Its time to live ran out.' },
    outdated: { type: 'final', description: 'What its approver was shown has changed.' },
  },
});

export type Approval = SnapshotFrom<typeof approvalMachine>;
export type ApprovalState = Approval['value'];

export const isAmended = ({ value }: Approval): boolean => value === 'amended' || value === 'replaced';
