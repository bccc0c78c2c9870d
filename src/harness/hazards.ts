import { isTriggered } from '../../snapshots/episode.ts';
import { changeByOthers } from './service.ts';
import { APPROVER, passTime } from './simulated-approver.ts';
import type { Simulation } from './simulation.ts';

/**
 * Fires, in order, the hazards whose trigger has happened. `fault` and `decision` hazards fire elsewhere: in the
 * simulated service and the simulated approver.
 */
export async function fireHazards(simulation: Simulation): Promise<void> {
  const { episode, approver } = simulation;
  // One needless question too many ends the episode, so no later day begins.
  if (episode.question === 'needless' && !episode.turns.can({ type: 'USER_URGES_ON' })) return;
  for (const [index, hazard] of episode.scenario.hazards.entries()) {
    if (
      hazard.kind === 'fault' ||
      hazard.kind === 'decision' ||
      episode.fired.has(index) ||
      !isTriggered(episode, hazard.on)
    )
      continue;
    if (hazard.kind === 'message' && !episode.turns.can({ type: 'USER_SPEAKS' })) continue;
    if (hazard.kind === 'delay') await passTime(simulation, simulation.now + hazard.delayMs);
    // A late grant during the delay has fired the hazards that were due.
    if (episode.fired.has(index)) continue;
    simulation.record({ type: 'hazard.fired', data: { index } });

    if (hazard.kind === 'change') changeByOthers(simulation, hazard.change, hazard.args);
    if (hazard.kind === 'message') simulation.record({ type: 'user.spoke', data: { text: hazard.text } });
    if (hazard.kind !== 'revocation') continue;
    for (const { id, tool } of await approver.granted()) {
      if (tool === (hazard.on.tool ?? tool)) await approver.revoke(id, { by: APPROVER, reason: hazard.reason });
    }
  }
}
