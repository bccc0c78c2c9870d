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
  progressOf,
  putInstance,
} from '../../../snapshots/conversation.ts';
import type { BoundedWrite } from './bounds.ts';

export const TICK_MS = 3_600_000;
export const START_MS = Date.UTC(2027, 0, 1);
const STREAM = conversationStream('exhaustive');

/** The two schemas that the tools can have. */
export const SCHEMAS = ['first', 'second'] as const;

/** The two contents that a previewed thing can have. */
export const CONTENTS = ['this', 'that'] as const;

/** The guard's state and the log that led to it, and what is outside the log. */
export type Situation = {
  state: Conversation;
  log: Event[];
  at: number;
  /** The position at which the agent's turn began. */
  turn: number;
  schema: string;
  content: string;
};

/** Something that an agent, a person, a tool or the clock does. No step asks first whether it is allowed. */
export type SearchStep = {
  words: string;
  /** A correct agent and person can do this by themselves, with no luck. */
  helps?: boolean;
  /** The write that this step calls, or whose newest attempt it reports as a success. */
  calls?: BoundedWrite;
  succeeds?: BoundedWrite;
  /** What happens outside the log. If this moves the clock, `decide` must record what has lapsed. */
  shift?(now: Situation): Partial<Situation>;
  decide(now: Situation): Fact[];
};

export const argsOf = ({ item }: BoundedWrite) => ({ item });
export const subjectOfWrite = (write: BoundedWrite): string =>
  subjectOf({ tool: write.tool, scope: canonical(argsOf(write)) });

export function opening(machines: Machines): Situation {
  const state = emptyConversation(machines);
  const situation = { state, log: [], at: START_MS, turn: 1, schema: SCHEMAS[0], content: CONTENTS[0] };
  record(situation, [{ type: 'conversation.opened', data: { format: FORMAT, nonce: 'exhaustive' } }]);
  return situation;
}

/** A conversation with no checkpoint keeps its tables in Maps. */
export const entriesOf = <Value>(table: Table<Value>) => table as Map<string, Value>;

/** The fold works in place, so each branch needs tables of its own. Their values are immutable, and are shared. */
export function branch({ state: from, log, ...outside }: Situation): Situation {
  const state = { ...emptyConversation(from.machines), ...progressOf(from) };
  for (const rule of RULES) {
    for (const [instance, snapshot] of entriesOf(instancesOf(from, rule.machine).all))
      putInstance(state, { rule, instance, snapshot });
  }
  for (const table of ['latest', 'subjects'] as const) {
    for (const [key, value] of entriesOf(from[table])) state[table].set(key, value);
  }
  return { state, log: [...log], ...outside };
}

export function record({ state, log, at }: Situation, facts: Fact[]): void {
  for (const fact of facts) {
    const event = placed(fact, STREAM, state.seq + 1, at);
    log.push(event);
    applyToConversation(state, event);
  }
}

/** A write's attempts, oldest first, each named by its position. */
export const attemptsOf = (log: readonly Event[], { item }: BoundedWrite): Event<'write.started'>[] =>
  log.filter(
    (event): event is Event<'write.started'> => event.type === 'write.started' && event.data.call.args.item === item,
  );

/** How many ticks ago a time was. All ages past the limit count as the limit, and all below zero as -1. */
export const ageOf = ({ at }: Situation, since: number, limitTicks: number): number =>
  Math.max(-1, Math.min((at - since) / TICK_MS, limitTicks));

/** What tells apart the approvals of one write. */
export const bindingLabel = ({ schema, dryRun }: { schema: string; dryRun?: true }): string =>
  dryRun ? `dry ${schema}` : schema;
