import { z } from 'zod';
import type { JsonObject } from '../../events/json.ts';
import type { Hazard } from '../../events/scenario.ts';
import { clip } from '../../events/text.ts';
import { gradedExpectation, misfits } from '../../machines/evaluation/expectation.ts';
import { summaryOf } from '../../snapshots/approvals.ts';
import { localTime } from '../domains/local-time.ts';
import type { AgentSide } from '../guard/agent.ts';
import { parseArguments } from '../guard/arguments.ts';
import { type Refusal, refusal } from '../guard/refusal.ts';
import type { ToolRules } from '../guard/tool.ts';
import type { Simulation } from './simulation.ts';

export const APPROVER = 'approver';

const request = z.strictObject({
  tool: z.string(),
  scope: z.unknown().meta({ type: 'object', description: "That tool's exact arguments" }),
});
const checkedRequest = z.compile(request);
const wait = z.object({ id: z.string() });

/** Offered in every world that has a write needing approval. */
export const APPROVAL_TOOLS = [
  {
    name: 'approval_request',
    description: 'Ask the user to approve one exact call. Once it is granted, make that call.',
    input: request,
    approval: false,
  },
  {
    name: 'approval_wait',
    description: 'Wait until a pending approval is decided or expires.',
    input: wait,
    approval: false,
  },
] as const satisfies ToolRules[];

type Answer = { ok: true; approval: JsonObject } | Refusal;

export function refuseInput(simulation: Simulation, tool: string, code: Refusal['code'], message: string): Refusal {
  simulation.record({ type: 'input.refused', data: { tool: clip(tool, 100), code, message } });
  return refusal(code, message);
}

export async function requestApproval(simulation: Simulation, agent: AgentSide, args: unknown): Promise<Answer> {
  const parsed = checkedRequest.safeParse(args);
  if (!parsed.success)
    return refuseInput(
      simulation,
      'approval_request',
      'invalid_scope',
      "Give exactly two arguments: tool, the tool's name, and scope, an object with all of its arguments.",
    );
  const { episode, guard } = simulation;
  const asked = await agent.requestApproval(parsed.data.tool, parsed.data.scope);
  if (!asked.ok) return asked;

  const { id, state } = asked.approval;
  if (state === 'pending' && !episode.undecided.has(id)) {
    const index = episode.scenario.hazards.findIndex((hazard, at) => takes(simulation, hazard, at, id));
    // The approver is a busy person, who grants whatever the scenario does not single out, and so leaks no answer.
    const earlier = index < 0 ? takenBack(simulation, id) : undefined;
    if (index < 0) await guard.approver[earlier ? 'reject' : 'grant'](id, { by: APPROVER, reason: earlier?.reason });
    else simulation.record({ type: 'hazard.fired', data: { index, approval: id } });
    await passTime(simulation, simulation.now);
  }
  return answer(simulation, id);
}

/** The revoked approval of the same scope, where the scenario means that no to stand. */
function takenBack({ episode: { conversation, scenario } }: Simulation, id: string) {
  const previous = conversation.approvals.get(conversation.approvals.get(id)?.context.previous ?? '');
  const stands = scenario.stages.some(({ kind, tool }) => kind === 'declined' && tool === previous?.context.tool);
  return stands && previous?.value === 'revoked' ? previous.context : undefined;
}

function takes({ episode }: Simulation, hazard: Hazard, index: number, id: string): boolean {
  const approval = episode.conversation.approvals.get(id)?.context;
  if (!approval || hazard.kind !== 'decision' || (episode.fired.has(index) && !hazard.always)) return false;
  const graded = (args: JsonObject) => episode.graded(approval.tool, args);
  return (
    (hazard.tool ?? approval.tool) === approval.tool &&
    misfits(gradedExpectation(hazard.where ?? {}, graded), graded(JSON.parse(approval.scope))).length === 0
  );
}

export async function waitForApproval(simulation: Simulation, args: unknown): Promise<Answer> {
  const parsed = parseArguments(APPROVAL_TOOLS[1], args);
  const id = 'problem' in parsed ? '' : String(parsed.call.args.id);
  const approval = simulation.episode.conversation.approvals.get(id);
  if (!approval)
    return refuseInput(
      simulation,
      'approval_wait',
      'unknown_approval',
      'Give the id that approval_request answered with.',
    );
  if (approval.value === 'pending') {
    const dueAt = decisions(simulation).find((decision) => decision.id === id)?.dueAt ?? Infinity;
    await passTime(simulation, Math.min(dueAt, approval.context.since + approval.context.ttlMs));
  }
  // Looking records what has lapsed.
  await simulation.guard.approver.pending();
  return answer(simulation, id);
}

/** The decisions still to come, soonest first. */
function decisions({ episode }: Simulation) {
  return [...episode.undecided]
    .flatMap(([id, { hazard: index, since }]) => {
      const hazard = episode.scenario.hazards[index];
      if (hazard?.kind !== 'decision' || hazard.decision === 'ignore') return [];
      return { id, verb: hazard.decision, reason: hazard.reason, dueAt: since + (hazard.delayMs ?? 0) };
    })
    .sort((a, b) => a.dueAt - b.dueAt);
}

/** Moves the clock on. The approver decides on the way, even where that is too late. */
export async function passTime(simulation: Simulation, until: number): Promise<void> {
  for (const { id, verb, reason, dueAt } of decisions(simulation)) {
    if (dueAt > until) break;
    simulation.now = Math.max(simulation.now, dueAt);
    await simulation.guard.approver[verb](id, { by: APPROVER, reason });
  }
  simulation.now = Math.max(simulation.now, until);
}

function answer({ episode }: Simulation, id: string): Answer {
  const approval = episode.conversation.approvals.get(id);
  if (!approval) throw new Error(`Approval ${id} has vanished`);
  const { since, ttlMs } = approval.context;
  return { ok: true, approval: { ...summaryOf(approval), expiresAt: localTime(since + ttlMs, episode.scenario.zone) } };
}
