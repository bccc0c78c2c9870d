import { type Bounds, gatedToolsOf, resourcesOf } from './bounds.ts';
import {
  guardOnApprovals,
  guardOnBaseline,
  guardOnGate,
  guardOnOtherRules,
  guardOnResource,
  guardOnWrite,
} from './guard-summary.ts';
import { logOnApprovals, logOnGate, logOnResource, logOnWrite } from './log-summary.ts';
import { type Situation, subjectOfWrite } from './situation.ts';

/**
 * Situations with one fingerprint have the same futures, and are merged. It holds what the guard believes, and also
 * what the log says: a guard that forgot something would otherwise be merged with one that had nothing to remember.
 * Ids and keys are left out, a time is kept as an age, and a position as its order against those it is compared with.
 */
export function fingerprinter(bounds: Bounds): (now: Situation) => string {
  const writes = bounds.writes.map((write) => ({ write, subject: subjectOfWrite(write) }));
  const resources = resourcesOf(bounds);
  const hasGate = gatedToolsOf(bounds).length > 0;
  return (now) => {
    const parts = [now.schema, now.content, guardOnBaseline(now), guardOnOtherRules(now)];
    for (const { write, subject } of writes) {
      parts.push(guardOnApprovals(now, write, subject, bounds), guardOnWrite(now, write, subject, bounds));
      parts.push(logOnApprovals(now, write, bounds), logOnWrite(now, write, bounds));
    }
    for (const resource of resources)
      parts.push(guardOnResource(now, resource, bounds), logOnResource(now, resource, bounds));
    if (hasGate) parts.push(guardOnGate(now, bounds), logOnGate(now, bounds));
    return parts.join('|');
  };
}
