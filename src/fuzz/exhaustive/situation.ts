import { type Event, type Fact, placed } from '../../../events/event.ts';
import { canonical } from '../../../events/json.ts';
import { FORMAT } from '../../../events/stores/store.ts';
import { conversationStream } from '../../../events/streams.ts';
import { subjectOf } from '../../../machines/guard/binding.ts';
import { instancesOf, type Table } from '../../../machines/guard/known.ts';
import type { Machines } from '../../../machines/guard/rules.ts';
import { RULES } from '../../../machines/guard/rules.ts';
import {
  applyToConversation,
  type Conversation,
  emptyConversation,
  putInstance,
} from '../../../snapshots/conversation.ts';
import type { Scope } from './bounds.ts';

export const TICK_MS = 3_600_000;
const STREAM = conversationStream('exhaustive');

/** The guard's state with the log that led to it, the clock, and the position at which the agent's turn began. */
export type Situation = { state: Conversation; log: Event[]; at: number; turn: number };

export const argsOf = ({ item }: Scope) => ({ item });
export const subjectOfScope = (scope: Scope): string => subjectOf(scope.tool, canonical(argsOf(scope)));

export function opening(machines: Machines): Situation {
  const state = emptyConversation(machines);
  const situation = { state, log: [], at: Date.UTC(2027, 0, 1), turn: 1 };
  record(situation, [{ type: 'conversation.opened', data: { format: FORMAT, nonce: 'exhaustive' } }]);
  return situation;
}

/** A conversation with no checkpoint keeps its tables in Maps. */
const entriesOf = <Value>(table: Table<Value>) => table as Map<string, Value>;

/** The fold works in place, so each branch needs tables of its own. Their values are immutable, and are shared. */
export function branch({ state: from, log, at, turn }: Situation): Situation {
  const state = { ...emptyConversation(from.machines), nonce: from.nonce, seq: from.seq };
  for (const rule of RULES) {
    for (const [instance, snapshot] of entriesOf(instancesOf(from, rule.machine).all))
      putInstance(state, { rule, instance, snapshot });
  }
  for (const table of ['latest', 'subjects'] as const) {
    for (const [key, value] of entriesOf(from[table])) state[table].set(key, value);
  }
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
