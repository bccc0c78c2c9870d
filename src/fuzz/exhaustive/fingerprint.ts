import type { Event } from '../../../events/event.ts';
import type { Approval } from '../../../machines/guard/approval.ts';
import { freshnessOf } from '../../../machines/guard/freshness.ts';
import { writeOf } from '../../../machines/guard/write-rule.ts';
import { type Bounds, resourcesOf, type Scope } from './bounds.ts';
import { attemptsOf, type Situation, subjectOfScope, TICK_MS } from './situation.ts';

/**
 * Situations with one fingerprint have the same futures, and are merged. It holds what the guard believes, and also
 * what the log says: a guard that forgot something would otherwise be merged with one that had nothing to remember.
 * Ids and keys are left out, a time is kept as an age, and a position as its order against those it is compared with.
 */
export function fingerprinter(bounds: Bounds): (now: Situation) => string {
  const scopes = bounds.scopes.map((scope) => ({ scope, subject: subjectOfScope(scope) }));
  const resources = resourcesOf(bounds);
  return (now) => {
    const parts = scopes.map(({ scope, subject }) => [
      believedApprovals(now, subject, bounds),
      believedWrite(now, scope, subject, bounds),
      loggedScope(now, scope, bounds),
    ]);
    for (const resource of resources)
      parts.push([believedResource(now, resource, bounds), loggedResource(now, resource, bounds)]);
    return parts.join('|');
  };
}

/** All ages past the limit are alike, and so are all below zero. */
const age = ({ at }: Situation, since: number, limit: number) => Math.max(-1, Math.min((at - since) / TICK_MS, limit));

function believedApprovals(now: Situation, subject: string, { ttl, endings }: Bounds): string {
  const live = ({ value, context }: Approval) => `${value} ${age(now, context.since, ttl)}`;
  const latest = now.state.approvals.get(now.state.latest.get(subject) ?? '');
  return `${now.state.live.of(subject).map(live)} ${endings ? latest?.value : latest?.status === 'active'}`;
}

function believedWrite(now: Situation, scope: Scope, subject: string, { timeout, late }: Bounds): string {
  const { value, context } = writeOf(now.state, subject);
  const open = now.state.unsettled.has(subject);
  if (context.key === undefined) return `${value} ${open}`;
  const sameKey = attemptsOf(now.log, scope).filter(({ seq }) => seq >= context.keyedSince).length;
  const clock = open && value !== 'unknown' ? age(now, context.since, timeout) : '';
  return `${value} ${open} ${Math.min(sameKey, late)} ${open && context.first === context.latest} ${clock}`;
}

function believedResource({ state, turn }: Situation, resource: string, { fineReads }: Bounds): string {
  const { value, context } = freshnessOf(state, resource);
  if (!fineReads) return value;
  return `${value} ${context.staleAt <= turn} ${context.reads.map(({ range, seq }) => `${range} ${seq <= turn}`)}`;
}

/** What has happened to a scope since it last landed: to its newest request, and to its attempts. */
function loggedScope(now: Situation, scope: Scope, { ttl }: Bounds): string {
  const writes = new Set<string>();
  let consent: Event<'approval.requested' | 'approval.granted'> | undefined;
  let last = '';
  let retried = false;
  for (const event of now.log) {
    const { type, data } = event;
    if (type === 'approval.requested' && data.scope.item === scope.item) consent = event;
    else if (type === 'write.started' && data.call.args.item === scope.item) {
      writes.add(data.id);
      retried = last === 'doubt';
      last = 'started';
    } else if (!('id' in data)) continue;
    else if (data.id === consent?.data.id) consent = type === 'approval.granted' ? event : undefined;
    else if (!writes.has(data.id)) continue;
    else if (type === 'write.succeeded' || (type === 'write.resolved' && data.applied)) {
      [consent, last, retried] = [undefined, '', false];
    } else if (type === 'write.resolved') [last, retried] = ['', false];
    else last = type === 'write.failed' && !retried ? '' : 'doubt';
  }
  return `${consent?.type} ${consent && age(now, consent.at, ttl)} ${last} ${retried}`;
}

/** For each half of a resource, whether a read has shown it since it went stale, and whether before this turn. */
function loggedResource({ log, turn }: Situation, resource: string, { fineReads }: Bounds): string {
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
