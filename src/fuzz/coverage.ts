import { type AnyStateMachine, assign } from 'xstate';
import type { Event } from '../../events/event.ts';
import { applyToConversation, emptyConversation, MACHINES } from '../../snapshots/conversation.ts';

export type Transitions = { covered: number; total: number; missed: string[] };

/** Finds which transitions the guard has taken, by folding its logs with machines that tick each one off. */
export class Coverage {
  readonly #missed = new Set<string>();
  readonly #machines = {
    approval: this.#watched(MACHINES.approval.provide({})),
    freshness: this.#watched(MACHINES.freshness.provide({})),
    write: this.#watched(MACHINES.write.provide({})),
  };
  readonly #total = this.#missed.size;

  get transitions(): Transitions {
    return { covered: this.#total - this.#missed.size, total: this.#total, missed: [...this.#missed] };
  }

  add(events: readonly Event[]): void {
    if (this.#missed.size === 0) return;
    const state = emptyConversation(this.#machines);
    for (const event of events) applyToConversation(state, event);
  }

  #watched<M extends AnyStateMachine>(copy: M): M {
    for (const state of Object.values(copy.states)) {
      for (const [type, choices] of state.transitions) {
        for (const [index, transition] of choices.entries()) {
          const name = `${copy.id}: ${type} in ${state.key}${index > 0 ? ` (${index + 1})` : ''}`;
          this.#missed.add(name);
          const tick = assign(() => {
            this.#missed.delete(name);
            return {};
          });
          Object.assign(transition, { actions: [...transition.actions, tick] });
        }
      }
    }
    return copy;
  }
}
