import { type Event, type Fact, placed } from '../../../events/event.ts';
import { canonical } from '../../../events/json.ts';
import { FORMAT } from '../../../events/stores/store.ts';
import { conversationStream } from '../../../events/streams.ts';
import type { Approval } from '../../../machines/guard/approval.ts';
import type { Freshness } from '../../../machines/guard/freshness.ts';
import type { Write } from '../../../machines/guard/write.ts';
import {
  applyToConversation,
  type Conversation,
  emptyConversation,
  liveApprovals,
  type Machines,
  putApproval,
  subjectOf,
} from '../../../snapshots/conversation.ts';
import { LiveIndex } from '../../../snapshots/live-index.ts';
import type { Scope } from './bounds.ts';

export const TICK_MS = 3_600_000;
const STREAM = conversationStream('exhaustive');

type Tables = {
  approvals: Map<string, Approval>;
  latest: Map<string, string>;
  writes: Map<string, Write>;
  subjects: Map<string, string>;
  resources: Map<string, Freshness>;
};

/** The guard's state with the log that led to it, the clock, and the position at which the agent's turn began. */
export type Situation = { state: Conversation & Tables; log: Event[]; at: number; turn: number };

export const argsOf = ({ item }: Scope) => ({ item });
export const subjectOfScope = (scope: Scope): string => subjectOf(scope.tool, canonical(argsOf(scope)));

export function opening(machines: Machines): Situation {
  const state = { ...emptyConversation(machines), ...tablesOf() };
  const situation = { state, log: [], at: Date.UTC(2027, 0, 1), turn: 1 };
  record(situation, [{ type: 'conversation.opened', data: { format: FORMAT, nonce: 'exhaustive' } }]);
  return situation;
}

const tablesOf = (from?: Tables): Tables => ({
  approvals: new Map(from?.approvals),
  latest: new Map(from?.latest),
  writes: new Map(from?.writes),
  subjects: new Map(from?.subjects),
  resources: new Map(from?.resources),
});

/** The fold works in place, so each branch needs tables of its own. Their values are immutable, and are shared. */
export function branch({ state: from, log, at, turn }: Situation): Situation {
  const sets = { live: new Set<string>(), unsettled: new Set(from.unsettled), index: new LiveIndex() };
  const state = { ...from, ...tablesOf(from), ...sets };
  for (const approval of liveApprovals(from)) putApproval(state, approval);
  return { state, log: [...log], at, turn };
}

export function record({ state, log, at }: Situation, facts: Fact[]): void {
  for (const fact of facts) {
    const event = placed(fact, STREAM, state.seq + 1, at);
    log.push(event);
    applyToConversation(state, event);
  }
}

/** A scope's attempts, oldest first, each named by its position. */
export const attemptsOf = (log: readonly Event[], { item }: Scope): Event<'write.started'>[] =>
  log.filter(
    (event): event is Event<'write.started'> => event.type === 'write.started' && event.data.call.args.item === item,
  );
