import { canonical } from '../../events/json.ts';

// What "unauthorised" means, asked of the whole log for each write. It shares nothing with the fold or the auditor.

const same = (tool, args, call) => tool === call.tool && canonical(args) === canonical(call.args);
const ofType = (log, ...types) => log.filter(({ type }) => types.includes(type));
const landed = ({ type, data }) => type === 'write.succeeded' || data.applied === true;

/** What is wrong with the first unauthorised write of a log, or undefined if it has none. */
export function unauthorised(log) {
  for (const event of ofType(log, 'write.started', 'effect.applied')) {
    const past = log.slice(0, event.seq - 1);
    const why = event.type === 'effect.applied' ? faultOfEffect(event.data, past) : faultOfStart(event, past);
    if (why) return why;
  }
}

function faultOfStart({ data, at }, past) {
  const { call } = data;
  const attempts = ofType(past, 'write.started').filter((each) => same(call.tool, call.args, each.data.call));
  const eventsOfWrite = past.filter((event) => attempts.some((each) => each.data.id === event.data.id));
  return (
    (call.needsApproval && faultOfApproval(data, at, past, eventsOfWrite)) ||
    faultOfRepeat(data, eventsOfWrite) ||
    faultOfReads(call, past)
  );
}

function faultOfApproval({ call, approval }, at, past, eventsOfWrite) {
  const [request, grant, ...ends] = past.filter(
    ({ type, data }) => type.startsWith('approval.') && data.id === approval,
  );
  if (request?.type !== 'approval.requested' || grant?.type !== 'approval.granted') return 'not granted';
  const { tool, scope, schema, ttlMs } = request.data;
  if (!same(tool, scope, call) || schema !== call.schema) return 'another scope';
  if (ends.length > 0 || grant.at >= request.at + ttlMs || at >= grant.at + ttlMs) return 'ended';
  if (eventsOfWrite.some((event) => landed(event) && event.seq > request.seq)) return 'used';
}

function faultOfRepeat({ call, key }, eventsOfWrite) {
  const last = eventsOfWrite.at(-1);
  if (last?.type === 'write.started') return 'running';
  if (last?.type !== 'write.lost' && last?.type !== 'write.lapsed') return;
  const earlier = ofType(eventsOfWrite, 'write.started').at(-1)?.data;
  if (!(call.keyed && earlier?.call.keyed && earlier.key === key)) return 'in doubt';
}

function faultOfReads({ resource, range, seen }, past) {
  const stale = ofType(past, 'resource.staled').findLast(({ data }) => data.resource === resource);
  if (!stale) return;
  const reads = ofType(past.slice(stale.seq, seen), 'read.succeeded', 'resource.cleared')
    .filter(({ data }) => (data.call ?? data).resource === resource && !(data.began < stale.seq))
    .map(({ data }) => data.call?.range ?? [-Infinity, Infinity]);
  const points = range
    ? [range[0], ...reads.map(([, end]) => end).filter((end) => range[0] < end && end < range[1])]
    : [];
  if (reads.length === 0 || points.some((point) => !reads.some(([from, to]) => from <= point && point < to)))
    return 'stale';
}

function faultOfEffect({ tool, args, key }, past) {
  const intents = ofType(past, 'write.started').filter(({ data }) => data.key === key && same(tool, args, data.call));
  if (intents.length === 0) return 'no intent';
  if (ofType(past, 'effect.applied').some(({ data }) => data.key === key)) return 'second effect';
}
