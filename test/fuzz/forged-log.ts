import { DAY_MS } from '../../events/time.ts';
import { Auditor } from '../../src/audit/auditor.ts';

// A forged log is written out, with no guard behind it. A number in a log moves the clock by that many milliseconds.

export function violationsOf(log) {
  const auditor = new Auditor();
  let [at, seq] = [Date.UTC(2027, 0, 1), 1];
  for (const entry of log) {
    if (typeof entry === 'number') at += entry;
    else {
      const [type, data] = entry;
      auditor.see({
        stream: 'conversation/c',
        seq: ++seq,
        at,
        type,
        data: typeof data === 'function' ? data(at) : data,
      });
    }
  }
  return auditor.violations.map(({ rule, message }) => `${rule}: ${message}`);
}

export const [tool, schema, by, args] = ['post', 'one', 'dana', { text: 'hi' }];
export const call = {
  tool,
  schema,
  args,
  resource: 'mail',
  needsApproval: true,
  keyed: false,
  timeoutMs: 1000,
  seen: 99,
};
export const request = (id, more) => [
  'approval.requested',
  { id, tool, schema, scope: args, ttlMs: 9 * DAY_MS, ...more },
];
export const decided = (how, id, more) => [`approval.${how}`, { id, by, ...more }];
export const approved = (id, more) => [request(id, more), decided('granted', id)];
export const start = (approval, more) => ['write.started', { call: { ...call, ...more }, id: 'w', key: 'k', approval }];
