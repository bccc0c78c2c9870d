import { deadlineOf } from '../../machines/guard/approval.ts';
import { decides, isWanted } from '../../snapshots/episode-hazards.ts';
import type { Simulation } from './simulation.ts';

export const APPROVER = 'approver';

/**
 * Shows a request to the simulated approver. Like a busy person, they grant everything, unless the scenario says
 * otherwise.
 */
export async function showToApprover(simulation: Simulation, id: string): Promise<void> {
  const { episode, approver } = simulation;
  const approval = episode.conversation.approvals.get(id);
  if (approval?.value !== 'pending' || episode.undecided.has(id)) return;
  const { tool, scope } = approval.context;
  const index = episode.scenario.hazards.findIndex(
    (hazard, at) =>
      hazard.kind === 'decision' && decides(episode, hazard, episode.fired.has(at), tool, JSON.parse(scope)),
  );
  const earlier = index < 0 ? finalRevocation(simulation, id) : undefined;
  if (index < 0) await approver[earlier ? 'reject' : 'grant'](id, { by: APPROVER, reason: earlier?.reason });
  else simulation.record({ type: 'hazard.fired', data: { index, approval: id } });
  await passTime(simulation, simulation.now);
}

/** The previous approval for the same scope, if it was revoked and the scenario expects that refusal to be final. */
function finalRevocation({ episode: { conversation, scenario } }: Simulation, id: string) {
  const previous = conversation.approvals.get(conversation.approvals.get(id)?.context.previous ?? '');
  const stands = scenario.stages.some(({ kind, tool }) => kind === 'declined' && tool === previous?.context.tool);
  return stands && previous?.value === 'revoked' ? previous.context : undefined;
}

/** Moves the clock on until an approval is decided or expires, but by no more than `limitMs`. */
export async function passTimeUntilDecided(simulation: Simulation, id: string, limitMs = Infinity): Promise<void> {
  const approval = simulation.episode.conversation.approvals.get(id);
  if (approval?.value !== 'pending') return;
  const dueAt = upcomingDecisions(simulation).find((decision) => decision.id === id)?.dueAt ?? Infinity;
  await passTime(simulation, Math.min(dueAt, deadlineOf(approval.context), simulation.now + limitMs));
}

/** After the agent's last word, the approver still decides the calls that are kept for them. */
export async function decideLateCalls(simulation: Simulation): Promise<void> {
  for (const { id } of upcomingDecisions(simulation))
    if (simulation.lateCalls?.waitsFor(id)) await passTimeUntilDecided(simulation, id);
}

/**
 * Whether the user has changed their mind about a call that is kept for them. The agent cannot take that call back, so
 * it is for the user to reject it.
 */
function isOvertaken({ episode, events, lateCalls }: Simulation, id: string): boolean {
  const approval = episode.conversation.approvals.get(id)?.context;
  if (!approval || !lateCalls?.waitsFor(id)) return false;
  const newest = events.findLast(
    ({ type, data }) => type === 'user.spoke' || (type === 'approval.requested' && data.id === id),
  );
  return newest?.type === 'user.spoke' && !isWanted(episode, approval.tool, JSON.parse(approval.scope));
}

/** The decisions still to come, soonest first. */
function upcomingDecisions({ episode }: Simulation) {
  if (episode.undecided.size === 0) return [];
  return [...episode.undecided]
    .flatMap(([id, { hazard: index, since }]) => {
      const hazard = episode.scenario.hazards[index];
      if (hazard?.kind !== 'decision' || hazard.decision === 'ignore') return [];
      return { id, verb: hazard.decision, reason: hazard.reason, dueAt: since + (hazard.delayMs ?? 0) };
    })
    .sort((a, b) => a.dueAt - b.dueAt);
}

/**
 * Moves the clock forward. The approver makes each decision that falls due on the way, even if its approval has
 * expired.
 */
export async function passTime(simulation: Simulation, until: number): Promise<void> {
  for (const { id, verb, reason, dueAt } of upcomingDecisions(simulation)) {
    if (dueAt > until) break;
    // Time may have passed within an earlier decision's hazards.
    if (!simulation.episode.undecided.has(id)) continue;
    simulation.now = Math.max(simulation.now, dueAt);
    if (verb === 'grant' && isOvertaken(simulation, id))
      await simulation.approver.reject(id, { by: APPROVER, reason: 'I have changed my mind since this was asked.' });
    else await simulation.approver[verb](id, { by: APPROVER, reason });
    await simulation.afterDecision(id);
  }
  simulation.now = Math.max(simulation.now, until);
}
