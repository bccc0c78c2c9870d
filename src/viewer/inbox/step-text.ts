import { clip } from '../../../events/text.ts';
import type { LifeStep } from '../../../snapshots/life.ts';
import { ruleText } from '../../reports/referral.ts';

const MOST_CAUSE_CHARS = 1000;

const REFUSALS: Record<string, string> = {
  connector_disabled: 'the gate was shut',
  stale_read: 'what the assistant had read was out of date',
  in_progress: 'a write to the same thing was running',
  outcome_unknown: 'an earlier attempt may have landed',
  already_done: 'it was already done',
  approval_required: 'it had no approval',
  approval_pending: 'its approval was pending',
  approval_rejected: 'it had been rejected',
  approval_revoked: 'its grant had been revoked',
  approval_expired: 'its approval had expired',
  approval_outdated: 'its approval was outdated',
  scope_mismatch: 'it differs from the call that was granted',
  too_many_pending: 'too many requests were waiting',
};

function refusalText({ code = '', rule, cause, times }: LifeStep): string {
  const refused = `The call was refused${times ? ` ${times} times` : ''}`;
  if (rule) return `${refused} by ${ruleText(rule)}`;
  return cause ? refused : `${refused}, because ${REFUSALS[code] ?? `of ${code}`}`;
}

const TEXTS: Record<LifeStep['kind'], (step: LifeStep) => string> = {
  asked: () => 'Asked',
  askedAsEdited: () => 'The edit was checked, and took the place of the call',
  askedForReal: () => 'The tool went live, and the same call was asked for real',
  granted: ({ by, rule }) => `Granted by ${rule ? ruleText(rule) : by}`,
  amended: ({ by, fields = [] }) =>
    `Edited by ${by}${fields.length > 0 ? `, who changed ${clip(fields.join(', '), MOST_CAUSE_CHARS)}` : ''}`,
  returned: () => 'The edit could not be used',
  rejected: ({ by }) => `Rejected by ${by}`,
  revoked: ({ by }) => `Revoked by ${by}`,
  revokedWhileRunning: ({ by }) => `Revoked by ${by}, but too late to stop the write that was running`,
  decidedTooLate: ({ by, code }) => `${by} tried to ${code === 'amend' ? 'edit' : code} it, but too late`,
  expired: () => 'The approval expired',
  withdrawn: () => 'The grant ended, because no rule allows this write any more',
  restored: () => 'The approval ended, because this store comes from a backup',
  outdated: () => 'What this would change is no longer as it was shown',
  rehearsed: () => 'Recorded as a dry run',
  running: () => 'The write started',
  retried: () => 'The write was tried again, under the same key',
  continued: () => 'The write was tried again, under a later request',
  written: ({ by }) => (by ? `${by} found that it had landed` : 'The write was made'),
  notApplied: ({ by }) => `${by} found that it had not landed`,
  failed: () => 'The attempt failed',
  unknown: () => 'No clear answer came',
  lapsed: () => 'No answer came within the time limit for a write',
  refused: refusalText,
  read: () => 'The assistant read this',
  readFailed: () => 'The read failed',
};

/** One step of a life as a sentence, with its cause. */
export function stepText(step: LifeStep): string {
  const text = TEXTS[step.kind](step) + (step.cause ? `: ${clip(step.cause, MOST_CAUSE_CHARS)}` : '');
  return /[.!?…]$/.test(text) ? text : `${text}.`;
}
