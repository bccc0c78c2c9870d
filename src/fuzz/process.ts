import type { Scheduler } from 'fast-check';
import { StoreError } from '../../events/errors.ts';
import type { Store } from '../../events/stores/store.ts';
import { type Guard, guardOver } from '../guard/guard.ts';
import { type Ledger, openLedger } from '../guard/ledger.ts';
import type { Result } from '../guard/refusal.ts';
import { adoptStoreRules } from '../guard/store-commands.ts';
import type { Tool } from '../guard/tool.ts';
import type { Toolbox } from '../guard/toolbox.ts';
import { type AuditedLog, STREAM } from './audited-log.ts';
import type { PlannedFaults, Service } from './service.ts';
import { SETTINGS, type StoreFault, type ToolChange } from './steps.ts';
import type { FuzzTarget, TargetWrite } from './target.ts';

/** The only error that a sound guard passes on. */
export const OUTAGE = new StoreError('The store is down.');

/** What the processes of a trial share. */
export type TrialWorld = {
  target: FuzzTarget;
  log: AuditedLog;
  service: Service;
  /** How many grants the person has given. */
  grants: number;
  /** The writes whose scope the person has changed. A call of one may rightly make another. */
  amended: Set<TargetWrite>;
  /** How often they have set or reset rules. */
  ruleCommands: number;
  /** A step that uses these up is taken to loop for ever. */
  storeCallsLeft: number;
  /** During a race, it picks which process reaches the store next. */
  scheduler?: Scheduler;
};

/** A guard, with its on-call toolbox. That toolbox does not wait for a decision. */
type GuardHandle = { guard: Guard; toolbox(): Toolbox };

/** One handle on the real guard, as a process of its own would hold it. */
export type GuardProcess = GuardHandle & {
  store: Store;
  ledger: Ledger;
  tools: ReadonlyMap<string, Tool>;
  /** The same guard, with a write timeout of a millisecond. */
  withShortTimeout(): GuardHandle;
  /** The faults of the current step, and how many appends that step has made. */
  plan: PlannedFaults & { outage?: StoreFault; appends?: number };
  killed: boolean;
  /** For the newest call of each write that it keeps for a late grant: how to go on with that call. */
  kept: Map<TargetWrite, () => Promise<Result | undefined>>;
};

export async function startProcess(world: TrialWorld, change?: ToolChange, checkpoints = false): Promise<GuardProcess> {
  const { target, log, service } = world;
  const status: Pick<GuardProcess, 'plan' | 'killed'> = { plan: {}, killed: false };
  const inner = target.store?.(log.store) ?? log.store;

  function useStore<T>(use: () => Promise<T>): Promise<T> {
    if (status.killed || log.violation) return Promise.reject(OUTAGE);
    if (world.storeCallsLeft-- < 0) return Promise.reject(new Error('it goes back to the store without end'));
    return world.scheduler ? world.scheduler.schedule(Promise.resolve()).then(use) : use();
  }

  const append: Store['append'] = (rows, sync) => {
    const { plan } = status;
    plan.appends = (plan.appends ?? 0) + 1;
    if (!plan.outage || plan.appends !== (plan.outage.startsWith('intent') ? 1 : 2)) return inner.append(rows, sync);
    const fail = () => Promise.reject(OUTAGE);
    return plan.outage.endsWith('refused') ? fail() : inner.append(rows, sync).then(fail);
  };

  const store: Store = {
    ...inner,
    append: (rows, sync) => useStore(() => append(rows, sync)),
    read: (stream, after, limit) => useStore(() => inner.read(stream, after, limit)),
    loadCheckpoint: (stream, key) => useStore(() => inner.loadCheckpoint(stream, key)),
    saveCheckpoint: (stream, checkpoint, base) => useStore(() => inner.saveCheckpoint(stream, checkpoint, base)),
  };
  const options = { machines: target.machines, checkpointEvery: checkpoints ? 4 : undefined };
  const ledger = await openLedger(store, STREAM, () => log.now, options);
  await adoptStoreRules(store, ledger, false);
  const tools = new Map(target.tools.map((tool) => [tool.name, service.tool(tool, change, () => status.plan)]));
  return Object.assign(status, handleOf(guardOver(ledger, tools, SETTINGS)), {
    store,
    ledger,
    tools,
    kept: new Map(),
    withShortTimeout: () => handleOf(guardOver(ledger, tools, { ...SETTINGS, writeTimeoutMs: 1 })),
  });
}

/** A toolbox copies every tool's schema, so it is made only when a step needs it. */
function handleOf(guard: Guard): GuardHandle {
  let toolbox: Toolbox | undefined;
  return {
    guard,
    toolbox() {
      toolbox ??= guard.toolbox({ waitMs: 0 });
      return toolbox;
    },
  };
}
