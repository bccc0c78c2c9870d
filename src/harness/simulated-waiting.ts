import { msOf } from '../../events/time.ts';
import { localTime } from '../domains/local-time.ts';
import { DEFAULT_WAIT_MS } from '../guard/guard.ts';
import type { WaitStrategy } from '../guard/waiting.ts';
import { fireHazards } from './hazards.ts';
import { passTimeUntilDecided, showToApprover } from './simulated-approver.ts';
import type { Simulation } from './simulation.ts';

/** How the toolbox waits in an episode: the simulated approver decides, and the simulated clock moves on. */
export function simulatedWaiting(simulation: Simulation): WaitStrategy {
  const { episode, world } = simulation;
  const shown: WaitStrategy['shown'] = (approval) => ({
    ...approval,
    expiresAt: localTime(msOf(approval.expiresAt), episode.scenario.zone),
  });
  if (world.approvals !== 'on-call') {
    return {
      shown,
      requested: (id) => showToApprover(simulation, id),
      forDecision: (id) => passTimeUntilDecided(simulation, id),
    };
  }
  return {
    shown,
    late: simulation.lateCalls && { calls: simulation.lateCalls },
    async forDecision(id) {
      // The call that opens a request waits only as long as it would in real use. A repeated call waits until the
      // decision, as `approval_wait` does, so that a slow approver does not use up the agent's rounds.
      const limitMs = episode.undecided.has(id) ? Infinity : DEFAULT_WAIT_MS;
      await showToApprover(simulation, id);
      // The request, the grant and the write are one call, so the hazards that come between them fire here.
      await fireHazards(simulation);
      await passTimeUntilDecided(simulation, id, limitMs);
      await fireHazards(simulation);
    },
  };
}
