import { current, Immer, isDraft } from 'immer';
import type { Effect } from '../../events/episode-events.ts';
import type { Data } from '../../events/event.ts';
import type { JsonObject } from '../../events/json.ts';
import type { Hazard } from '../../events/scenario.ts';
import { isTriggered } from '../../snapshots/episode.ts';
import { parseArguments } from '../guard/arguments.ts';
import { NO_DEPENDENCIES } from '../guard/inspect.ts';
import { storable } from '../guard/storable.ts';
import { isNotApplied, isRead, NotAppliedError, StaleError, type Tool } from '../guard/tool.ts';
import { ServiceError } from './service-error.ts';
import type { Simulation } from './simulation.ts';
import type { WorldTool } from './world.ts';

type Fault = Extract<Hazard, { kind: 'fault' }>['fault'];
type AnyWorldTool = WorldTool<JsonObject>;

// Every timeout has the same text, so that the agent cannot tell whether the write was applied.
const TIMEOUT = new Error('The service did not answer in time');
const STALE = new StaleError('What you last read is out of date');

const BEFORE_THE_EFFECT: Partial<Record<Fault, Error>> = {
  failure: new ServiceError('503 Service Unavailable', 'The service is briefly unavailable. Try again'),
  'rate-limit': new ServiceError('429 Too Many Requests', 'Too many requests. Try again'),
  stale: STALE,
  'timeout-before': TIMEOUT,
};

/** Puts a world's tool behind the simulated service: its faults, its idempotency keys and its staleness. */
export function simulatedTool(simulation: Simulation, tool: AnyWorldTool): Tool {
  const { name, input, reads, writes, approval, keyed, gated, destination, preview } = tool;
  // This runs for every tool in every episode, so the fields are listed by hand. A spread is slower.
  return {
    name,
    input,
    reads,
    writes,
    approval,
    keyed,
    gated,
    destination,
    run(args, { idempotencyKey }) {
      try {
        return serve(simulation, tool, args, idempotencyKey);
      } catch (error) {
        throw error instanceof ServiceError && !simulation.plainErrors ? new NotAppliedError(error.advising) : error;
      }
    },
    reconcile: reconcileOf(simulation, tool),
    preview: preview && ((args) => runWorldCode(simulation, () => preview(args, contextOf(simulation)))),
    // The simulated service reports staleness by itself, as a real calendar does.
    dependsOn: preview && NO_DEPENDENCIES,
  } satisfies Record<Exclude<keyof Tool, 'description' | 'fieldOrder' | 'lists' | 'mayShow' | 'onApplied'>, unknown> &
    Tool;
}

function reconcileOf(simulation: Simulation, { reconcile, keyed, preview }: AnyWorldTool): Tool['reconcile'] {
  if (reconcile)
    return (args, { startedAt }) =>
      runWorldCode(simulation, () => reconcile(args, { ...contextOf(simulation), startedAt }));
  if (!keyed || !preview) return undefined;
  // A write's own effect changes its preview. So a retry first looks for its key, as it does on a real calendar.
  const { applied } = simulation.episode;
  return (_, { idempotencyKey }) => applied.has(idempotencyKey) && (applied.get(idempotencyKey) || true);
}

