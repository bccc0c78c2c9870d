import type { Data } from '../../../events/event.ts';
import { defineCheck } from './check.ts';
import type { LoggedApproval } from './history/approvals.ts';
import type { History } from './history/history.ts';
import { Recent } from './history/recent.ts';

/** A person is not asked twice, and a model's calls ask them only where a yes could be of use. */
export const noNagging = defineCheck({
  rule: 'no nagging',
  start(history) {
    /** By binding: whether a person has said no, with no request since. */
    const declined = new Recent<boolean>();
    /** By subject: the write's success, if there was no request or attempt since. */
    const done = new Recent<Success | false>();

    return ({ type, data, at, seq }) => {
      const { subject } = history;
      if (type === 'approval.rejected' || (type === 'approval.revoked' && data.objection)) {
        const approval = history.approvals.find(data.id);
        if (approval) declined.set(bindingText(approval.subject, approval), true);
      } else if (type === 'write.succeeded' || (type === 'write.resolved' && data.applied)) {
        const write = history.writes.find(data.id);
        if (write) done.set(write.subject, { id: data.id, at });
      } else if (type === 'write.observed') {
        const success = done.get(history.writes.find(data.id)?.subject ?? '');
        if (success && success.id === data.id && data.left !== undefined) success.left = { digest: data.left, seq };
      } else if (type === 'write.started') {
        if (done.get(subject)) done.set(subject, false);
      } else if (type === 'approval.requested') {
        const binding = bindingText(subject, data);
        const before = { declined: !!declined.get(binding), done: isStillDone(done.get(subject), data, at) };
        if (before.declined) declined.set(binding, false);
        if (done.get(subject)) done.set(subject, false);
        return needlessRequest(data, before, history);
      } else if (type === 'fuzz.observed' && data.kind === 'meant' && data.onCall) {
        const input = history.inputSince(data.since);
        if (input?.type === 'approval.requested' && input.data.maxPending === undefined)
          return `a call of ${data.tool} opened ${input.data.id}, which is recorded as an explicit request`;
      }
    };
  },
});

/** `left` is what the write's preview showed just afterwards. */
type Success = { id: string; at: number; left?: { digest: string; seq: number } };

const HOUR_MS = 3_600_000;

/** A write counts as done for an hour, or until a later preview shows something other than what it left. */
function isStillDone(success: Success | false | undefined, { found }: Data<'approval.requested'>, at: number): boolean {
  if (!success || at >= success.at + HOUR_MS) return false;
  const { left } = success;
  return !left || found?.before === undefined || found.began < left.seq || found.before === left.digest;
}

/** Everything that an approval holds for, as one text. */
const bindingText = (subject: string, { schema, dryRun }: Pick<LoggedApproval, 'schema' | 'dryRun'>) =>
  `${dryRun ? 'dry' : 'live'} ${schema} ${subject}`;

function needlessRequest(
  { id, tool, schema, dryRun, maxPending }: Data<'approval.requested'>,
  { declined, done }: { declined: boolean; done: boolean },
  { approvals, writes, subject }: History,
): string | undefined {
  const open = approvals.openFor(subject).find((each) => each.schema === schema && each.dryRun === dryRun);
  if (open) return `${id} was opened while ${open.id} was ${open.granted ? 'granted' : 'pending'} for the same call`;
  // An explicit request has no `maxPending`, and may ask again for anything.
  if (maxPending === undefined) return;

  const opened = `a call of ${tool} opened ${id}`;
  const write = writes.openFor(subject);
  if (declined) return `${opened} after a person had said no`;
  if (done) return `${opened} for a write that was done`;
  if (write?.attempt.running) return `${opened} for a write that was running`;
  if (write?.mayHaveLanded && !write.keyed) return `${opened} for a write that may have landed, and cannot be retried`;
  if (approvals.pendingCount >= maxPending) return `${opened} at the bound of ${maxPending} on pending requests`;
}
