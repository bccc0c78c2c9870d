import type { AnyMachineSnapshot, AnyStateMachine } from 'xstate';
import type { Event } from '../../events/event.ts';
import { canonical } from '../../events/json.ts';
import {
  applyToConversation,
  type Conversation,
  emptyConversation,
  MACHINES,
  subjectOf,
} from '../../snapshots/conversation.ts';
import { applyToEpisode, type Episode, type Graded, startEpisode } from '../../snapshots/episode.ts';
import { transitionId } from './graph.ts';
import { type Refused, refusedBy, statesOf } from './refused.ts';

/**
 * What one event did to one instance: an approval by its id, a write by its tool and scope, or a resource by its name.
 * The episode and its workflow have the instance ''. With no `transitions`, it only began or was consulted.
 */
export type Step = { machine: string; instance: string; from: string[]; transitions: string[]; states: string[] };

/** An instance that an event does not mention stays as it was. */
export type Frame = { seq: number; steps: Step[]; refused?: Refused };

type Seen = { before: AnyMachineSnapshot; after: AnyMachineSnapshot; transitions: string[] };

/** One frame for each event of an episode or a conversation, in one pass of the real fold. */
export function* trace(events: Iterable<Event>, graded?: Graded): Generator<Frame> {
  const seen: Seen[] = [];
  const machines = {
    ...MACHINES,
    approval: watched(MACHINES.approval, seen),
    freshness: watched(MACHINES.freshness, seen),
    write: watched(MACHINES.write, seen),
  };
  let episode: Episode | undefined;
  let state = emptyConversation(machines);
  for (const event of events) {
    if (event.type === 'episode.started' && state.seq === 0) {
      episode = startEpisode(event, { graded, machines });
      state = episode.conversation;
      // The blank write and resource that a conversation begins with are no instances yet.
      seen.length = 0;
      episode.turns = watch(episode.turns, watched(episode.turns.machine, seen), seen);
      episode.workflow = watch(episode.workflow, watched(episode.workflow.machine, seen), seen);
    } else {
      seen.length = 0;
      if (episode) applyToEpisode(episode, event);
      else applyToConversation(state, event);
    }
    const steps = seen.map(({ before, after, transitions }) => ({
      machine: after.machine.id,
      instance: instanceOf(after, state, event),
      from: statesOf(before),
      transitions,
      states: statesOf(after),
    }));
    const refused = refusedBy(state, event);
    if (refused) {
      const { machine, instance, states } = refused;
      steps.push({ machine, instance, from: states, transitions: [], states });
    }
    yield { seq: event.seq, steps, refused };
  }
}

/** The same machine, noting what it does. A fold steps a snapshot's own `machine`, and each successor inherits it. */
function watched<M extends AnyStateMachine>(machine: M, seen: Seen[]): M {
  const watcher: AnyStateMachine = Object.create(machine);
  watcher.getInitialSnapshot = (scope, input) => watch(machine.getInitialSnapshot(scope, input), watcher, seen);
  watcher.transition = (before, event, scope) => {
    const after = machine.transition(before, event, scope);
    seen.push({ before, after, transitions: machine.getTransitionData(before, event).map(transitionId) });
    return after;
  };
  // Its prototype is the machine.
  return watcher as M;
}

function watch<S extends AnyMachineSnapshot>(snapshot: S, machine: AnyStateMachine, seen: Seen[]): S {
  seen.push({ before: snapshot, after: snapshot, transitions: [] });
  return { ...snapshot, machine };
}

function instanceOf({ machine, context }: AnyMachineSnapshot, state: Conversation, { data }: Event): string {
  if (machine.id === 'approval') return context.id;
  if (machine.id === 'freshness') return 'call' in data ? data.call.resource : 'resource' in data ? data.resource : '';
  if (machine.id !== 'write') return '';
  return 'scope' in data ? subjectOf(data.tool, canonical(data.scope)) : (state.subjects.get(context.id) ?? '');
}
