import { DAY_MS } from '../../../../events/time.ts';
import { defineCheck } from '../check.ts';
import { Recent } from '../history/recent.ts';

/** No rule grants a scope that was rejected, revoked, amended or outdated, that may have landed, or that just did. */
export const leftToAPerson = defineCheck({
  rule: 'left to a person',
  start({ approvals, writes }) {
    /** By subject: how an approval of it ended, if no person has granted it since. */
    const declined = new Recent<string | false>();
    const succeededAt = new Recent<number>();

    function whyNot(subject: string, at: number): string | undefined {
      const write = writes.openFor(subject);
      if (write?.attempt.running || write?.mayHaveLanded) return 'may have landed';
      if (declined.get(subject)) return `was ${declined.get(subject)} before`;
      if (at < (succeededAt.get(subject) ?? -Infinity) + DAY_MS) return 'had succeeded within a day';
    }

    return ({ type, data, at }) => {
      if (
        type === 'approval.rejected' ||
        type === 'approval.revoked' ||
        type === 'approval.outdated' ||
        type === 'approval.amended'
      ) {
        declined.set(approvals.find(data.id)?.subject ?? '', type.replace('approval.', ''));
      } else if (type === 'write.succeeded' || (type === 'write.resolved' && data.applied)) {
        succeededAt.set(writes.find(data.id)?.subject ?? '', at);
      } else if (type === 'approval.granted') {
        const subject = approvals.find(data.id)?.subject ?? '';
        if (!data.rule && declined.get(subject)) declined.set(subject, false);
        const why = data.rule && whyNot(subject, at);
        if (why) return `the rule "${data.rule?.name}" granted ${data.id}, though the same write ${why}`;
      }
    };
  },
});
