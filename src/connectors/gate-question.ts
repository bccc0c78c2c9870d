import { setTimeout as sleep } from 'node:timers/promises';
import type { GateQuestion } from '../guard/going-live.ts';
import type { Approver } from '../guard/open-approver.ts';

export type ConnectorQuestion = GateQuestion & { conversation: string };

const POLL_MS = 100;
/** A call that still waits is rehearsed well within this time. */
const REHEARSAL_MS = 3000;
const CHECK_MS = 60_000;

/** After a grant in dry run, waits for the rehearsal and the check. It gives their question, or the part that is missing. */
export async function awaitGateQuestion(
  approver: Approver,
  id: string,
  { signal, onChecking }: { signal?: AbortSignal; onChecking?(): void } = {},
): Promise<ConnectorQuestion | { missing: 'rehearsal' | 'check' }> {
  const began = performance.now();
  let isChecking = false;
  while (performance.now() - began < (isChecking ? CHECK_MS : REHEARSAL_MS)) {
    const question = (await approver.gateQuestions()).find((each) => each.id === id);
    if (question?.state === 'open') return question;
    if (isChecking && !question) break;
    if (question && !isChecking) onChecking?.();
    isChecking = question !== undefined;
    await sleep(POLL_MS, undefined, { signal });
  }
  return { missing: isChecking ? 'check' : 'rehearsal' };
}
