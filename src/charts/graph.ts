import type { AnyStateMachine, AnyStateNode, AnyTransitionDefinition } from 'xstate';
import { type ChartGuard, guardOf, guardText } from './guards.ts';

/**
 * A state and its children as plain data, which every chart format renders. The root's id is empty. Any other state's
 * id is its path.
 */
export type ChartState = {
  id: string;
  name: string;
  type: AnyStateNode['type'];
  description?: string;
  initial: boolean;
  entry: string[];
  states: ChartState[];
  transitions: ChartTransition[];
};

export type ChartTransition = {
  id: string;
  /** Empty for a transition that needs no event. */
  event: string;
  guard?: ChartGuard;
  /** Taken only if the guards of the earlier transitions for this event fail. */
  otherwise: boolean;
  targets: string[];
  actions: string[];
  description?: string;
};

export const graphOf = (machine: AnyStateMachine): ChartState => stateOf(machine.root);

export const stateId = (node: AnyStateNode): string => pathId(node.path);
export const pathId = (path: readonly string[]): string => path.map((key) => key.replace(/[.\\]/g, '\\$&')).join('.');

const transitionIndex = (transition: AnyTransitionDefinition) =>
  (transition.source.transitions.get(transition.eventType) ?? transition.source.always ?? []).indexOf(transition);

/**
 * An id such as `granted:SPEND:0`: the source state, the event, and the index among that state's transitions for the
 * event.
 */
export const transitionId = (transition: AnyTransitionDefinition): string =>
  `${stateId(transition.source)}:${transition.eventType}:${transitionIndex(transition)}`;

const actionName = (action: unknown): string =>
  typeof action === 'string' ? action : (Object(action).type ?? 'unnamed');

function stateOf(node: AnyStateNode): ChartState {
  return {
    id: stateId(node),
    name: node.key,
    type: node.type,
    description: node.description,
    initial: node.parent?.type === 'compound' && node.parent.initial.target.includes(node),
    entry: node.entry.map(actionName),
    states: Object.values<AnyStateNode>(node.states).map(stateOf),
    transitions: [...node.transitions.values(), node.always ?? []].flat().map((transition) => ({
      id: transitionId(transition),
      event: transition.eventType,
      guard: transition.guard ? guardOf(transition.guard) : undefined,
      otherwise: !transition.guard && transitionIndex(transition) > 0,
      targets: transition.target?.map(stateId) ?? [],
      actions: transition.actions.map(actionName),
      description: transition.description,
    })),
  };
}

export function labelOf({ event, guard, otherwise }: ChartTransition): [event: string, condition: string] {
  return [event || 'always', guard ? `[${guardText(guard)}]` : otherwise ? '[else]' : ''];
}
