import type { JsonObject } from '../../events/json.ts';
import { memoOf } from '../../events/memo.ts';
import { isRead, NotAppliedError, StaleError, type Tool } from '../guard/tool.ts';
import type { AuditedLog } from './audited-log.ts';
import type { ReconcileFault, RunEnding, RunFault, ToolChange } from './steps.ts';
import type { TargetTool } from './target.ts';

/** What a process's tools do during the current step, and whether one `ran`. `ranOn` is the resource of the first write. */
export type PlannedFaults = {
  fault?: RunFault;
  reconcile?: ReconcileFault;
  previewFails?: boolean;
  ran?: boolean;
  ranOn?: string;
};

// Made once: a stack trace costs more than a whole step.
const LOST = new Error('The connection broke');
const ERRORS: Partial<Record<RunEnding, Error>> = {
  failure: new NotAppliedError('The service is unavailable'),
  stale: new StaleError('The data is out of date'),
  'lost before': LOST,
};

const withNewSchema = memoOf((input: Tool['input']) => input.describe(`${input.description ?? ''} (revised)`));

/** The world behind the tools. It records each effect in the log, and does nothing real. */
export class Service {
  /** Runs that have not ended, oldest first. */
  readonly held: { began: number; release(ending: RunEnding): void }[] = [];
  /** The keys that have taken effect, and those that the service would not apply again. */
  readonly #landed = new Set<string>();
  readonly #honoured = new Set<string>();
  /** How often each resource has been changed. Previews and reads show it. */
  readonly #revisions = new Map<string, number>();
  readonly #log: AuditedLog;

  constructor(log: AuditedLog) {
    this.#log = log;
  }

  change(resource: string): void {
    this.#revisions.set(resource, this.revisionOf(resource) + 1);
  }

  revisionOf(resource: string): number {
    return this.#revisions.get(resource) ?? 0;
  }

  /** A copy of every revision as it is now. */
  revisions(): ReadonlyMap<string, number> {
    return new Map(this.#revisions);
  }

  tool(rules: TargetTool, change: ToolChange | undefined, plan: () => PlannedFaults): Tool {
    const { reconciles, previews, ...onlyRules } = rules;
    const keyed = !!rules.keyed !== (change === 'keys');
    const resourceOf = (args: unknown) => (rules.writes ?? rules.reads)?.(args).resource ?? rules.name;
    const end = (args: unknown, key: string, ending: RunEnding) => {
      if (ERRORS[ending]) throw ERRORS[ending];
      if (isRead(rules)) return this.revisionOf(resourceOf(args));
      if (!(keyed && this.#honoured.has(key))) {
        if (keyed) this.#honoured.add(key);
        this.#landed.add(key);
        this.change(resourceOf(args));
        // The guard has made sure that a write's arguments are a JSON object.
        const data = { tool: rules.name, args: args as JsonObject, key, patches: [] };
        this.#log.record({ type: 'effect.applied', data });
      }
      if (ending === 'lost after') throw LOST;
      return 'done';
    };
    const hold = () => new Promise<RunEnding>((release) => this.held.push({ began: this.#log.head.seq, release }));
    return {
      ...onlyRules,
      keyed,
      input: change === 'schemas' ? withNewSchema(rules.input) : rules.input,
      run: (args, { idempotencyKey, repeated }) => {
        // The step's faults are meant for the agent's own call.
        if (repeated) return end(args, idempotencyKey, 'ok');
        const { fault = 'ok' } = Object.assign(plan(), { ran: true });
        if (!isRead(rules)) plan().ranOn ??= resourceOf(args);
        if (fault !== 'held' && fault !== 'timed out') return end(args, idempotencyKey, fault);
        return hold().then((ending) => end(args, idempotencyKey, ending));
      },
      preview: previews
        ? (args) => {
            if (plan().previewFails) throw LOST;
            return { title: rules.name, before: this.revisionOf(resourceOf(args)) };
          }
        : undefined,
      // Reads never drift here, so the guard need not wait to find that out.
      dependsOn: previews ? (args, reads) => reads.filter(({ resource }) => resource === resourceOf(args)) : undefined,
      reconcile: reconciles
        ? (_, { idempotencyKey }) => {
            const { reconcile: fault } = plan();
            if (fault === 'held') return hold().then(() => false);
            return !fault && this.#landed.has(idempotencyKey) && 'found';
          }
        : undefined,
    };
  }
}
