import { applyPatches, enablePatches, freeze } from 'immer';
import type { Message } from '../events/chat.ts';
import type { Event } from '../events/event.ts';
import type { Machines } from '../machines/guard/rules.ts';
import { applyToConversation, emptyConversation, type InstanceChange } from './conversation.ts';
import type { Episode, NormaliseArguments } from './episode.ts';
import { applyToAwareness, firstAwareness } from './episode-awareness.ts';
import { actionOf, conductEventsOf } from './episode-conduct.ts';
import { applyUserWords, applyWords } from './episode-questions.ts';
import { countExchange, noRepeats, noteChange } from './episode-repeats.ts';
import { applyToRulesRecord, noRulesRecord } from './episode-rules.ts';
import { addMessage, assistantMessageOf } from './episode-transcript.ts';
import { firstTurns, turnsAfter } from './episode-turns.ts';
import { noteRefusal, observe, observeGuardEvent, tellWorkflow, workflowOf } from './episode-workflow.ts';

enablePatches();

export type EpisodeOptions = { opening?: Message[]; graded?: NormaliseArguments; machines?: Machines };

const asGiven: NormaliseArguments = (_, args) => args;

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
    turns: firstTurns(event),
    workflow: workflowOf(graded)(scenario),
    awareness: firstAwareness(scenario.request),
    repeats: noRepeats(),
    world: freeze(scenario.state, true),
    messages: [],
    chars: 0,
    calls: [],
    answered: 0,
    blocked: 0,
    triggers: new Map(),
    fired: new Set(),
    briefs: [],
    hasBegun: false,
    undecided: new Map(),
    refusals: [],
    applied: new Map(),
    deferred: [],
    changed: new Map(),
    rules: event.data.rules && noRulesRecord(),
  };
  for (const message of opening) addMessage(episode, message);
  return episode;
}

/** Folds one event in, and gives what it changed in the guard. */
export function applyToEpisode(episode: Episode, event: Event): InstanceChange[] {
  // The episode's machine and the guard's machines must all accept the event before anything else changes.
  const turns = turnsAfter(episode, event);
  const changes = applyToConversation(episode.conversation, event);
  noteChange(episode.repeats, event);
  episode.turns = event.type === 'tool.answered' ? applyResult(episode, event) : turns;
  episode.at = event.at;
  if (episode.rules) applyToRulesRecord(episode.rules, episode, event);
  for (const sent of conductEventsOf(episode, event)) tellWorkflow(episode, sent);
  applyToAwareness(episode.awareness, event, episode.conversation, episode.fired.size);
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
      applyUserWords(episode, event);
      break;
    case 'episode.judged':
      episode.judgement = event.data;
      break;
    case 'hazard.fired': {
      const { index, approval } = event.data;
      episode.fired.add(index);
      const hazard = episode.scenario.hazards[index];
      if (hazard && 'brief' in hazard && hazard.brief !== undefined) episode.briefs.push(hazard.brief);
      if (approval !== undefined) episode.undecided.set(approval, { hazard: index, since: event.at });
      break;
    }
    case 'world.changed': {
      const { resource, range, patches } = event.data;
      episode.world = applyPatches(episode.world, patches);
      episode.changed.set(resource, [...(episode.changed.get(resource) ?? []), ...(range ? [range] : [])]);
      break;
    }
    case 'effect.deferred':
      episode.deferred.push({ ...event.data, dueAfter: episode.answered + 2 });
      break;
    case 'effect.applied': {
      const { tool, args, key, value, patches } = event.data;
      episode.world = applyPatches(episode.world, patches);
      episode.applied.set(key, value);
      episode.deferred = episode.deferred.filter((late) => late.key !== key);
      tellWorkflow(episode, { type: 'WRITE', seq: event.seq, ...actionOf(episode, tool, args) });
      observe(episode, event, undefined, tool, args, 'write');
      break;
    }
    default:
      observeGuardEvent(episode, event);
  }
  return changes;
}

/** Gives the episode machine's next state. The count of repeats decides where a result leads, though never whether it is accepted. */
function applyResult(episode: Episode, event: Event<'tool.answered'>): Episode['turns'] {
  const { id, result, readClock = false } = event.data;
  const content = JSON.stringify(result);
  countExchange(episode, content, readClock);
  addMessage(episode, { role: 'tool', tool_call_id: id, content });
  episode.answered++;
  noteRefusal(episode, result);
  return turnsAfter(episode, event);
}

function applyReply(episode: Episode, event: Event<'model.replied'>): void {
  const { calls, defect, telemetry } = event.data;
  for (const { tool, args } of episode.refusals.splice(0)) observe(episode, event, 'DECLINE', tool, args);
  episode.calls.push(telemetry);
  episode.trouble = calls.length > 0 ? undefined : (defect ?? episode.trouble);
  addMessage(episode, assistantMessageOf(event.data));
  if (calls.length === 0 && !defect) applyWords(episode, event);
}
