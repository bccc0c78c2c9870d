import { type AnyEventObject, type AnyMachineSnapshot, and, not, or } from 'xstate';

export type ChartGuard = { name: string; params?: unknown } | { op: 'and' | 'or' | 'not'; of: ChartGuard[] };

// XState keeps the parts of `and`, `or` and `not` in untyped fields. We recognise each by its `check` function and not
// by its name, because a bundler renames functions.
const OPS = new Map<unknown, 'and' | 'or' | 'not'>([
  [Object(and([])).check, 'and'],
  [Object(or([])).check, 'or'],
  [Object(not(() => true)).check, 'not'],
]);

export function guardOf(guard: unknown): ChartGuard {
  if (typeof guard === 'string') return { name: guard };
  const { check, guards, type, params, name } = Object(guard);
  const op = OPS.get(check);
  return op ? { op, of: guards.map(guardOf) } : { name: type ?? (name || 'unnamed'), params };
}

/** A guard as readable text, such as `sameScope and not lapsed`. */
export function guardText(guard: ChartGuard): string {
  if ('name' in guard) return guard.name;
  const parts = guard.of.map((part) => ('op' in part && part.op !== 'not' ? `(${guardText(part)})` : guardText(part)));
  return guard.op === 'not' ? `not ${parts[0]}` : parts.join(` ${guard.op} `);
}

/** The conditions of `guard` that are false. It runs the machine's own guard functions to find out. */
export function unmetConditions(guard: ChartGuard, snapshot: AnyMachineSnapshot, event: AnyEventObject): string[] {
  if ('name' in guard) {
    const holds = snapshot.machine.implementations.guards[guard.name];
    return holds?.({ context: snapshot.context, event }, guard.params) ? [] : [guard.name];
  }
  const parts = guard.of.map((part) => unmetConditions(part, snapshot, event));
  if (guard.op === 'and') return parts.flat();
  const oneHolds = parts.some((part) => part.length === 0);
  return oneHolds === (guard.op === 'or') ? [] : [guardText(guard)];
}
