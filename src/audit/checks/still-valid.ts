import { defineCheck } from './check.ts';

/** No write starts at or after its approval's deadline, or after a rejection or revocation. */
export const stillValid = defineCheck({
  rule: 'still valid',
  start: (history) => (event) => {
    const { type, data } = event;
    if (type === 'approval.granted' && history.approvals.find(data.id)?.ended === 'lapsed')
      return `${data.id} was granted after it had lapsed`;
    if (type === 'write.started' && data.call.needsApproval) {
      const approval = history.approvals.find(data.approval);
      if (approval?.ended || approval?.overruled)
        return `${data.call.tool} started under ${approval.id}, which was ${approval.ended ?? 'overruled'}`;
    }
  },
});
