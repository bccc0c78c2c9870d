import type { Event } from '../../../events/event.ts';
import { defineCheck } from './check.ts';

/** A refused call changes nothing. Only the fuzzer knows what a call was told. */
export const inertRefusal = defineCheck({
  rule: 'inert refusal',
  start: (history) => (event) => {
    if (event.type !== 'fuzz.observed' || event.data.kind !== 'refused') return;
    const { since, code } = event.data;
    const [newest, earlier] = history.changesSince(since);
    const change = newest && isReportedBy(code, newest) ? earlier : newest;
    // A rehearsal comes with its grant, if a user's rule gave that.
    if (change === earlier && change?.type === 'approval.granted' && change.data.rule) return;
    return change && `a call that was refused with ${code} left ${change.type} behind`;
  },
});

/** Two answers report a change: that the call was rehearsed, and that it opened its own request. */
const isReportedBy = (code: string, { type, data }: Event) =>
  (code === 'dry_run' && type === 'write.rehearsed') ||
  (code === 'approval_pending' && type === 'approval.requested' && data.maxPending !== undefined);
