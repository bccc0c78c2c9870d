import { type AnyMachineSnapshot, type AnyStateMachine, createMachine, type StateValue } from 'xstate';
import type { JsonObject } from '../../events/json.ts';
import { memoOf } from '../../events/memo.ts';
import { begin, step } from '../step.ts';
import { holds } from './condition.ts';
import type { Inputs } from './inputs.ts';
import { CEL_GUARD, EMPTY_ACTION, MachineConfig } from './machine-config.ts';

/** `decide` answers each guard. XState's own first event has none, and no guard is true before the first call. */
type CallEvent = { type: 'READ' | 'WRITE'; decide?(condition: string): boolean };

/** Eventless transitions could go round for ever. XState throws after this many. */
const MAX_ITERATIONS = 100;

/** How many ways one step is tried, and how many states a machine may be thought to be in. */
const MAX_CASES = 32;

/** A user's XState JSON as a real machine. It throws if XState cannot make sense of it. */
export const userMachineOf = memoOf(
  (given: JsonObject): AnyStateMachine =>
    createMachine(
      { ...new MachineConfig(given).config, options: { maxIterations: MAX_ITERATIONS } },
      {
        actions: { [EMPTY_ACTION]: () => {} },
        guards: { [CEL_GUARD]: ({ event }, condition) => event.decide?.(String(condition)) ?? false },
      },
    ),
);

export const firstStateOf = memoOf((given: JsonObject): StateValue => begin(userMachineOf(given), undefined).value);

/** Resolving a state takes longer than a step, and a machine has few of them. */
const snapshotsOf = memoOf((_: JsonObject) => new Map<string, AnyMachineSnapshot>());

function snapshotIn(given: JsonObject, value: StateValue): AnyMachineSnapshot {
  const snapshots = snapshotsOf(given);
  const key = JSON.stringify(value);
  const snapshot = snapshots.get(key) ?? userMachineOf(given).resolveState({ value, context: {} });
  if (snapshots.size < 1000) snapshots.set(key, snapshot);
  return snapshot;
}

/**
 * Where a call leads. `taken` says whether the machine has a transition for it, and is undefined if that is in doubt.
 * With no `states`, the machine has lost track, and everything is in doubt until a person resets it.
 */
export type Move = { states: StateValue[]; taken: boolean | undefined };

const LOST: Move = { states: [], taken: undefined };

/**
 * Steps a user's machine from each state that it may be in. A guard that cannot be worked out may lead towards more
 * freedom or less, so both answers are followed.
 */
export function moveOf(given: JsonObject, from: readonly StateValue[], type: CallEvent['type'], inputs: Inputs): Move {
  const answers = new Map<string, boolean | undefined>();
  const reached = new Map<string, StateValue>();
  const taken = new Set<boolean>();
  const cases = from.map((value) => ({ value, assumedTrue: [] as string[], assumedFalse: [] as string[] }));
  for (const { value, assumedTrue, assumedFalse } of cases) {
    if (cases.length > MAX_CASES) return LOST;
    const decide = (condition: string): boolean => {
      if (!answers.has(condition)) answers.set(condition, holds(condition, inputs));
      const answer = answers.get(condition);
      if (answer !== undefined || assumedFalse.includes(condition)) return answer ?? false;
      if (assumedTrue.includes(condition)) return true;
      cases.push({ value, assumedTrue: [...assumedTrue, condition], assumedFalse: [...assumedFalse] });
      assumedFalse.push(condition);
      return false;
    };
    try {
      const next = step(snapshotIn(given, value), { type, decide });
      taken.add(next !== undefined);
      reached.set(JSON.stringify(next?.value ?? value), next?.value ?? value);
    } catch {
      // The eventless transitions went round in a circle.
      return LOST;
    }
  }
  return { states: [...reached.values()], taken: taken.size === 1 ? taken.has(true) : undefined };
}

/**
 * A read that failed may have shown the model something, or nothing. So the machine may have moved or stayed, and the
 * read can take a freedom away but cannot give one.
 */
export function orStaying(move: Move, from: readonly StateValue[]): Move {
  if (move.states.length === 0) return move;
  const byText = new Map([...from, ...move.states].map((value) => [JSON.stringify(value), value]));
  return { ...move, states: [...byText.values()] };
}
