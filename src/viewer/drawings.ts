import { createHash } from 'node:crypto';
import type { AnyStateMachine } from 'xstate';
import { InputError } from '../../events/errors.ts';
import type { Scenario } from '../../events/scenario.ts';
import { MACHINES } from '../../snapshots/conversation.ts';
import { workflowOf } from '../charts/catalogue.ts';
import { graphOf, type State } from '../charts/graph.ts';
import { svgOf } from '../charts/svg.ts';

/** Charts by id. Each is laid out once, when first asked for, and episodes with the same workflow share one. */
export class Drawings {
  readonly #known = new Map<string, { graph: State; svg?: Promise<string> }>();

  /** The ids of an episode's charts, or a conversation's, by machine. */
  idsFor(scenario?: Scenario): { machine: string; id: string }[] {
    const machines: AnyStateMachine[] = [...(scenario ? [workflowOf(scenario)] : []), ...Object.values(MACHINES)];
    return machines.map((machine) => {
      const graph = graphOf(machine);
      const id = createHash('sha256').update(JSON.stringify(graph)).digest('hex').slice(0, 16);
      if (!this.#known.has(id)) this.#known.set(id, { graph });
      return { machine: machine.id, id };
    });
  }

  svg(id: string): Promise<string> {
    const drawing = this.#known.get(id);
    if (!drawing) throw new InputError('There is no such chart. Load the page again.');
    // The page holds the charts' style once, where its security policy allows it.
    drawing.svg ??= svgOf(drawing.graph).then((svg) => svg.replace(/<style>.*?<\/style>/s, ''));
    return drawing.svg;
  }
}
