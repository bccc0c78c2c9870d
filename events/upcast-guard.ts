import type { Upcast, Upcasts } from './event.ts';
import { isObject } from './json.ts';

/** Format 1 marked a dry run by this ending of a schema's digest. */
const DRY_RUN_ENDING = ' in dry run';

/** Format 1 knew a revocation that was no objection by this reason. */
const RESOLVED_NOT_APPLIED = 'Its write was resolved as not applied.';

const withDryRun: Upcast = (data) =>
  typeof data.schema === 'string' && data.schema.endsWith(DRY_RUN_ENDING)
    ? { ...data, schema: data.schema.slice(0, -DRY_RUN_ENDING.length), dryRun: true }
    : data;

const withDryRunCall: Upcast = (data) => (isObject(data.call) ? { ...data, call: withDryRun(data.call) } : data);

/** How the older shapes of the guard's events become today's. The rules for an entry are in upcast.ts. */
export const guardUpcasts: Upcasts = {
  'approval.requested': withDryRun,
  'approval.revoked': (data) =>
    'objection' in data ? data : { ...data, objection: data.reason !== RESOLVED_NOT_APPLIED },
  'write.started': withDryRunCall,
  'write.rehearsed': withDryRunCall,
  'write.refused': withDryRunCall,
};
