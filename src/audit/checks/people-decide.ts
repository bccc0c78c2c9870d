import { defineCheck } from './check.ts';
import type { History } from './history/history.ts';

/** A write needs a grant, from a person or from their rule, and a person decides only what is there to decide. */
export const peopleDecide = defineCheck({
  rule: 'people decide',
  start(history) {
    let grants = 0;
    return ({ type, data }) => {
      switch (type) {
        case 'approval.requested':
          return history.approvals.find(data.id) && `${data.id} names two approvals`;
        case 'approval.granted':
          if (!data.rule) grants++;
          return wrongState(history, data.id, 'granted', 'pending');
        case 'approval.amended':
          return wrongState(history, data.id, 'amended', 'pending');
        case 'approval.rejected':
          return wrongState(history, data.id, 'rejected', 'pending');
        case 'approval.revoked':
          return wrongState(history, data.id, 'revoked', 'granted');
        case 'write.started': {
          if (!data.call.needsApproval) return;
          const approval = history.approvals.find(data.approval);
          if (!approval) return `${data.call.tool} started with no approval`;
          if (!approval.granted) return `${data.call.tool} started under ${approval.id}, which nobody had granted`;
          return;
        }
        case 'write.resolved': {
          const write = history.writes.find(data.id);
          if (write?.mayHaveLanded && !write.done && !write.attempt.running && write.ids.at(-1) === data.id) return;
          return `${data.id} was resolved, and names no write of unknown outcome`;
        }
        case 'fuzz.observed':
          if (data.kind !== 'grants' || grants <= data.given) return;
          return `the person gave ${data.given} of the grants in the log, and it holds ${grants}`;
      }
    };
  },
});

function wrongState(history: History, id: string, decision: string, needed: 'pending' | 'granted'): string | undefined {
  const approval = history.approvals.find(id);
  // An amendment is a grant that has yet to be checked.
  if (!approval || approval.ended || (approval.granted || !!approval.amendedBy) !== (needed === 'granted'))
    return `${id} was ${decision} when it was not ${needed}`;
}
