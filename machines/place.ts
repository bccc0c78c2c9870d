import {
  type AnyEventObject,
  type AnyMachineSnapshot,
  type AnyStateMachine,
  type AnyStateNode,
  type AnyTransitionDefinition,
  getNextTransitions,
} from 'xstate';
import { evaluateGuard } from 'xstate/guards';
import { memoOf } from '../events/memo.ts';

/** What XState has said of one set of states. It depends on no context, so it is asked once. */
export type Place = {
  /** A snapshot with no context, so that nothing of one conversation is kept. */
  states: AnyMachineSnapshot;
  /** The transitions from here by type of event, innermost first. */
  exits: Map<string, AnyTransitionDefinition[]>;
  /** Where those that have been taken led. */
  nexts: Map<unknown, Place>;
};

const placesOf = memoOf((_: AnyStateMachine) => new Map<string, Place>());
const byNodes = new WeakMap<object, Place>();

export function placeOf(snapshot: AnyMachineSnapshot): Place {
  let place = byNodes.get(snapshot._nodes);
  if (!place) {
    const [places, key] = [placesOf(snapshot.machine), JSON.stringify(snapshot.value)];
    place = places.get(key) ?? {
      states: { ...snapshot, context: {}, can },
      exits: exitsOf(snapshot),
      nexts: new Map(),
    };
    places.set(key, place);
    byNodes.set(snapshot._nodes, place);
  }
  return place;
}

function exitsOf(snapshot: AnyMachineSnapshot): Place['exits'] {
  const all = snapshot.status === 'active' ? getNextTransitions(snapshot) : [];
  all.sort((a, b) => b.source.path.length - a.source.path.length);
  return new Map(all.map(({ eventType }) => [eventType, all.filter((each) => each.eventType === eventType)]));
}

/** The transitions that an event takes: in each region, the first whose guard holds. */
export function enabled(snapshot: AnyMachineSnapshot, event: AnyEventObject): AnyTransitionDefinition[] {
  const taken: AnyTransitionDefinition[] = [];
  for (const exit of placeOf(snapshot).exits.get(event.type) ?? []) {
    if (taken.some(({ source }) => isWithin(source, exit.source))) continue;
    if (!exit.guard || evaluateGuard(exit.guard, snapshot.context, event, snapshot)) taken.push(exit);
  }
  return taken;
}

const isWithin = (node: AnyStateNode | undefined, outer: AnyStateNode): boolean =>
  node !== undefined && (node === outer || isWithin(node.parent, outer));

function can(this: AnyMachineSnapshot, event: AnyEventObject): boolean {
  return enabled(this, event).length > 0;
}
