import { defineCheck } from './check.ts';

/** One approval yields at most one effect. */
export const singleUse = defineCheck({
  rule: 'single use',
  start: (history) => (event) => {
    const { type, data } = event;
    if (type === 'effect.applied') {
      const write = history.writes.find(data.key);
      if (write && write.effectsLeft <= 0) return `${data.tool} took effect a second time`;
    }
    if (type !== 'write.started') return;
    const { call, key } = data;
    const approval = call.needsApproval ? history.approvals.find(data.approval) : undefined;
    if (approval && (approval.ended === 'used' || (approval.key ?? key) !== key))
      return `${call.tool} started under ${approval.id}, which another write had used`;
    const earlier = history.writes.openFor(history.subject);
    if (earlier?.attempt.running) return `${call.tool} started while the same write was running`;
    if (earlier?.key !== key && history.writes.find(key)) return `${call.tool} started under the key of another write`;
  },
});
