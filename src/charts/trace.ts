import type { AnyMachineSnapshot, AnyStateMachine } from 'xstate';
import type { Event } from '../../events/event.ts';
import { memoOf } from '../../events/memo.ts';
import { hasState, type UserRule } from '../../events/rule-set.ts';
import { freshnessMachine, freshnessOf } from '../../machines/guard/freshness.ts';
import { MACHINES } from '../../machines/guard/rules.ts';
import { rulebookOf } from '../../machines/rules/rulebook.ts';
import { type MachineStep, watched } from '../../machines/step.ts';
import { applyToConversation, type Conversation, type InstanceChange } from '../../snapshots/conversation.ts';
import type { NormaliseArguments } from '../../snapshots/episode.ts';
import { type GuardedFold, startGuardedFold } from '../../snapshots/fold.ts';
import { resourceNamedBy } from '../../snapshots/moment.ts';
import { ruleStateOf } from '../../snapshots/rules.ts';
import { ruleStateTexts } from '../reports/rule-text.ts';
import { transitionId } from './graph.ts';
import { type MachineRefusal, refusedBy, statesOf } from './refused.ts';
import { statesOfRule } from './rules.ts';

/**
 * What one event did to one instance of a machine. `instance` is the instance's key, such as an approval's id. It is ''
 * for the episode and its workflow. If `transitions` is empty, the instance only began, was named, or refused the event.
 */
export type InstanceStep = {
  machine: string;
  instance: string;
  from: string[];
  transitions: string[];
  states: string[];
  /** For a user's rule: what it remembers, in words. */
  detail?: string;
};

/** What one event did to the machines. An instance that is not in `steps` did not change. */
export type Frame = { seq: number; steps: InstanceStep[]; refused?: MachineRefusal };

/**
 * The steps of the event that is being folded. All traces can share this list, because each builds its frame with no
 * pause.
 */
const currentSteps: MachineStep[] = [];

/** A copy of a machine that adds its steps to `currentSteps`. It is slow to build, so all traces share it. */
const watchedCopy = memoOf((machine: AnyStateMachine) => watched(machine, (step) => void currentSteps.push(step)));

export const WATCHED_MACHINES = Object.fromEntries(
  Object.entries(MACHINES).map(([id, machine]) => [id, watchedCopy(machine)]),
);

/** The name under which a user's rule is traced and drawn. */
export const ruleChartName = ({ name }: UserRule): string => `rule ${name}`;

/** A rule may have several machines, and time alone changes its count. So its steps are read from its state. */
class RuleSteps {
  readonly #last = new Map<string, InstanceStep>();

  after(state: Conversation): InstanceStep[] {
    const rules = rulebookOf(state).rules.filter(hasState);
    const names = new Set(rules.map(ruleChartName));
    const removed = [...this.#last.values()].filter(({ machine }) => !names.has(machine));
    for (const { machine } of removed) this.#last.delete(machine);
    const moved = rules.flatMap((rule) => {
      const now = ruleStateOf(state, rule, state.at);
      const [machine, detail] = [ruleChartName(rule), ruleStateTexts(rule, now).join('; ') || 'at its start'];
      const last = this.#last.get(machine);
      if (last?.detail === detail) return [];
      const states = statesOfRule(rule, now);
      const step = { machine, instance: '', from: last?.states ?? states, transitions: [], states, detail };
      this.#last.set(machine, step);
      return step;
    });
    return [...removed.map((last) => ({ ...last, from: last.states, states: [], detail: undefined })), ...moved];
  }
}

/** A fold that is being watched. `opening` is the frame of the event that it stands at, and `next` folds one more. */
export type Trace = { fold: GuardedFold; opening: Frame; next(event: Event): Frame };

/** One frame for each event of an episode or a conversation, in one pass of the real fold. */
export function* trace(events: Iterable<Event>, graded?: NormaliseArguments): Generator<Frame> {
  let begun: Trace | undefined;
  for (const event of events) {
    const frame = begun?.next(event);
    begun ??= startTrace(event, graded);
    yield frame ?? begun.opening;
  }
}

export function startTrace(first: Event, graded?: NormaliseArguments): Trace {
  const fold = startGuardedFold(first, { graded, machines: WATCHED_MACHINES });
  if (fold.episode) {
    fold.episode.turns = watch(fold.episode.turns);
    fold.episode.workflow = watch(fold.episode.workflow);
  }
  return traceFrom(fold);
}

/** Goes on from a state that was restored with `WATCHED_MACHINES`. */
export const resumeTrace = (conversation: Conversation): Trace =>
  traceFrom({ conversation, apply: (event) => applyToConversation(conversation, event) });

function traceFrom(fold: GuardedFold): Trace {
  const { conversation: state, episode } = fold;
  const ruleSteps = new RuleSteps();
  const open = [...state.instances.values()].flatMap(({ all, unsettled }) =>
    [...unsettled].flatMap((instance) => {
      const snapshot = all.get(instance);
      return snapshot ? standing(snapshot, instance) : [];
    }),
  );
  const own = episode ? [standing(episode.turns), standing(episode.workflow)] : [];
  return {
    fold,
    opening: { seq: state.seq, steps: [...own, ...open, ...ruleSteps.after(state)] },
    next(event) {
      currentSteps.length = 0;
      const refused = refusedBy(state, event);
      const changes = fold.apply(event);
      const steps = currentSteps.flatMap((step) => instanceStepOf(step, changes) ?? []);
      // A read of a fresh resource takes no transition, and still brings that resource into play.
      const resource = resourceNamedBy(event);
      if (resource !== undefined && !steps.some(({ machine }) => machine === freshnessMachine.id))
        steps.unshift(standing(freshnessOf(state, resource), resource));
      steps.push(...ruleSteps.after(state));
      if (refused) {
        const { machine, instance, states } = refused;
        steps.push({ machine, instance, from: states, transitions: [], states });
      }
      return { seq: event.seq, steps, refused };
    },
  };
}

/** The step of an instance that stays where it is. */
function standing(snapshot: AnyMachineSnapshot, instance = ''): InstanceStep {
  const states = statesOf(snapshot);
  return { machine: snapshot.machine.id, instance, from: states, transitions: [], states };
}

/** Moves a machine that has already begun to its watched copy, whose snapshot has the type of its original. */
const watch = <S extends AnyMachineSnapshot>({ machine, value, context }: S): S =>
  watchedCopy(machine).resolveState({ value, context }) as S;

/**
 * A step of a rule's machine counts only if the fold kept it. The fold discards the steps that check a dry-run write.
 */
function instanceStepOf({ before, after, taken }: MachineStep, changes: InstanceChange[]): InstanceStep | undefined {
  const machine = after.machine.id;
  const instance = machine in MACHINES ? changes.find(({ snapshot }) => snapshot === after)?.instance : '';
  if (instance === undefined) return undefined;
  return { machine, instance, from: statesOf(before), transitions: taken.map(transitionId), states: statesOf(after) };
}
