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
    /** By subject: whether the write has succeeded, with no request or attempt since. */
    const done = new Recent<boolean>();

    return ({ type, data }) => {
      const { subject } = history;
      if (type === 'approval.rejected' || (type === 'approval.revoked' && data.objection)) {
        const approval = history.approvals.find(data.id);
        if (approval) declined.set(bindingText(approval.subject, approval), true);
      } else if (type === 'write.succeeded' || (type === 'write.resolved' && data.applied)) {
        const write = history.writes.find(data.id);
        if (write) done.set(write.subject, true);
      } else if (type === 'write.started') {
        if (done.get(subject)) done.set(subject, false);
      } else if (type === 'approval.requested') {
        const binding = bindingText(subject, data);
        const before = { declined: !!declined.get(binding), done: !!done.get(subject) };
        if (before.declined) declined.set(binding, false);
        if (before.done) done.set(subject, false);
        return needlessRequest(data, before, history);
      } else if (type === 'fuzz.observed' && data.kind === 'meant' && data.onCall) {
        const input = history.inputSince(data.since);
        if (input?.type === 'approval.requested' && input.data.maxPending === undefined)
          return `a call of ${data.tool} opened ${input.data.id}, which is recorded as an explicit request`;
      }
    };
  },
});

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
