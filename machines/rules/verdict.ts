import type { Json } from '../../events/json.ts';
import type { StoredPreview } from '../../events/preview.ts';
import type { DecidingRule, Reason, Referral } from '../../events/rule-events.ts';
import type { UserRule } from '../../events/rule-set.ts';
import { gateOf } from '../guard/gate.ts';
import { hasPin } from '../guard/gate-machine.ts';
import type { Known } from '../guard/known.ts';
import { areRulesSuspended } from '../guard/restore.ts';
import { writeOf } from '../guard/write-rule.ts';
import { accepts } from '../step.ts';
import { familiarityOf } from './contacts.ts';
import { wasDeclined } from './declined.ts';
import { type JudgedWrite, judge } from './judge.ts';
import { hasRules, type Opinion, type Past, rulebookOf, rulebookSnapshotOf, wasDoneRecently } from './rulebook.ts';

// Each function here asks the rulebook's machine about a write, and names the rule behind its answer.

const MAX_REASONS = 20;

/** A condition must not judge by a part of what is there. */
export const wholeBefore = (preview: StoredPreview | undefined): Json | undefined =>
  preview?.shortened ? undefined : preview?.before;

function pastOf(known: Known, { subject, dryRunOf }: JudgedWrite): Past {
  const { doneAt } = writeOf(known, subject).context;
  const unrehearsed = dryRunOf !== undefined && !hasPin(gateOf(known).context.rehearsed, dryRunOf);
  return { declined: wasDeclined(known, subject), unsettled: known.unsettled.has(subject), unrehearsed, doneAt };
}

export const grantEventOf = (known: Known, write: JudgedWrite) =>
  ({
    type: 'GRANT',
    opinions: judge(known, write).opinions,
    past: pastOf(known, write),
    at: write.at,
  }) as const;

/** The first rule of this kind that applies or, failing that, the first that is in doubt. */
export function ruleThat(then: UserRule['then'], known: Known, write: JudgedWrite): DecidingRule {
  const ofKind = judge(known, write).opinions.filter(({ rule }) => rule.then === then);
  const opinion = ofKind.find(({ applies }) => applies) ?? ofKind.find(({ applies }) => applies === undefined);
  return { name: opinion?.rule.name ?? '', by: rulebookOf(known).by };
}

export function denyingRule(known: Known, write: JudgedWrite): DecidingRule | undefined {
  if (!hasRules(known)) return undefined;
  const event = { type: 'ASK', opinions: judge(known, write).opinions } as const;
  return accepts(rulebookSnapshotOf(known), event) ? undefined : ruleThat('deny', known, write);
}

export function grantingRule(known: Known, write: JudgedWrite): DecidingRule | undefined {
  const grants =
    hasRules(known) && !areRulesSuspended(known) && accepts(rulebookSnapshotOf(known), grantEventOf(known, write));
  return grants ? ruleThat('allow', known, write) : undefined;
}

/** The rule that has a person decide, even on a write that would otherwise need no approval. */
export function askingRule(known: Known, write: JudgedWrite): DecidingRule | undefined {
  if (!hasRules(known)) return undefined;
  const event = { type: 'WRITE', opinions: judge(known, write).opinions, grantedBy: 'nobody' } as const;
  const isFree = accepts(rulebookSnapshotOf(known), event);
  return isFree || denyingRule(known, write) ? undefined : ruleThat('ask', known, write);
}

/** For a person: why no rule granted a write. It explains a decision, and makes none. */
export function referralOf(known: Known, write: JudgedWrite): Referral | undefined {
  if (!hasRules(known)) return undefined;
  const { opinions } = judge(known, write);
  const { by } = rulebookOf(known);
  const reasonOf = ({ rule: { name }, applies }: Opinion, why: Reason['why']): Reason => ({
    why,
    rule: { name, by },
    ...(applies === undefined && { inDoubt: true }),
  });
  const asking = opinions.filter(({ rule, applies }) => rule.then === 'ask' && applies !== false);
  const allowing = opinions.filter(({ rule }) => rule.then === 'allow');
  const applying = allowing.find(({ applies }) => applies);
  const barred = areRulesSuspended(known) ? (['restored'] as const) : whyBarred(pastOf(known, write), write.at);
  const reasons = [
    ...asking.map((opinion) => reasonOf(opinion, 'asks')),
    ...(applying ? barred.map((why) => reasonOf(applying, why)) : allowing.map((each) => reasonOf(each, each.why))),
  ];
  return {
    reasons: reasons.length > 0 ? reasons.slice(0, MAX_REASONS) : [{ why: 'no_rule' }],
    newAddresses: familiarityOf(known, write.subject).flatMap(([address, isKnown]) => (isKnown ? [] : address)),
  };
}

function whyBarred(past: Past, at: number): Reason['why'][] {
  if (past.unsettled) return ['outcome_unknown'];
  if (past.declined) return ['declined_before'];
  if (past.unrehearsed) return ['unrehearsed'];
  return wasDoneRecently(past, at) ? ['done_recently'] : [];
}
