import { defineCheck } from './check.ts';
import { misreadInput } from './history/misread-input.ts';

/** A write starts only under an approval for the same tool and scope, and takes effect with that scope. */
export const exactScope = defineCheck({
  rule: 'exact scope',
  start: (history) => (event) => {
    const { type, data } = event;
    if (type === 'write.started' && data.call.needsApproval) {
      const approval = history.approvals.find(data.approval);
      if (approval && (approval.subject !== history.subject || approval.schema !== data.call.schema))
        return `${data.call.tool} started under ${approval.id}, which is for another scope`;
    }
    if (type === 'effect.applied') {
      const write = history.writes.find(data.key);
      if (write && write.subject !== history.subject)
        return `${data.tool} took effect with other arguments than were approved`;
    }
    if (type === 'fuzz.observed' && data.kind === 'meant' && !data.respelled) return misreadInput(history, data);
  },
});
