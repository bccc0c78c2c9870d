import type { AnyStateMachine, AnyStateNode, AnyTransitionDefinition } from 'xstate';
import type { Event } from '../../events/event.ts';
import type { Machines } from '../../machines/guard/rules.ts';
import { activeNodes, type MachineStep, watched } from '../../machines/step.ts';
import { applyToConversation, emptyConversation } from '../../snapshots/conversation.ts';

export type TransitionCoverage = { covered: number; total: number; missed: string[] };

const withDescendants = (node: AnyStateNode): AnyStateNode[] => [
  node,
  ...Object.values<AnyStateNode>(node.states).flatMap(withDescendants),
];

export const transitionsOf = ({ root }: AnyStateMachine): AnyTransitionDefinition[] =>
  withDescendants(root).flatMap((node) => [...node.transitions.values()].flat());

/** Counts the transitions and states that are reached by every fold that uses its `machines`. */
export class Coverage {
  readonly machines: Machines;
  readonly #taken = new Set<AnyTransitionDefinition>();
  readonly #entered = new Set<AnyStateNode>();
  readonly #nodes: AnyStateNode[];
  readonly #all: AnyTransitionDefinition[];

  constructor(machines: Machines) {
    const note = ({ taken, after }: MachineStep) => {
      for (const transition of taken) this.#taken.add(transition);
      for (const node of activeNodes(after)) this.#entered.add(node);
    };
    this.machines = Object.fromEntries(Object.entries(machines).map(([id, machine]) => [id, watched(machine, note)]));
    this.#nodes = Object.values(this.machines).flatMap(({ root }) => withDescendants(root));
    this.#all = Object.values(this.machines).flatMap(transitionsOf);
  }

  get transitions(): TransitionCoverage {
    const missed = this.#all.filter((each) => !this.#taken.has(each));
    return {
      covered: this.#taken.size,
      total: this.#all.length,
      missed: missed.map(({ source, eventType }) => `${source.id} on ${eventType}`),
    };
  }

  get isComplete(): boolean {
    return this.#taken.size === this.#all.length;
  }

  get missedStates(): string[] {
    return this.#nodes.filter((node) => !this.#entered.has(node)).map(({ id }) => id);
  }

  /** Folds a log that was made with other machines. */
  add(events: readonly Event[]): void {
    if (this.isComplete) return;
    const state = emptyConversation(this.machines);
    for (const event of events) applyToConversation(state, event);
  }
}
