import type { Event } from '../../../events/event.ts';
import { type BoundedWrite, type Bounds, TOOLS } from './bounds.ts';
import { toolsText } from './guard-summary.ts';
import { ageOf, bindingLabel, type Situation } from './situation.ts';

// The log's half of a fingerprint. It only keeps situations apart, and judges nothing.

const isSuccess = ({ type, data }: Event) => type === 'write.succeeded' || (type === 'write.resolved' && data.applied);

/** For each binding of a write: whether its request is pending or granted, and since when, or was declined. */
export function logOnApprovals(now: Situation, write: BoundedWrite, { ttlTicks, onCall }: Bounds): string {
  if (!TOOLS[write.tool].needsApproval) return '';
  const attempts = new Set<string>();
  const open = new Map<string, { binding: string; granted: boolean; since: number; amended?: boolean }>();
  const declined = new Set<string>();
  for (const event of now.log) {
    const { type, data, at } = event;
    if (type === 'approval.requested') open.delete(data.amends ?? '');
    if (type === 'approval.requested' && data.scope.item === write.item) {
      open.set(data.id, { binding: bindingLabel(data), granted: false, since: at });
      declined.delete(bindingLabel(data));
    } else if (type === 'write.started' && data.call.args.item === write.item) attempts.add(data.id);
    else if (type === 'write.rehearsed') open.delete(data.approval ?? '');
    else if ('id' in data) {
      const approval = open.get(data.id);
      if (approval && type === 'approval.granted') open.set(data.id, { ...approval, granted: true, since: at });
      else if (approval && (type === 'approval.amended' || type === 'approval.returned'))
        open.set(data.id, { ...approval, amended: type === 'approval.amended' });
      else if (approval) {
        open.delete(data.id);
        const saidNo = type === 'approval.rejected' || (type === 'approval.revoked' && data.objection);
        if (saidNo && onCall) declined.add(approval.binding);
      } else if (attempts.has(data.id) && isSuccess(event)) open.clear();
    }
  }
  const states = [...open.values()].map(
    (each) => `${each.binding} ${each.granted} ${!!each.amended} ${ageOf(now, each.since, ttlTicks)}`,
  );
  return `${states};${[...declined].sort()}`;
}

/** What became of a write's newest attempt, and whether that was a retry. */
export function logOnWrite({ log }: Situation, write: BoundedWrite, { onCall }: Bounds): string {
  const attempts = new Set<string>();
  let last: 'none' | 'running' | 'unknown' | 'done' = 'none';
  let retried = false;
  for (const event of log) {
    const { type, data } = event;
    if (type === 'approval.requested' && data.scope.item === write.item && last === 'done') last = 'none';
    else if (type === 'write.started' && data.call.args.item === write.item) {
      attempts.add(data.id);
      retried = last === 'unknown';
      last = 'running';
    } else if ('id' in data && attempts.has(data.id)) {
      if (type === 'write.succeeded' || type === 'write.resolved') {
        // That a write is done matters only to a call that might ask for it again.
        last = onCall && isSuccess(event) ? 'done' : 'none';
        retried = false;
      } else last = type === 'write.failed' && !retried ? 'none' : 'unknown';
    }
  }
  return `${last} ${retried}`;
}

/** For each half of a resource, whether a read has shown it since it went stale, and whether before this turn. */
export function logOnResource({ log, turn }: Situation, resource: string, { fineReads }: Bounds): string {
  const stale = log.findLast(({ type, data }) => type === 'resource.staled' && data.resource === resource);
  if (!stale) return '';
  const shown = [0, 1].map((half) => {
    const read = log.find(({ type, data, seq }) => {
      if (type === 'resource.cleared') return seq > stale.seq && data.resource === resource;
      if (type !== 'read.succeeded' || data.began < stale.seq) return false;
      return data.call.resource === resource && (data.call.range?.[0] ?? half) === half;
    });
    return read && fineReads ? read.seq <= turn : read && true;
  });
  return `${fineReads && stale.seq <= turn} ${shown}`;
}

/** The newest rehearsal of each tool, the newest check, and the enablement that nothing has ended. */
export function logOnGate(now: Situation, { ttlTicks }: Bounds): string {
  const rehearsed = new Map<string, string>();
  let checked = '';
  let gate = 'dry run';
  let wasLive = false;
  for (const { type, data, at } of now.log) {
    if (type === 'connector.scoped' || type === 'connector.reset') wasLive = type === 'connector.scoped';
    if (type === 'write.rehearsed') rehearsed.set(data.call.tool, data.call.schema);
    else if (type === 'connector.scoped') gate = `${toolsText(data.tools)} ${ageOf(now, at, ttlTicks)}`;
    else if (type === 'connector.reset') gate = 'dry run';
    else if (type === 'connector.lapsed') gate = 'lapsed';
    else if (type === 'connector.disabled') gate = 'shut';
    else if (type === 'connector.checked') {
      const passed = data.probes.every((probe) => probe.passed);
      checked = passed ? toolsText(data.tools) : '';
      if (!passed && gate !== 'dry run' && gate !== 'lapsed') gate = 'shut';
    }
  }
  return `${[...rehearsed].sort()};${checked};${gate};${wasLive}`;
}
