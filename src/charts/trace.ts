import type { AnyMachineSnapshot, AnyStateMachine } from 'xstate';
import type { Event } from '../../events/event.ts';
import { memoOf } from '../../events/memo.ts';
import { MACHINES } from '../../machines/guard/rules.ts';
import { type MachineStep, watched } from '../../machines/step.ts';
import type { InstanceChange } from '../../snapshots/conversation.ts';
import type { NormaliseArguments } from '../../snapshots/episode.ts';
import { type GuardedFold, startGuardedFold } from '../../snapshots/fold.ts';
import { transitionId } from './graph.ts';
import { type MachineRefusal, refusedBy, statesOf } from './refused.ts';

/**
 * What one event did to one instance of a machine. `instance` is the instance's key, such as an approval's id. It is ''
 * for the episode and its workflow. If `transitions` is empty, the instance only began, or refused the event.
 */
export type InstanceStep = {
  machine: string;
  instance: string;
  from: string[];
  transitions: string[];
  states: string[];
};

/** What one event did to the machines. An instance that is not in `steps` did not change. */
export type Frame = { seq: number; steps: InstanceStep[]; refused?: MachineRefusal };

/**
 * The steps of the event that is being folded. All traces can share this list, because each builds its frame before it
 * yields.
 */
const currentSteps: MachineStep[] = [];

/** A copy of a machine that adds its steps to `seen`. It is slow to build, so all traces share it. */
const watchedCopy = memoOf((machine: AnyStateMachine) => watched(machine, (step) => void currentSteps.push(step)));

const machines = Object.fromEntries(Object.entries(MACHINES).map(([id, machine]) => [id, watchedCopy(machine)]));

/** One frame for each event of an episode or a conversation, in one pass of the real fold. */
export function* trace(events: Iterable<Event>, graded?: NormaliseArguments): Generator<Frame> {
  let fold: GuardedFold | undefined;
  for (const event of events) {
    currentSteps.length = 0;
    const refused = fold && refusedBy(fold.conversation, event);
    const changes = fold?.apply(event) ?? [];
    fold ??= startWatching(event, graded);

    const steps = currentSteps.flatMap((step) => instanceStepOf(step, changes) ?? []);
    if (refused) {
      const { machine, instance, states } = refused;
      steps.push({ machine, instance, from: states, transitions: [], states });
    }
    yield { seq: event.seq, steps, refused };
  }
}

function startWatching(first: Event, graded?: NormaliseArguments): GuardedFold {
  const fold = startGuardedFold(first, { graded, machines });
  if (fold.episode) {
    fold.episode.turns = watch(fold.episode.turns);
    fold.episode.workflow = watch(fold.episode.workflow);
  }
  return fold;
}

/** Moves a machine that has already begun to its watched copy, and reports its current state as the first step. */
function watch<S extends AnyMachineSnapshot>({ machine, value, context }: S): S {
  // The copy's snapshot has the type of its original.
  const after = watchedCopy(machine).resolveState({ value, context }) as S;
  currentSteps.push({ before: after, after, taken: [] });
  return after;
}

/**
 * A step of a rule's machine counts only if the fold kept it. The fold discards the steps that check a dry-run write.
 */
function instanceStepOf({ before, after, taken }: MachineStep, changes: InstanceChange[]): InstanceStep | undefined {
  const machine = after.machine.id;
  const instance = machine in MACHINES ? changes.find(({ snapshot }) => snapshot === after)?.instance : '';
  if (instance === undefined) return undefined;
  return { machine, instance, from: statesOf(before), transitions: taken.map(transitionId), states: statesOf(after) };
}
