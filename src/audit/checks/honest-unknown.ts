import type { Data } from '../../../events/event.ts';
import { defineCheck } from './check.ts';
import { jumpedBack } from './history/clock.ts';
import type { LoggedWrite } from './history/writes.ts';

/** A write that may have landed is treated so, and a call is told of success only if there was one. */
export const honestUnknown = defineCheck({
  rule: 'honest unknown',
  start: (history) => (event) => {
    const { type, data, at } = event;
    switch (type) {
      case 'write.started':
        return unsafeRetry(data, history.writes.openFor(history.subject));
      case 'write.succeeded':
        if (!history.writes.find(data.id)?.done) return;
        return `the success of ${data.id}, which was settled, was taken for a later write's`;
      case 'write.failed':
      case 'write.lost': {
        const write = history.writes.find(data.id);
        if (!write || (!write.done && data.attempt === write.attempt.seq)) return;
        return `the outcome of an earlier attempt at ${data.id} was taken for the newest one's`;
      }
      case 'write.lapsed': {
        const attempt = history.writes.find(data.id)?.attempt;
        if (!attempt || at >= attempt.at + attempt.timeoutMs || jumpedBack(attempt.at, at)) return;
        return `${data.id} was given up as unknown while it still had time to run`;
      }
      case 'fuzz.observed': {
        if (data.kind !== 'confirmed') return;
        const [change] = history.changesSince(data.since);
        if (change?.type === 'write.succeeded' && history.writes.find(change.data.id)?.tookEffect) return;
        return 'a call was told of success, and no effect and outcome bear that out';
      }
    }
  },
});

function unsafeRetry({ call, key, id }: Data<'write.started'>, earlier?: LoggedWrite): string | undefined {
  if (call.overtaken && !call.needsApproval && !earlier)
    return `${call.tool} was made again by a call that only asked whether it had landed`;
  if (!earlier?.mayHaveLanded) return;
  if (!(earlier.keyed && call.keyed && earlier.key === key))
    return `${call.tool} was tried again, without a key that is honoured, though it may have landed`;
  if (earlier.ids.at(-1) !== id)
    return `${call.tool} started as a new write, though an earlier attempt may have landed`;
}