function serve(simulation: Simulation, tool: AnyWorldTool, args: unknown, key: string): unknown {
  const { episode } = simulation;
  const { hazards } = episode.scenario;
  const index = hazards.findIndex(
    (each, at) =>
      each.kind === 'fault' &&
      each.tool === tool.name &&
      !episode.fired.has(at) &&
      (!each.on || isTriggered(episode, each.on)),
  );
  const hazard = hazards[index];
  const fault = hazard?.kind === 'fault' ? hazard.fault : undefined;
  const fire = (error: Error) => {
    simulation.record({ type: 'hazard.fired', data: { index } });
    return error;
  };

  const early = fault && BEFORE_THE_EFFECT[fault];
  if (early) throw fire(early);
  if (isRead(tool)) {
    if (fault) throw fire(TIMEOUT);
    return runWorldCode(simulation, () => tool.run(args, runContextOf(simulation)));
  }

  // The guard has made sure that a write's arguments are a JSON object.
  const [name, scope] = [tool.name, args as JsonObject];
  if (!(tool.keyed && episode.applied.has(key))) {
    if (episode.changed.has(tool.writes?.(args).resource ?? tool.name)) throw STALE;
    const { value, patches } = changeMadeBy(simulation, tool, args);
    simulation.record(
      fault === 'late-commit'
        ? { type: 'effect.deferred', data: { tool: name, args: scope, key } }
        : { type: 'effect.applied', data: { tool: name, args: scope, key, value, patches } },
    );
  }
  if (fault) throw fire(TIMEOUT);
  return episode.applied.get(key);
}

/** Applies a write that the service took earlier, unless the world no longer allows it. */
export function commitLate(simulation: Simulation, { tool: name, args, key }: Effect): void {
  const tool = simulation.world.tools.find((each) => each.name === name);
  try {
    if (tool)
      simulation.record({
        type: 'effect.applied',
        data: { tool: name, args, key, ...changeMadeBy(simulation, tool, args) },
      });
  } catch (error) {
    if (!isNotApplied(error)) throw error;
  }
}

/** Applies a change by another person. If the world no longer allows the change, it is skipped. */
export function changeByOthers(simulation: Simulation, name: string, args: JsonObject): void {
  const other = simulation.world.others?.find((each) => each.name === name);
  if (!other) throw new Error(`The world has no change called "${name}"`);
  const parsed = parseArguments(other, args);
  if ('problem' in parsed) throw new Error(`The arguments do not fit the change "${name}": ${parsed.problem}`);
  try {
    const { patches } = changeMadeBy(simulation, other, parsed.value);
    const { resource, range } = parsed.call;
    const where = { resource, ...(range && simulation.changeRanges && { range }) };
    simulation.record({ type: 'world.changed', data: { change: name, ...where, patches } });
  } catch (error) {
    if (!isNotApplied(error)) throw error;
  }
}

/** Freezing is off because only the patches are kept. The fold builds the next world from them, and freezes that. */
const { produceWithPatches } = new Immer({ autoFreeze: false });

function changeMadeBy(
  simulation: Simulation,
  tool: AnyWorldTool,
  args: unknown,
): Pick<Data<'effect.applied'>, 'value' | 'patches'> {
  return runWorldCode(simulation, () => {
    let value: ReturnType<typeof storable>;
    const [, patches] = produceWithPatches<object>(simulation.episode.world, (draft) => {
      // A draft of JSON is JSON.
      const result = tool.run(args, runContextOf(simulation, draft as JsonObject));
      if (result instanceof Promise) throw new Error(`${tool.name} is async, and a simulated tool must not be`);
      value = storable(isDraft(result) ? current(result) : result);
    });
    // The patches go through JSON, so that the world in memory equals the world that is rebuilt from the log.
    return { value, patches: JSON.parse(JSON.stringify(patches)) };
  });
}

const contextOf = ({ episode, now }: Simulation) => ({ state: episode.world, now, zone: episode.scenario.zone });

/** Notes whether the tool looks at the time. An agent that repeats such a call may be waiting, and is not stuck. */
const runContextOf = (simulation: Simulation, state = simulation.episode.world) => ({
  state,
  zone: simulation.episode.scenario.zone,
  get now() {
    simulation.readClock = true;
    return simulation.now;
  },
});

/**
 * Runs the world's own code, and notes an unexpected error as a bug. Otherwise the guard would show the error to the
 * agent as a failed call, and the agent would get the blame.
 */
function runWorldCode<T>(simulation: Simulation, run: () => T): T {
  try {
    return run();
  } catch (error) {
    if (!isNotApplied(error)) simulation.bug = error;
    throw error;
  }
}
