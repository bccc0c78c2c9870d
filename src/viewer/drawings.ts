import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import type { AnyStateMachine } from 'xstate';
import { digest } from '../../events/chain.ts';
import { InputError } from '../../events/errors.ts';
import { oneAtATime } from '../../events/one-at-a-time.ts';
import { hasState, type UserRule } from '../../events/rule-set.ts';
import type { Scenario } from '../../events/scenario.ts';
import { MACHINES } from '../../machines/guard/rules.ts';
import { rulebookMachine } from '../../machines/rules/rulebook.ts';
import { workflowOf } from '../charts/catalogue.ts';
import { type ChartState, graphOf } from '../charts/graph.ts';
import { graphOfRule, RULE_PARTS } from '../charts/rules.ts';
import { ruleChartName } from '../charts/trace.ts';

/** Charts by id. Episodes with the same workflow share one. */
export class Drawings {
  readonly #known = new Map<string, ChartState>();
  readonly #ids = new WeakMap<AnyStateMachine, string>();

  /** The ids of an episode's charts, or a conversation's, by machine. */
  idsFor(rules: readonly UserRule[] = [], scenario?: Scenario): { machine: string; id: string }[] {
    const machines: AnyStateMachine[] = [...(scenario ? [workflowOf(scenario)] : []), ...Object.values(MACHINES)];
    const shown = machines.filter(
      ({ id }) => !RULE_PARTS.includes(id) && (id !== rulebookMachine.id || rules.length > 0),
    );
    return [
      ...shown.map((machine) => ({ machine: machine.id, id: this.#idOf(machine) })),
      ...rules.filter(hasState).map((rule) => ({ machine: ruleChartName(rule), id: this.#add(graphOfRule(rule)) })),
    ];
  }

  #idOf(machine: AnyStateMachine): string {
    const id = this.#ids.get(machine) ?? this.#add(graphOf(machine));
    this.#ids.set(machine, id);
    return id;
  }

  #add(graph: ChartState): string {
    const id = digest(JSON.stringify(graph)).slice(0, 16);
    this.#known.set(id, graph);
    return id;
  }

  svg(id: string): Promise<string> {
    const graph = this.#known.get(id);
    if (!graph) throw new InputError('There is no such chart. Load the page again.');
    const svg = drawn.get(id) ?? inTurn(() => draw(graph));
    drawn.set(id, svg);
    return svg;
  }
}

/** A process lays out each chart once, when it is first asked for, and has one thread for that. */
const drawn = new Map<string, Promise<string>>();
const inTurn = oneAtATime();
let idleThread: Worker | undefined;

/** An idle thread does not keep the process alive. A thread that throws is not put back, so the next call starts a new one. */
async function draw(graph: ChartState): Promise<string> {
  const thread = idleThread ?? new Worker(new URL('./drawing-thread.js', import.meta.url));
  idleThread = undefined;
  thread.ref();
  thread.postMessage(graph);
  const [svg] = await once(thread, 'message');
  thread.unref();
  idleThread = thread;
  // The page holds the charts' style once, where its security policy allows it.
  return svg.replace(/<style>.*?<\/style>/s, '');
}
