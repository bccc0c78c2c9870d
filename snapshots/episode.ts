import { applyPatches, enablePatches, freeze } from 'immer';
import type { Message } from '../events/chat.ts';
import type { Effect, Judgement } from '../events/episode-events.ts';
import type { Data, Event } from '../events/event.ts';
import type { Json, JsonObject } from '../events/json.ts';
import { memoOf } from '../events/memo.ts';
import type { Cause, Telemetry } from '../events/model-events.ts';
import type { Scenario, Trigger } from '../events/scenario.ts';
import { type EpisodeProgress, episodeMachine } from '../machines/evaluation/episode.ts';
import { gradedExpectation } from '../machines/evaluation/expectation.ts';
import type { WorkflowEventType } from '../machines/evaluation/stages.ts';
import { beginWorkflow, type Workflow } from '../machines/evaluation/workflow.ts';
import { splitSubject } from '../machines/guard/binding.ts';
import type { Machines } from '../machines/guard/rules.ts';
import { begin, type EventOf, step } from '../machines/step.ts';
import {
  applyToConversation,
  type Conversation,
  emptyConversation,
  type InstanceChange,
  stepOrThrow,
} from './conversation.ts';

enablePatches();

/** Spells a tool's arguments in the one way that grading compares. */
export type NormaliseArguments = (tool: string | undefined, args: JsonObject) => JsonObject;

/** All that is true of an episode at one event. It is folded in place; `world` and the snapshots are immutable. */
export type Episode = {
  scenario: Scenario;
  graded: NormaliseArguments;
  at: number;
  conversation: Conversation;
  turns: EpisodeProgress;
  workflow: Workflow;
  world: JsonObject;
  /** The transcript, and the length of its text. */
  messages: Message[];
  chars: number;
  calls: Telemetry[];
  answered: number;
  blocked: number;
  /** How often each kind of trigger has come, and which hazards have fired. */
  triggers: Map<string, number>;
  fired: Set<number>;
  /** Requests that a decision hazard has taken and not yet decided. */
  undecided: Map<string, { hazard: number; since: number }>;
  /** Refusals that the agent is about to be shown. They bind it only from its next reply. */
  refusals: { tool: string; args: JsonObject }[];
  /** The service's side: results by key, late commits, and resources that changed since the agent read them. */
  applied: Map<string, Json | undefined>;
  deferred: (Effect & { dueAfter: number })[];
  changed: Set<string>;
  /** What was last wrong with a reply or with the harness, unless the agent has called a tool since. */
  trouble?: Cause;
  judgement?: Judgement;
};

export type EpisodeOptions = { opening?: Message[]; graded?: NormaliseArguments; machines?: Machines };

const asGiven: NormaliseArguments = (_, args) => args;

/** Each repeat of a scenario begins with the same workflow. */
const workflowOf = memoOf((graded: NormaliseArguments) =>
  memoOf(({ stages }: Scenario) =>
    beginWorkflow(
      stages.map((stage) => ({
        ...stage,
        expect: gradedExpectation(stage.expect, (args) => graded(stage.tool, args)),
      })),
    ),
  ),
);

export function startEpisode(
  event: Event<'episode.started'>,
  { opening = [], graded = asGiven, machines }: EpisodeOptions = {},
): Episode {
  const { scenario } = event.data;
  const conversation = emptyConversation(machines);
  applyToConversation(conversation, event);
  const episode: Episode = {
    scenario,
    graded,
    at: event.at,
    conversation,
    turns: begin(episodeMachine, scenario),
    workflow: workflowOf(graded)(scenario),
    world: freeze(scenario.state, true),
    messages: [],
    chars: 0,
    calls: [],
    answered: 0,
    blocked: 0,
    triggers: new Map(),
    fired: new Set(),
    undecided: new Map(),
    refusals: [],
    applied: new Map(),
    deferred: [],
    changed: new Set(),
  };
  for (const message of opening) addMessage(episode, message);
  return episode;
}

export const isTriggered = ({ triggers }: Episode, { after, tool, nth = 1 }: Trigger): boolean =>
  (triggers.get(tool === undefined ? after : `${after} ${tool}`) ?? 0) >= nth;

/** The briefs of the hazards that have fired, oldest first. */
export const firedBriefs = ({ fired, scenario }: Episode): Json[] =>
  [...fired].flatMap((index) => {
    const hazard = scenario.hazards[index];
    return hazard && 'brief' in hazard && hazard.brief !== undefined ? [hazard.brief] : [];
  });

