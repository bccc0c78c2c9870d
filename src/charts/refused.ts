import type { AnyEventObject, AnyMachineSnapshot, AnyStateNode } from 'xstate';
import type { Event } from '../../events/event.ts';
import { canonical } from '../../events/json.ts';
import { type Conversation, freshnessOf, latestOf, startOf, subjectOf, writeOf } from '../../snapshots/conversation.ts';
import { otherGrants } from '../guard/decide.ts';
import { stateId, transitionId } from './graph.ts';
import { guardOf, unmet } from './guards.ts';

/** With no `transitions`, the states have none for the event. Otherwise `guards` are their conditions that failed. */
export type Refused = {
  machine: string;
  instance: string;
  states: string[];
  event: string;
  transitions: string[];
  guards: string[];
};

const nodesOf = (snapshot: AnyMachineSnapshot): AnyStateNode[] => snapshot._nodes;

export const statesOf = (snapshot: AnyMachineSnapshot): string[] =>
  nodesOf(snapshot)
    .filter(({ type }) => type === 'atomic' || type === 'final')
    .map(stateId);

/** Puts a refused call or decision to the machine that its code points at. Bad input reaches no machine. */
export function refusedBy(state: Conversation, event: Event): Refused | undefined {
  if (event.type === 'write.refused') return refusedWrite(state, event);
  if (event.type !== 'decision.refused') return undefined;
  const { verb, id, by, applied } = event.data.ruling;
  const approval = state.approvals.get(id);
  if (verb !== 'resolve') return approval && ask(approval, id, { type: verb.toUpperCase(), at: event.at, by });
  const subject = approval ? subjectOf(approval.context.tool, approval.context.scope) : state.subjects.get(id);
  if (subject === undefined) return undefined;
  return ask(writeOf(state, subject), subject, { type: applied ? 'RESOLVE_APPLIED' : 'RESOLVE_NOT_APPLIED', id });
}

function refusedWrite(state: Conversation, { data: { call, code }, at, seq }: Event<'write.refused'>) {
  const { tool, schema, resource, range, seen } = call;
  if (code === 'stale_read') return ask(freshnessOf(state, resource), resource, { type: 'WRITE', range, seen });
  const scope = canonical(call.args);
  const subject = subjectOf(tool, scope);
  const start = (approval?: string) =>
    ask(writeOf(state, subject), subject, startOf({ call, id: '', key: '', approval }, seq, at));
  if (code === 'approval_required') return start();
  if (code !== 'scope_mismatch' && !code.startsWith('approval_')) return start('any');
  const approval = code === 'scope_mismatch' ? otherGrants(state, call).at(-1) : latestOf(state, subject, schema);
  return approval && ask(approval, approval.context.id, { type: 'AUTHORISE', at, tool, schema, scope });
}

function ask(snapshot: AnyMachineSnapshot, instance: string, event: AnyEventObject): Refused | undefined {
  if (snapshot.can(event)) return undefined;
  const candidates = nodesOf(snapshot).flatMap((node) => node.transitions.get(event.type) ?? []);
  return {
    machine: snapshot.machine.id,
    instance,
    states: statesOf(snapshot),
    event: event.type,
    transitions: candidates.map(transitionId),
    guards: candidates.flatMap(({ guard }) => (guard ? unmet(guardOf(guard), snapshot, event) : [])),
  };
}
