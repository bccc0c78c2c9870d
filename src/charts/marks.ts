import type { MachineRefusal } from './refused.ts';
import type { Frame } from './trace.ts';

type ChartMark = 'visited' | 'current' | 'taken' | 'last' | 'refused';

/** What to highlight in a chart. `classes` is keyed by the id of a state or a transition. */
export type ChartMarks = { classes: Map<string, ChartMark[]>; caption: string };

/** A symbol for each mark, so that a chart can be read without colour. */
export const GLYPHS: Record<ChartMark, string> = { visited: '✓', current: '●', taken: '✓', last: '', refused: '✕' };

export const classesOf = (marks: ChartMarks | undefined, id: string): ChartMark[] => marks?.classes.get(id) ?? [];

/**
 * Marks the states and transitions that a machine went through in `frames`. Without `instance`, all of its instances
 * are marked together.
 */
export function marksOf(frames: readonly Frame[], machine: string, instance?: string): ChartMarks {
  const wanted = (each: { machine: string; instance: string }) =>
    each.machine === machine && each.instance === (instance ?? each.instance);
  const steps = frames.flatMap((frame) => frame.steps.filter(wanted));
  const now = new Map(steps.map((step) => [step.instance, step.states]));
  const final = frames.at(-1);
  const refused = final?.refused && wanted(final.refused) ? final.refused : undefined;

  const classes = new Map<string, ChartMark[]>();
  const mark = (name: ChartMark, ids: string[] = []) => {
    for (const id of new Set(ids)) classes.set(id, [...(classes.get(id) ?? []), name]);
  };
  mark(
    'visited',
    steps.flatMap((step) => [...step.from, ...step.states]),
  );
  mark('current', [...now.values()].flat());
  mark(
    'taken',
    steps.flatMap((step) => step.transitions),
  );
  mark('last', steps.findLast((step) => step.transitions.length > 0)?.transitions);
  mark('refused', refused?.transitions.length ? refused.transitions : refused?.states);

  const count = now.size === 1 ? '' : now.size === 0 ? ': not used' : `: ${now.size} instances together`;
  return { classes, caption: `After event ${final?.seq ?? 0}${count}.${refused ? ` ${refusalText(refused)}` : ''}` };
}

function refusalText({ event, states, guards }: MachineRefusal): string {
  if (guards.length === 0) return `Refused: ${states.join(', ')} has no ${event} transition.`;
  return `Refused: ${event} fails [${guards.join('] and [')}].`;
}