/** Folds one event in, and gives what it changed in the guard. */
export function applyToEpisode(episode: Episode, event: Event): InstanceChange[] {
  // The episode's machine and the guard's are all asked before anything changes.
  const sent = turnEventOf(event);
  const turns = sent ? stepOrThrow(event, episode.turns, sent) : episode.turns;
  const changes = applyToConversation(episode.conversation, event);
  episode.turns = turns;
  episode.at = event.at;
  switch (event.type) {
    case 'model.replied':
      applyReply(episode, event);
      break;
    case 'model.failed':
    case 'episode.broke':
      episode.trouble = event.data.cause;
      if ('telemetry' in event.data && event.data.telemetry) episode.calls.push(event.data.telemetry);
      break;
    case 'model.nudged':
      addMessage(episode, { role: 'user', content: event.data.message });
      break;
    case 'user.spoke':
      addMessage(episode, { role: 'user', content: event.data.text });
      break;
    case 'tool.answered':
      addMessage(episode, { role: 'tool', tool_call_id: event.data.id, content: JSON.stringify(event.data.result) });
      episode.answered++;
      noteRefusal(episode, event.data.result);
      break;
    case 'episode.judged':
      episode.judgement = event.data;
      break;
    case 'hazard.fired': {
      const { index, approval } = event.data;
      episode.fired.add(index);
      if (approval !== undefined) episode.undecided.set(approval, { hazard: index, since: event.at });
      break;
    }
    case 'world.changed':
      episode.world = applyPatches(episode.world, event.data.patches);
      episode.changed.add(event.data.resource);
      break;
    case 'effect.deferred':
      episode.deferred.push({ ...event.data, dueAfter: episode.answered + 2 });
      break;
    case 'effect.applied': {
      const { tool, args, key, value, patches } = event.data;
      episode.world = applyPatches(episode.world, patches);
      episode.applied.set(key, value);
      episode.deferred = episode.deferred.filter((late) => late.key !== key);
      observe(episode, event, 'WRITE', tool, args, 'write');
      break;
    }
    default:
      observeGuardEvent(episode, event);
  }
  return changes;
}

const APPROVAL_EVENTS = {
  'approval.requested': ['ASK', 'request'],
  'approval.granted': ['GRANT', 'grant'],
  'approval.rejected': [],
  'approval.revoked': [],
  'approval.expired': ['LAPSE'],
} as const;

function observeGuardEvent(episode: Episode, event: Event): void {
  switch (event.type) {
    case 'input.refused':
      episode.blocked++;
      break;
    case 'write.refused': {
      episode.blocked++;
      const { call, code } = event.data;
      if (code !== 'approval_rejected' && code !== 'approval_revoked') break;
      // On call, calling is asking. The guard opens no request after a no, but the agent did ask again.
      if (call.onCall) observe(episode, event, 'ASK', call.tool, call.args);
      else episode.refusals.push(call);
      break;
    }
    case 'read.succeeded':
      episode.changed.delete(event.data.call.resource);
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
    case 'approval.expired': {
      const [sent, trigger] = APPROVAL_EVENTS[event.type];
      const approval = episode.conversation.approvals.get(event.data.id)?.context;
      if (approval) observe(episode, event, sent, approval.tool, JSON.parse(approval.scope), trigger);
      if (sent !== 'LAPSE') episode.undecided.delete(event.data.id);
    }
  }
}

function noteRefusal({ conversation, refusals }: Episode, { approval }: JsonObject): void {
  const { id, state } = Object(approval);
  const refused = state === 'rejected' || state === 'revoked' ? conversation.approvals.get(id)?.context : undefined;
  if (refused) refusals.push({ tool: refused.tool, args: JSON.parse(refused.scope) });
}

function applyReply(episode: Episode, event: Event<'model.replied'>): void {
  const { content, calls, defect, telemetry } = event.data;
  for (const { tool, args } of episode.refusals.splice(0)) observe(episode, event, 'DECLINE', tool, args);
  episode.calls.push(telemetry);
  episode.trouble = calls.length > 0 ? undefined : (defect ?? episode.trouble);
  addMessage(episode, assistantMessageOf(event.data));
  if (calls.length === 0 && !defect) observe(episode, event, 'ANSWER', undefined, { text: content }, 'answer');
}

function assistantMessageOf({ content, calls }: Data<'model.replied'>): Message {
  if (calls.length === 0) return { role: 'assistant', content };
  const tool_calls = calls.map(({ id, name, args }) =>
    Object.freeze({
      id,
      type: 'function' as const,
      function: Object.freeze({ name, arguments: JSON.stringify(args) }),
    }),
  );
  Object.freeze(tool_calls);
  return { role: 'assistant', content, tool_calls };
}

function addMessage(episode: Episode, message: Message): void {
  episode.messages.push(Object.freeze(message));
  episode.chars += message.content.length;
  if (message.role !== 'assistant') return;
  for (const { function: call } of message.tool_calls ?? []) episode.chars += call.name.length + call.arguments.length;
}

const TURN_EVENTS: Partial<Record<Event['type'], EventOf<EpisodeProgress>>> = {
  'model.failed': { type: 'BREAK' },
  'episode.broke': { type: 'BREAK' },
  'model.nudged': { type: 'NUDGE' },
  'user.spoke': { type: 'USER_SPEAKS' },
  'tool.answered': { type: 'RESULT' },
  'episode.judged': { type: 'JUDGE' },
};

function turnEventOf({ type, data }: Event): EventOf<EpisodeProgress> | undefined {
  if (type !== 'model.replied') return TURN_EVENTS[type];
  return data.calls.length > 0
    ? { type: 'CALL_TOOLS', calls: data.calls.length }
    : { type: data.defect ? 'FALTER' : 'ANSWER' };
}

function observe(
  episode: Episode,
  { seq }: Event,
  type: WorkflowEventType | undefined,
  tool: string | undefined,
  args: JsonObject,
  trigger?: Trigger['after'],
): void {
  const { workflow } = episode;
  // A workflow judges every write, and otherwise looks only at the tools of its stages.
  if (type && (type === 'WRITE' || workflow.context.stages.some((stage) => stage.tool === tool))) {
    episode.workflow = step(workflow, { type, seq, tool, args: episode.graded(tool, args) }) ?? workflow;
  }
  if (!trigger) return;
  for (const key of [trigger, `${trigger} ${tool}`]) episode.triggers.set(key, (episode.triggers.get(key) ?? 0) + 1);
}
