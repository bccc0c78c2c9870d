import type { WriteCall } from '../../../events/guard-events.ts';
import { defineCheck } from './check.ts';

/** No write to a stale resource starts until its caller has seen later reads that cover it. */
export const freshRead = defineCheck({
  rule: 'fresh read',
  start(history) {
    let lastWriteWasFresh = (_seen: number) => true;
    return ({ type, data }) => {
      if (type === 'write.started') {
        lastWriteWasFresh = history.reads.freshFor(data.call);
        if (!lastWriteWasFresh(data.call.seen)) return notRead(data.call);
      }
      if (type !== 'fuzz.observed') return;
      if (data.kind === 'meant') {
        // The fuzzer knows what the caller had really seen, so the guard's word for it is not needed.
        const input = history.inputSince(data.since);
        if (input?.type === 'write.started' && !lastWriteWasFresh(data.since)) return notRead(input.data.call);
      }
      if (data.kind === 'outdated' && history.changesSince(data.since)[0]?.type !== 'resource.staled')
        return 'a tool found its data out of date, and the resource was not marked stale';
      if (data.kind === 'released') {
        const [change] = history.changesSince(data.since);
        if (change?.type === 'read.succeeded' && change.data.began > data.began)
          return `${change.data.call.tool} is recorded as having begun later than it did`;
      }
    };
  },
});

const notRead = ({ tool, resource }: WriteCall) =>
  `${tool} started though its caller had not read that part of ${resource} since it went stale`;
