import type { ChartState, ChartTransition } from './graph.ts';

/**
 * The transitions that are drawn as one arrow. Without `from`, they belong to the parent state, and so can leave any of
 * its children.
 */
export type Arrow = { from?: ChartState; to: ChartState; transitions: ChartTransition[] };

const targetAmong = (states: ChartState[], { targets }: ChartTransition) =>
  targets.length === 1 ? states.find(({ id }) => id === targets[0]) : undefined;

/** The arrows between a state's children. */
export function arrowsIn(parent: ChartState): Arrow[] {
  if (parent.type !== 'compound') return [];
  return [...parent.states, undefined].flatMap((from) => {
    const arrows = new Map<ChartState, Arrow>();
    for (const transition of (from ?? parent).transitions) {
      const to = targetAmong(parent.states, transition);
      if (to && to !== from)
        arrows.set(to, { from, to, transitions: [...(arrows.get(to)?.transitions ?? []), transition] });
    }
    return [...arrows.values()];
  });
}

/**
 * The transitions that get no arrow, and are listed inside their state instead. They either stay in the state or cross
 * levels.
 */
export function listedIn(state: ChartState, parent?: ChartState): { transition: ChartTransition; leads: string }[] {
  const drawn = [state, parent].flatMap((each) => (each ? arrowsIn(each) : [])).flatMap((arrow) => arrow.transitions);
  return state.transitions
    .filter((transition) => !drawn.includes(transition))
    .map((transition) => {
      const others = transition.targets.filter((target) => target !== state.id);
      return { transition, leads: others.length > 0 ? `→ ${others.join(', ')}` : '↻' };
    });
}
