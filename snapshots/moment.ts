import type { StateValue } from 'xstate';
import type { Event } from '../events/event.ts';
import type { JsonObject } from '../events/json.ts';
import { splitSubject } from '../machines/guard/binding.ts';
import { freshnessOf } from '../machines/guard/freshness.ts';
import { gateOf } from '../machines/guard/gate.ts';
import { instancesOf, type Known } from '../machines/guard/known.ts';
import { writeOf } from '../machines/guard/write-rule.ts';
import type { NormaliseArguments } from './episode.ts';
import { startGuardedFold } from './fold.ts';
import { type RulesView, rulesViewOf } from './rules.ts';

/** Every machine's state just after one event, and the world then. A conversation with real tools has no world. */
export type Moment = {
  seq: number;
  at: number;
  states: {
    episode?: StateValue;
    workflow?: StateValue;
    approvals: { id: string; tool: string; scope: JsonObject; state: string }[];
    writes: { id: string; tool: string; scope: JsonObject; state: string }[];
    freshness: { resource: string; state: string }[];
    gate?: string;
    rules?: RulesView;
  };
  world?: JsonObject;
};

export function momentAt(all: readonly Event[], seq: number, graded?: NormaliseArguments): Moment {
  const events = all.slice(0, seq);
  const [first] = events;
  if (!first) throw new RangeError(`There is no moment at event ${seq}.`);
  const { episode, conversation: state, apply } = startGuardedFold(first, { graded });
  const [ids, subjects, resources] = [new Set<string>(), new Set<string>(), new Set<string>()];
  for (const event of events.slice(1)) {
    apply(event);
    if (event.type === 'approval.requested') ids.add(event.data.id);
    if (event.type === 'write.started') subjects.add(state.subjects.get(event.data.id) ?? '');
    const resource = resourceNamedBy(event);
    if (resource !== undefined) resources.add(resource);
  }
  const approvals = [...ids].flatMap((id) => {
    const approval = state.approvals.get(id);
    return approval
      ? { id, tool: approval.context.tool, scope: JSON.parse(approval.context.scope), state: approval.value }
      : [];
  });
  const writes = [...subjects].map((subject) => {
    const { context, value } = writeOf(state, subject);
    return { id: context.id, ...splitSubject(subject), state: value };
  });
  const freshness = [...resources].map((resource) => ({ resource, state: freshnessOf(state, resource).value }));
  const rules = rulesViewOf(state, state.at);
  const states = {
    episode: episode?.turns.value,
    workflow: episode?.workflow.value,
    approvals,
    writes,
    freshness,
    gate: usedGateStateOf(state),
    rules,
  };
  return { seq, at: events.at(-1)?.at ?? 0, states, world: episode?.world };
}

/** The resource that an event reads, writes or calls stale. */
export function resourceNamedBy({ type, data }: Event): string | undefined {
  if (type === 'resource.staled') return data.resource;
  return 'call' in data ? data.call.resource : undefined;
}

/** Most conversations never use their gate, and then its state says nothing. */
export function usedGateStateOf(known: Known): string | undefined {
  const gate = gateOf(known);
  return gate === instancesOf(known, gate.machine).blank ? undefined : gate.value;
}
