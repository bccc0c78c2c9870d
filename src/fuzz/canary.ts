import type { AnyStateMachine } from 'xstate';
import { MACHINES } from '../../machines/guard/rules.ts';
import type { RuleName } from '../audit/checks/list.ts';
import { transitionsOf } from './coverage.ts';
import { trialsOf } from './random-trials.ts';
import { sample } from './sample.ts';
import { type Counterexample, counterexample } from './search.ts';
import type { FuzzTarget } from './target.ts';
import { play } from './trial.ts';

/** The guard, with one part swapped for a broken one. If it has a `rule`, it must be caught breaking that rule. */
export type Canary = { name: string; rule?: RuleName; target: FuzzTarget };

export const MAX_CANARY_STEPS = 10;
const MAX_COMMANDS = 200_000;

/** Swaps a machine for a broken copy that has the same id. */
export const withMachine = (broken: AnyStateMachine): Partial<FuzzTarget> => ({
  machines: { ...MACHINES, [broken.id]: broken },
});

/** For each named guard of a machine, a canary in which that guard always gives the answer that lets a step through. */
export function guardCanaries(machine: AnyStateMachine): Canary[] {
  return Object.keys(machine.implementations.guards).map((name) => {
    const answer = !transitionsOf(machine).some(({ guard }) => negates(guard, name));
    const broken = machine.provide({ guards: { [name]: () => answer } });
    return { name: `${machine.id}.${name}`, target: { ...sample, ...withMachine(broken) } };
  });
}

/** Whether `guard`, which may be made of `and`, `or` and `not`, contains `not(name)`. */
function negates(guard: unknown, name: string): boolean {
  if (typeof guard !== 'function' || !('guards' in guard) || !Array.isArray(guard.guards)) return false;
  return guard.guards.some((inner) => (inner === name ? guard.name === 'not' : negates(inner, name)));
}

/** Plays the ordinary trials until a counterexample shrinks far enough. If none does, this gives the shortest. */
export async function catchCanary({ rule, target }: Canary, seed: number): Promise<Counterexample | undefined> {
  let shortest: Counterexample | undefined;
  const trials = trialsOf(target, seed);
  for (let tried = 0; tried < MAX_COMMANDS; ) {
    const steps = trials.next().value;
    const { log, played } = await play(target, steps);
    tried += played;
    if (!log.violation || (rule && log.violation.rule !== rule)) continue;
    const found = await counterexample(target, steps.slice(0, played), log.violation.rule);
    if (found.steps.length <= MAX_CANARY_STEPS) return found;
    if (!shortest || found.steps.length < shortest.steps.length) shortest = found;
  }
  return shortest;
}
