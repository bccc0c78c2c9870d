import type { Scheduler } from 'fast-check';
import { StoreError } from '../../events/errors.ts';
import type { Store } from '../../events/stores/store.ts';
import { type Guard, guardOver } from '../guard/guard.ts';
import { openLedger } from '../guard/ledger.ts';
import { type AuditedLog, STREAM } from './audited-log.ts';
import type { PlannedFaults, Service } from './service.ts';
import { type Edition, type Outage, SETTINGS } from './steps.ts';
import type { FuzzTarget } from './target.ts';

/** The only error that a sound guard passes on. */
export const OUTAGE = new StoreError('The store is down.');

/** What the processes of a trial share. `fuel` is how many more store calls the step may make. */
export type Shared = { target: FuzzTarget; log: AuditedLog; service: Service; fuel: number; scheduler?: Scheduler };

/** One handle on the real guard, as a process of its own would hold it. */
export type Process = {
  guard: Guard;
  /** The same, with a write timeout of a millisecond. */
  hasty(): Guard;
  plan: PlannedFaults & { outage?: Outage; appends?: number };
  killed: boolean;
};

export async function startProcess(shared: Shared, edition: Edition = 'same', checkpoints = false): Promise<Process> {
  const { target, log, service } = shared;
  const life: Pick<Process, 'plan' | 'killed'> = { plan: {}, killed: false };
  const inner = target.store?.(log.store) ?? log.store;

  function reach<T>(use: () => Promise<T>): Promise<T> {
    if (life.killed || log.violation) return Promise.reject(OUTAGE);
    if (shared.fuel-- < 0) return Promise.reject(new Error('it goes back to the store without end'));
    return shared.scheduler ? shared.scheduler.schedule(Promise.resolve()).then(use) : use();
  }

  const append: Store['append'] = (rows, sync) => {
    const { plan } = life;
    plan.appends = (plan.appends ?? 0) + 1;
    if (!plan.outage || plan.appends !== (plan.outage.startsWith('intent') ? 1 : 2)) return inner.append(rows, sync);
    const fail = () => Promise.reject(OUTAGE);
    return plan.outage.endsWith('refused') ? fail() : inner.append(rows, sync).then(fail);
  };

  const store: Store = {
    ...inner,
    append: (rows, sync) => reach(() => append(rows, sync)),
    read: (stream, after, limit) => reach(() => inner.read(stream, after, limit)),
    loadCheckpoint: (stream, key) => reach(() => inner.loadCheckpoint(stream, key)),
    saveCheckpoint: (stream, checkpoint, base) => reach(() => inner.saveCheckpoint(stream, checkpoint, base)),
  };
  const options = { machines: target.machines, checkpointEvery: checkpoints ? 4 : undefined };
  const ledger = await openLedger(store, STREAM, () => log.now, options);
  const tools = new Map(target.tools.map((rules) => [rules.name, service.tool(rules, edition, () => life.plan)]));
  return Object.assign(life, {
    guard: guardOver(ledger, tools, SETTINGS),
    hasty: () => guardOver(ledger, tools, { ...SETTINGS, writeTimeoutMs: 1 }),
  });
}
