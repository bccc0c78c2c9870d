import { defineCheck } from './check.ts';

/** A write's intent is on disk before the write takes effect. */
export const intentFirst = defineCheck({
  rule: 'intent first',
  start: (history) => (event) => {
    const { type, data } = event;
    if (type === 'effect.applied' && !history.writes.find(data.key))
      return `${data.tool} took effect with no intent in the log`;
    if (type === 'fuzz.observed' && data.kind === 'unsynced')
      return 'an intent was stored in a way that a power cut could undo';
  },
});
