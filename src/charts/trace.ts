import type { AnyMachineSnapshot, AnyStateMachine } from 'xstate';
import type { Event } from '../../events/event.ts';
import { canonical } from '../../events/json.ts';
import { memoOf } from '../../events/memo.ts';
import { type MachineStep as Seen, watched } from '../../machines/step.ts';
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
export type InstanceStep = {
  machine: string;
  instance: string;
  from: string[];
  transitions: string[];
  states: string[];
};

/** An instance that an event does not mention stays as it was. */
export type Frame = { seq: number; steps: InstanceStep[]; refused?: Refused };

/** The steps of the event that is being folded. A frame is made of them before any other trace can go on. */
const seen: Seen[] = [];

/** A machine's copy that adds its steps to `seen`. It is slow to build, so all traces share it. */
const copyOf = memoOf((machine: AnyStateMachine) => watched(machine, (step) => void seen.push(step)));

function telling<M extends AnyStateMachine>(machine: M): M {
  // The copy has the type of its original.
  return copyOf(machine) as M;
}

/** One frame for each event of an episode or a conversation, in one pass of the real fold. */
export function* trace(events: Iterable<Event>, graded?: Graded): Generator<Frame> {
  const machines = {
    ...MACHINES,
    approval: telling(MACHINES.approval),
    freshness: telling(MACHINES.freshness),
    write: telling(MACHINES.write),
  };
  let episode: Episode | undefined;
  let state = emptyConversation(machines);
  for (const event of events) {
    if (event.type === 'episode.started' && state.seq === 0) {
      episode = startEpisode(event, { graded, machines });
      state = episode.conversation;
      // The blank write and resource that a conversation begins with are no instances yet.
      seen.length = 0;
      episode.turns = watch(episode.turns);
      episode.workflow = watch(episode.workflow);
    } else {
      seen.length = 0;
      if (episode) applyToEpisode(episode, event);
      else applyToConversation(state, event);
    }
    const steps = seen.map(({ before, after, taken }) => ({
      machine: after.machine.id,
      instance: instanceOf(after, state, event),
      from: statesOf(before),
      transitions: taken.map(transitionId),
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

/** Has a machine that has already begun tell of its steps, from its first state on. */
function watch<S extends AnyMachineSnapshot>({ machine, value, context }: S): S {
  // The copy has the type of its original.
  const after = telling(machine).resolveState({ value, context }) as S;
  seen.push({ before: after, after, taken: [] });
  return after;
}

function instanceOf({ machine, context }: AnyMachineSnapshot, state: Conversation, { data }: Event): string {
  if (machine.id === 'approval') return context.id;
  if (machine.id === 'freshness') return 'call' in data ? data.call.resource : 'resource' in data ? data.resource : '';
  if (machine.id !== 'write') return '';
  return 'scope' in data ? subjectOf(data.tool, canonical(data.scope)) : (state.subjects.get(context.id) ?? '');
}
