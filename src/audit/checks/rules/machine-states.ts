import { type AnyMachineSnapshot, type AnyStateMachine, createMachine, initialTransition, transition } from 'xstate';
import type { JsonObject } from '../../../../events/json.ts';
import { holds } from '../../../../machines/rules/condition.ts';
import type { Inputs } from '../../../../machines/rules/inputs.ts';
import { CEL_GUARD, EMPTY_ACTION, MachineConfig } from '../../../../machines/rules/machine-config.ts';

/** A machine that has more ways to go than this has lost track, and is in doubt until it is reset. */
const MAX_WAYS = 32;
const MAX_ITERATIONS = 100;

/** The states that a user's machine may be in. XState's own `transition` steps it, and not the guard's stepper. */
export class MachineStates {
  readonly #machine: AnyStateMachine;
  readonly #states: AnyMachineSnapshot[];

  static atStart(given: JsonObject): MachineStates {
    const machine = createMachine(
      { ...new MachineConfig(given).config, options: { maxIterations: MAX_ITERATIONS } },
      {
        actions: { [EMPTY_ACTION]: () => {} },
        guards: { [CEL_GUARD]: ({ event }, condition) => event.answer?.(condition) ?? false },
      },
    );
    return new MachineStates(machine, [initialTransition(machine)[0]]);
  }

  constructor(machine: AnyStateMachine, states: AnyMachineSnapshot[]) {
    this.#machine = machine;
    this.#states = states;
  }

  /** Whether it has a transition for this write. It is undefined if that is in doubt. */
  takes(inputs: Inputs): boolean | undefined {
    const taken = new Set(this.#ways('WRITE', inputs).map((way) => way.taken));
    return taken.size === 1 ? taken.has(true) : undefined;
  }

  /** After a read that `failed`, the machine may also be where it was. */
  after(type: 'READ' | 'WRITE', inputs: Inputs, failed: boolean): MachineStates {
    const reached = this.#ways(type, inputs).map(({ next }) => next);
    if (failed && reached.length > 0) reached.push(...this.#states);
    const byValue = new Map(reached.map((state) => [JSON.stringify(state.value), state]));
    return new MachineStates(this.#machine, [...byValue.values()]);
  }

  /** One way for each state and each answer to the guards that cannot be worked out. */
  #ways(type: string, inputs: Inputs): { next: AnyMachineSnapshot; taken: boolean }[] {
    const ways = [];
    const todo = this.#states.map((state) => ({ state, assumed: new Map<string, boolean>() }));
    for (const { state, assumed } of todo) {
      if (todo.length > MAX_WAYS) return [];
      const answer = (condition: string) => {
        const value = assumed.get(condition) ?? holds(condition, inputs);
        if (value === undefined) todo.push({ state, assumed: new Map(assumed).set(condition, true) });
        assumed.set(condition, value ?? false);
        return value ?? false;
      };
      try {
        const taken = state.status === 'active' && state.can({ type, answer });
        ways.push({ taken, next: taken ? transition(this.#machine, state, { type, answer })[0] : state });
      } catch {
        // Its eventless transitions go round in a circle.
        return [];
      }
    }
    return ways;
  }
}
