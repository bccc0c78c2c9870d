import { setTimeout as sleep } from 'node:timers/promises';
import type { Approval } from '../../machines/guard/approval.ts';
import type { ApprovalSummary } from '../../snapshots/approvals.ts';
import { type Ledger, look } from './ledger.ts';

/** How a toolbox waits for a person. In real use it watches the log. In a simulation it moves the clock. */
export type WaitStrategy = {
  /** Called for each request, before the model is told the request's state. */
  requested?(id: string): Promise<void>;
  /** Ends once the approval is no longer pending, once it has waited long enough, or on `signal`. */
  forDecision(id: string, signal?: AbortSignal): Promise<void>;
  /** Changes how an approval is shown to the model. */
  shown?(approval: ApprovalSummary): ApprovalSummary;
};

/** An approval as it stands now, once what has lapsed is recorded. */
export const approvalNow = (ledger: Ledger, id: string): Promise<Approval | undefined> =>
  look(ledger, (state) => state.approvals.get(id), { approval: id });

const FIRST_PAUSE_MS = 5;
const LONGEST_PAUSE_MS = 100;

/** The decision may come from any process, so the log is read again and again. */
export const waitByPolling = (ledger: Ledger, waitMs: number): WaitStrategy => ({
  async forDecision(id, signal) {
    const deadline = performance.now() + waitMs;
    for (let pauseMs = FIRST_PAUSE_MS; !signal?.aborted; pauseMs = Math.min(2 * pauseMs, LONGEST_PAUSE_MS)) {
      const leftMs = deadline - performance.now();
      if (leftMs <= 0 || (await approvalNow(ledger, id))?.value !== 'pending') return;
      await sleep(Math.min(pauseMs, leftMs));
    }
  },
});
