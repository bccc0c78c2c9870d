import { type AnyEventObject, type AnyMachineSnapshot, and, not, or } from 'xstate';

export type Guard = { name: string; params?: unknown } | { op: 'and' | 'or' | 'not'; of: Guard[] };

// XState keeps a combinator's parts in untyped fields. They are told apart by `check`, since a bundler renames functions.
const OPS = new Map<unknown, 'and' | 'or' | 'not'>([
  [Object(and([])).check, 'and'],
  [Object(or([])).check, 'or'],
  [Object(not(() => true)).check, 'not'],
]);

export function guardOf(guard: unknown): Guard {
  if (typeof guard === 'string') return { name: guard };
  const { check, guards, type, params, name } = Object(guard);
  const op = OPS.get(check);
  return op ? { op, of: guards.map(guardOf) } : { name: type ?? (name || 'unnamed'), params };
}

/** As it is said aloud: `sameScope and not lapsed`. */
export function guardText(guard: Guard): string {
  if ('name' in guard) return guard.name;
  const parts = guard.of.map((part) => ('op' in part && part.op !== 'not' ? `(${guardText(part)})` : guardText(part)));
  return guard.op === 'not' ? `not ${parts[0]}` : parts.join(` ${guard.op} `);
}

/** The conditions of `guard` that do not hold, by the machine's own implementations. */
export function unmet(guard: Guard, snapshot: AnyMachineSnapshot, event: AnyEventObject): string[] {
  if ('name' in guard) {
    const holds = snapshot.machine.implementations.guards[guard.name];
    return holds?.({ context: snapshot.context, event }, guard.params) ? [] : [guard.name];
  }
  const parts = guard.of.map((part) => unmet(part, snapshot, event));
  if (guard.op === 'and') return parts.flat();
  const oneHolds = parts.some((part) => part.length === 0);
  return oneHolds === (guard.op === 'or') ? [] : [guardText(guard)];
}
