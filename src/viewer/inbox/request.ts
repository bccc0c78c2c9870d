import type { ApprovalState } from '../../../machines/guard/approval.ts';
import { hasOpenApproval, type Life, type LifeStep } from '../../../snapshots/life.ts';
import { type EndOf, earlierLines } from '../../reports/earlier.ts';
import type { Line } from '../../reports/lines.ts';
import { CUT, checkLines } from '../../reports/preview.ts';
import { referralLines } from '../../reports/referral.ts';
import type { Choice } from './decide.ts';
import type { Follower } from './follower.ts';
import type { Lists } from './lists.ts';
import { callOf, type Row, rowOf } from './row.ts';
import { stepText } from './step-text.ts';
import { type Field, type Thing, thingOf } from './thing.ts';

export type Verb = Exclude<Choice['verb'], 'disable' | 'reset' | 'enable'>;

/** All that the inbox shows of one life. */
export type RequestView = Row & {
  thing: Thing;
  /** The exact arguments, in the schema's order. */
  scope: Field[];
  steps: { seq: number; at: number; text: string }[];
  dryRun?: true;
  /** What to weigh before deciding, and what is checked before the write. */
  warnings: Line[];
  checks: Line[];
  /** What a person can do now, and the id of the approval or write that it is done to. */
  offers: Verb[];
  target: string;
  /** Going live also sends this call. */
  sendsOnGoingLive: boolean;
  /** The person's last edit, from which their next one starts. */
  edit?: Field[];
  next?: string;
};

/** `zone` is the reader's, for the times that stand within sentences. */
export function requestOf(life: Life, follower: Follower, lists: Lists, zone?: string): RequestView {
  const { approval, preview, write, next } = life;
  const row = rowOf(life, lists);
  const { stage } = row.status;
  const listed = hasOpenApproval(life) ? lists.approvals.get(approval?.id ?? '') : undefined;
  // Once the write has started, the warnings would be about the write itself.
  const ahead = life.outcome ? undefined : listed;
  const { fields: scope, edit, isUnchecked, preview: shownPreview } = callOf(life, lists);
  return {
    ...row,
    thing: thingOf(scope, shownPreview, zone),
    scope,
    steps: life.steps.map((step) => ({ seq: step.seq, at: step.at, text: stepText(step) })),
    dryRun: approval?.dryRun,
    warnings: [
      ...(preview?.shortened?.cut ? [CUT] : []),
      ...(ahead ? earlierLines({ ...ahead, amendment: undefined, amends: undefined }, zone, endsIn(follower)) : []),
      ...(ahead?.state === 'pending' ? referralLines(ahead) : []),
    ],
    checks: ahead && !isUnchecked ? checkLines(ahead) : [],
    offers: offersOf(life, row, listed !== undefined),
    target: (stage === 'unknown' ? write?.id : approval?.id) ?? life.id,
    sendsOnGoingLive: lists.questions.get(approval?.id ?? '')?.waitingCall !== undefined,
    edit,
    next,
  };
}

/** The kinds of step that bring an approval to each of its ends. */
const ENDINGS: Partial<Record<ApprovalState, LifeStep['kind'][]>> = {
  used: ['written'],
  replaced: ['amended'],
  rejected: ['rejected'],
  revoked: ['revoked', 'revokedWhileRunning'],
  expired: ['expired', 'withdrawn', 'restored'],
  outdated: ['outdated'],
};

const endsIn =
  (follower: Follower): EndOf =>
  (earlier) => {
    const hasFailed = 'failed' in earlier && earlier.failed;
    const wasRehearsed = earlier.dryRun && earlier.state === 'used';
    const kinds = hasFailed ? ['failed'] : wasRehearsed ? ['rehearsed'] : ENDINGS[earlier.state];
    return follower.find(earlier.id)?.steps.findLast(({ kind }) => kinds?.includes(kind))?.at;
  };

/** These are only offers. The approver decides whether each can be done. */
function offersOf(life: Life, { status: { stage }, pending }: Row, isListed: boolean): Verb[] {
  if (pending) return ['reject', 'amend', 'grant'];
  if (stage === 'unknown') return ['not-applied', 'applied'];
  if (stage === 'question') return ['stay', 'go-live'];
  if (isListed) return stage === 'running' || stage === 'pending' ? [] : ['revoke'];
  const wasStopped = ['rejected', 'revoked', 'expired', 'restored', 'failed', 'notApplied'].includes(stage);
  return wasStopped && life.approval && !life.next ? ['reopen'] : [];
}
