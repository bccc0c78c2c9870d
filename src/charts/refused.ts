import type { AnyEventObject, AnyMachineSnapshot } from 'xstate';
import type { Event } from '../../events/event.ts';
import { subjectOf } from '../../machines/guard/binding.ts';
import { writeOf } from '../../machines/guard/write-rule.ts';
import { accepts, activeNodes } from '../../machines/step.ts';
import type { Conversation } from '../../snapshots/conversation.ts';
import { decideWrite } from '../guard/decide.ts';
import { stateId, transitionId } from './graph.ts';
import { guardOf, unmetConditions } from './guards.ts';

/**
 * Why a machine refused an event. If `transitions` is empty, its current states have no transition for the event.
 * Otherwise `guards` lists the conditions that failed.
 */
export type MachineRefusal = {
  machine: string;
  instance: string;
  states: string[];
  event: string;
  transitions: string[];
  guards: string[];
};

export const statesOf = (snapshot: AnyMachineSnapshot): string[] =>
  activeNodes(snapshot)
    .filter(({ type }) => type === 'atomic' || type === 'final')
    .map(stateId);

/** Which machine refused a call or a decision, given the state before the event. Bad input reaches no machine. */
export function refusedBy(state: Conversation, event: Event): MachineRefusal | undefined {
  if (event.type === 'write.refused') {
    const { refused } = decideWrite(state, event.data.call, event.at);
    return refused && refusalOf(refused.snapshot, refused.instance, refused.event);
  }
  if (event.type !== 'decision.refused') return undefined;
  const { verb, id, by, applied } = event.data.ruling;
  const approval = state.approvals.get(id);
  if (verb !== 'resolve') return approval && refusalOf(approval, id, { type: verb.toUpperCase(), at: event.at, by });
  const subject = approval ? subjectOf(approval.context) : state.subjects.get(id);
  if (subject === undefined) return undefined;
  return refusalOf(writeOf(state, subject), subject, { type: applied ? 'RESOLVE_APPLIED' : 'RESOLVE_NOT_APPLIED', id });
}

function refusalOf(snapshot: AnyMachineSnapshot, instance: string, event: AnyEventObject): MachineRefusal | undefined {
  if (accepts(snapshot, event)) return undefined;
  const candidates = activeNodes(snapshot).flatMap((node) => node.transitions.get(event.type) ?? []);
  return {
    machine: snapshot.machine.id,
    instance,
    states: statesOf(snapshot),
    event: event.type,
    transitions: candidates.map(transitionId),
    guards: candidates.flatMap(({ guard }) => (guard ? unmetConditions(guardOf(guard), snapshot, event) : [])),
  };
}
