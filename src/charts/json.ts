import type { ChartState, ChartTransition } from './graph.ts';
import { guardText } from './guards.ts';
import { type ChartMarks, classesOf } from './marks.ts';

const unlessEmpty = <T>(items: T[]) => (items.length > 0 ? items : undefined);

/** A config for XState's `createMachine`. A combined guard becomes one name, and marks go under `meta`. */
export function jsonOf(root: ChartState, marks?: ChartMarks): string {
  const meta = (id: string) => marks?.classes.has(id) && { meta: { marks: classesOf(marks, id) } };

  const transition = ({ id, guard, targets, actions, description }: ChartTransition) => ({
    target: unlessEmpty(targets.map((target) => `#${root.name}${target && '.'}${target}`)),
    guard: guard && ('name' in guard && guard.params ? { type: guard.name, params: guard.params } : guardText(guard)),
    actions: unlessEmpty(actions),
    description,
    ...meta(id),
  });

  const state = ({ id, type, description, entry, states, transitions }: ChartState): object => {
    const on = (event: string) => transitions.filter((each) => each.event === event).map(transition);
    const events = [...new Set(transitions.map(({ event }) => event).filter(Boolean))];
    return {
      type: type === 'atomic' || type === 'compound' ? undefined : type,
      description,
      initial: states.find((child) => child.initial)?.name,
      entry: unlessEmpty(entry),
      ...meta(id),
      always: unlessEmpty(on('')),
      on: unlessEmpty(events) && Object.fromEntries(events.map((event) => [event, on(event)])),
      states: unlessEmpty(states) && Object.fromEntries(states.map((child) => [child.name, state(child)])),
    };
  };

  return `${JSON.stringify({ id: root.name, ...state(root) }, null, 2)}\n`;
}
