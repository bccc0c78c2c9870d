import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Approval, approvalMachine } from '../../machines/guard/approval.ts';
import { waitsToGoLive } from '../../machines/guard/gate.ts';
import { instancesOf } from '../../machines/guard/known.ts';
import type { ApprovalSummary } from '../../snapshots/approvals.ts';
import type { Conversation } from '../../snapshots/conversation.ts';
import { LateCalls } from './late-calls.ts';
import { type Ledger, look } from './ledger.ts';
import { watcherOf } from './log-watcher.ts';

/** How a toolbox waits for a person. In real use it watches the log. In a simulation it moves the clock. */
export type WaitStrategy = {
  /** Called for each request, before the model is told the request's state. */
  requested?(id: string): Promise<void>;
  /**
   * Ends once the approval is no longer pending, once it has waited long enough, or on `signal`. The wait
   * began at `since`, by `performance.now()`.
   */
  forDecision(id: string, signal?: AbortSignal, since?: number): Promise<void>;
  /** Ends once the writes that are running now have ended, or on `signal`. */
  forWrites?(signal?: AbortSignal): Promise<void>;
  /** With it, a call that is granted after its wait is still run, unless `until` has aborted. */
  late?: { calls: LateCalls; until?: AbortSignal };
  /** Changes how an approval is shown to the model. */
  shown?(approval: ApprovalSummary): ApprovalSummary;
};

/** An approval as it stands now, once what has lapsed is recorded. */
export const approvalNow = (ledger: Ledger, id: string): Promise<Approval | undefined> =>
  look(ledger, (state) => state.approvals.get(id), { approval: id });

const RETRY_STORE_MS = 1000;

const isDecided = (id: string) => (state: Conversation) =>
  !waitsToGoLive(state, id) &&
  (!instancesOf(state, approvalMachine).unsettled.has(id) || state.approvals.get(id)?.value !== 'pending');

/** Waits in real time. With `runLateUntil`, it goes on watching for the calls whose wait has ended. */
export function waitByPolling(ledger: Ledger, waitMs: number, runLateUntil?: AbortSignal): WaitStrategy {
  const watcher = watcherOf(ledger);
  const forDecision: WaitStrategy['forDecision'] = (id, signal, since = performance.now()) =>
    watcher.until(isDecided(id), since + waitMs - performance.now(), signal);
  if (!runLateUntil || waitMs === 0) return { forDecision };
  return {
    forDecision,
    forWrites(signal) {
      const running = [...ledger.state.running];
      return watcher.until((state) => !running.some((subject) => state.running.has(subject)), waitMs, signal);
    },
    late: watchedLateCalls(ledger, runLateUntil),
  };
}

function watchedLateCalls(ledger: Ledger, given: AbortSignal): WaitStrategy['late'] {
  // Every pending call listens to the signal, and Node warns of more than ten listeners.
  const until = AbortSignal.any([given]);
  setMaxListeners(0, until);
  const watched = new Set<string>();

  async function finishOnceDecided(id: string): Promise<void> {
    if (watched.has(id)) return;
    watched.add(id);
    // The call outlasts an outage of the store.
    const wait = (): Promise<void> =>
      watcherOf(ledger)
        .until(isDecided(id), Infinity, until)
        .catch(() => sleep(RETRY_STORE_MS, undefined, { ref: false }).then(wait));
    await wait();
    watched.delete(id);
    if (!until.aborted) await calls.finish(id);
  }
  const calls = new LateCalls(finishOnceDecided);
  return { calls, until };
}
