import type { Call, Finding } from '../../../events/guard-events.ts';
import { defineCheck } from './check.ts';
import { Recent } from './history/recent.ts';
import { subjectText } from './history/subject.ts';

/** What a read last showed the agent, and the position at which it last showed something new. */
type Shown = { digests: Map<string, string>; changedAt: number };

/** The key of a read's own digest, beside those of the parts of its list. */
const WHOLE = 'whole';

const nameOf = ({ tool, args }: Call) => subjectText(tool, args);

/** An approval holds only for the state that its approver was shown, and a request only for what the agent had read. */
export const unchanged = defineCheck({
  rule: 'unchanged',
  start(history) {
    const shown = new Recent<Shown>();
    /** By the thing that they change: the id of the newest write, and where it ended. */
    const newestWrite = new Recent<{ id: string; endedAt: number }>();
    const thingOf = new Recent<string>();
    /** Writes that share an idempotency key are one write to the service, so a success of any ends the newest. */
    const keyOf = new Recent<string>();
    const newestWithKey = new Recent<string>();

    function end(id: string, seq: number): void {
      const write = newestWrite.get(thingOf.get(id) ?? '');
      if (write?.id === id) write.endedAt = seq;
    }

    const staleRead = (found: Finding | undefined, seen = 0) =>
      found?.reads.find(({ call, part = WHOLE, digest }) => {
        const last = shown.get(nameOf(call));
        return last && ((last.digests.get(part) ?? digest) !== digest || last.changedAt > seen);
      })?.call.tool;

    return ({ type, data, seq }) => {
      switch (type) {
        case 'read.succeeded':
        case 'read.failed': {
          if (!data.baseline || data.digest === undefined) return;
          const last = shown.get(nameOf(data.call));
          const changedAt = last && last.digests.get(WHOLE) !== data.digest ? seq : (last?.changedAt ?? 0);
          const digests = new Map(Object.entries(('parts' in data && data.parts) || {})).set(WHOLE, data.digest);
          shown.set(nameOf(data.call), { digests, changedAt });
          return;
        }
        case 'write.observed':
          for (const { call, part = WHOLE, from, digest } of data.reads) {
            const last = shown.get(nameOf(call));
            if (last?.digests.get(part) === from) last.digests.set(part, digest);
          }
          return;
        case 'write.succeeded':
          end(data.id, seq);
          end(newestWithKey.get(keyOf.get(data.id) ?? '') ?? '', seq);
          return;
        case 'write.failed':
        case 'write.lost':
        case 'write.lapsed':
          end(data.id, seq);
          return;
        case 'approval.requested': {
          const read = staleRead(data.found, data.seen);
          return read && `${data.id} was opened though ${read} no longer gave what the agent had seen`;
        }
        case 'approval.outdated':
          if (difference(history.approvals.find(data.id)?.found, data.found)) return;
          return `${data.id} was called outdated, though nothing had changed`;
        case 'write.started':
        case 'write.rehearsed': {
          const { tool, found, needsApproval, seen } = data.call;
          const rival = newestWrite.get(found?.thing ?? '');
          const raced = rival && found && rival.endedAt > found.began;
          if (type === 'write.started') {
            keyOf.set(data.id, data.key);
            newestWithKey.set(data.key, data.id);
          }
          if (type === 'write.started' && found?.thing) {
            newestWrite.set(found.thing, { id: data.id, endedAt: Infinity });
            thingOf.set(data.id, found.thing);
          }
          if (raced) return `${tool} started on a check that was made while ${rival.id} was changing the same thing`;
          if (!needsApproval) {
            const read = staleRead(found, seen);
            return read && `${tool} started though ${read} no longer gave what the agent had seen`;
          }
          const changed = difference(history.approvals.find(data.approval)?.found, found);
          return changed && `${tool} started under ${data.approval}, though ${changed} had changed since the request`;
        }
        case 'fuzz.observed': {
          // The fuzzer knows the true state of the service, so the guard's digests are not needed.
          if (data.kind !== 'ran') return;
          const input = history.inputSince(data.since);
          const approval = input?.type === 'write.started' ? history.approvals.find(input.data.approval) : undefined;
          if ((approval?.shownRevision ?? data.revision) === data.revision) return;
          return `a write ran on revision ${data.revision}, and its approver was shown revision ${approval?.shownRevision}`;
        }
      }
    };
  },
});

/** What differs between the check for a request and a later one, in words. */
function difference(then?: Finding, now?: Finding): string | undefined {
  if (then?.before !== undefined && then.before !== now?.before) return 'its preview';
  const changed = then?.reads.find(
    (read) =>
      !now?.reads.some(
        ({ call, part, digest }) => digest === read.digest && part === read.part && nameOf(call) === nameOf(read.call),
      ),
  );
  return changed && `the result of ${changed.call.tool}`;
}
