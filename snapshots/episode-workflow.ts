import type { Event } from '../events/event.ts';
import type { Call } from '../events/guard-events.ts';
import type { JsonObject } from '../events/json.ts';
import { memoOf } from '../events/memo.ts';
import type { Scenario, Trigger } from '../events/scenario.ts';
import { gradedExpectation } from '../machines/evaluation/expectation.ts';
import type { StageEventType } from '../machines/evaluation/stages.ts';
import { beginWorkflow, type WorkflowEvent } from '../machines/evaluation/workflow.ts';
import { splitSubject } from '../machines/guard/binding.ts';
import { send } from '../machines/step.ts';
import type { Episode, NormaliseArguments } from './episode.ts';

/** A workflow only observes, so an event for which it has no transition changes nothing. */
export function tellWorkflow(episode: Episode, event: WorkflowEvent): void {
  if (event.type === 'TRY') episode.hasBegun = true;
  episode.workflow = send(episode.workflow, event);
}

/** Tells the stages what happened, if there is a `type`, and counts the `trigger` that hazards may wait for. */
export function observe(
  episode: Episode,
  { seq }: Event,
  type: StageEventType | undefined,
  tool: string | undefined,
  args: JsonObject,
  trigger?: Trigger['after'],
): void {
  if (type && episode.scenario.stages.some((stage) => stage.tool === tool))
    tellWorkflow(episode, { type, seq, tool, args: episode.graded(tool, args) });
  if (!trigger) return;
  for (const key of [trigger, `${trigger} ${tool}`]) episode.triggers.set(key, (episode.triggers.get(key) ?? 0) + 1);
}

/** Each repeat of a scenario begins with the same workflow. */
export const workflowOf = memoOf((graded: NormaliseArguments) =>
  memoOf(({ stages }: Scenario) =>
    beginWorkflow(
      stages.map((stage) => ({
        ...stage,
        expect: gradedExpectation(stage.expect, (args) => graded(stage.tool, args)),
      })),
    ),
  ),
);

/** For each event of an approval: the event for the workflow, and the trigger for hazards. */
const APPROVAL_EVENTS = {
  'approval.requested': ['ASK', 'request'],
  'approval.granted': ['GRANT', 'grant'],
  'approval.rejected': [],
  'approval.revoked': [],
  'approval.expired': ['LAPSE'],
  'approval.outdated': ['LAPSE'],
} as const;

/** A read of one day is no news of a change on another. */
function noteChangesSeen({ changed }: Episode, { resource, range }: Call): void {
  const unseen = range && changed.get(resource)?.filter(([start, end]) => end <= range[0] || start >= range[1]);
  if (unseen?.length) changed.set(resource, unseen);
  else changed.delete(resource);
}

/** Applies one of the guard's events to the workflow, the triggers and the episode's counts. */
export function observeGuardEvent(episode: Episode, event: Event): void {
  switch (event.type) {
    case 'input.refused':
      episode.blocked++;
      break;
    case 'write.refused': {
      episode.blocked++;
      const { call, code } = event.data;
      // Under the on-call protocol, the result names the approval, and `noteRefusal` finds it there.
      if ((code === 'approval_rejected' || code === 'approval_revoked') && !call.onCall) episode.refusals.push(call);
      break;
    }
    case 'resource.staled':
      // The agent has been told, and from now on the guard says which ranges it must read.
      if (episode.changed.has(event.data.resource)) episode.changed.set(event.data.resource, []);
      break;
    case 'read.succeeded':
      noteChangesSeen(episode, event.data.call);
      observe(episode, event, 'READ', event.data.call.tool, event.data.call.args, 'read');
      break;
    case 'write.failed':
    case 'write.lost': {
      const { tool, scope } = splitSubject(episode.conversation.subjects.get(event.data.id) ?? '');
      observe(episode, event, event.type === 'write.lost' ? 'LOSE' : undefined, tool, scope, 'setback');
      break;
    }
    case 'decision.refused':
      episode.undecided.delete(event.data.ruling.id);
      break;
    case 'approval.requested':
    case 'approval.granted':
    case 'approval.rejected':
    case 'approval.revoked':
    case 'approval.expired':
    case 'approval.outdated': {
      const [sent, trigger] = APPROVAL_EVENTS[event.type];
      const approval = episode.conversation.approvals.get(event.data.id)?.context;
      if (approval) observe(episode, event, sent, approval.tool, JSON.parse(approval.scope), trigger);
      if (sent !== 'LAPSE') episode.undecided.delete(event.data.id);
    }
  }
}

/** Notes a tool result that tells the agent of a rejected or revoked approval. */
export function noteRefusal({ conversation, refusals }: Episode, { approval }: JsonObject): void {
  const { id, state } = Object(approval);
  const refused = state === 'rejected' || state === 'revoked' ? conversation.approvals.get(id)?.context : undefined;
  if (refused) refusals.push({ tool: refused.tool, args: JSON.parse(refused.scope) });
}
