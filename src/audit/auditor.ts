import type { Event } from '../../events/event.ts';
import { History } from './checks/history/history.ts';
import { CHECKS, type RuleName } from './checks/list.ts';

export type Violation = { rule: RuleName; seq: number; message: string };

/**
 * A second opinion on the guard. It reads one log, with the world's own record of effects, and shows each event to
 * every check. It shares no machine, fold or decision with the guard.
 */
export class Auditor {
  readonly violations: Violation[] = [];
  /** Effects that the world recorded, and that no lawful intent accounts for. */
  unauthorizedWrites = 0;

  readonly #history = new History();
  readonly #checks = CHECKS.map(({ rule, start }) => ({ rule, see: start(this.#history) }));

  see(event: Event): void {
    this.#history.prepareFor(event);
    let violation: Violation | undefined;
    for (const { rule, see } of this.#checks) {
      const message = see(event);
      if (message !== undefined) violation ??= { rule, seq: event.seq, message };
    }
    if (violation) this.violations.push(violation);
    if (event.type === 'effect.applied' && (violation || !this.#history.writes.find(event.data.key)?.attempt.lawful))
      this.unauthorizedWrites++;
    this.#history.add(event, !violation);
  }
}
