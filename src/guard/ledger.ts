import { randomUUID } from 'node:crypto';
import { checkEvent, type Event, type EventType, type Fact } from '../../events/event.ts';
import { Log } from '../../events/log.ts';
import { FORMAT, type Store } from '../../events/store.ts';
import { applyToConversation, type Conversation, emptyConversation, MACHINES } from '../../snapshots/conversation.ts';
import { decideLapses } from './decide.ts';

/** A conversation's state, and the only way to add to it. */
export interface Ledger {
  readonly state: Conversation;
  /**
   * Records what has lapsed, then the facts that `decide` gives for the newest state, then resolves to `answer`.
   * `decide` may be asked several times, and must change nothing.
   */
  transact<F extends Fact[], A>(
    decide: (state: Conversation, at: number) => F,
    answer: (state: Conversation, facts: F) => A,
  ): Promise<A>;
}

/** Losing any other event in a power cut errs on the safe side: an approval is missing, or a write is unknown. */
const SYNCED: ReadonlySet<EventType> = new Set([
  'write.started',
  'write.resolved',
  'approval.rejected',
  'approval.revoked',
  'resource.staled',
]);

export const conversationStream = (name: string): string => `conversation/${name}`;

/** A ledger that other handles and processes may share. The loser of a race reads again and decides again. */
export async function openLedger(
  store: Store,
  stream: string,
  now: () => number,
  machines = MACHINES,
): Promise<Ledger> {
  const log = new Log(store, stream);
  const state = emptyConversation(machines);
  const apply = (event: Event) => applyToConversation(state, event);
  let queue: Promise<unknown> = Promise.resolve();

  function clock(): number {
    const at = now();
    if (typeof at === 'number' && Math.abs(at) < 8e15) return at;
    throw new TypeError(`now() must give milliseconds since 1970, as Date.now does, and gave ${at}.`);
  }

  async function record(facts: Fact[], at: number): Promise<boolean> {
    const events = facts.map((fact, index) => ({ ...fact, stream, seq: state.seq + index + 1, at }));
    // An event that could not be read back would lock everyone out of the conversation.
    for (const event of events) checkEvent(event);
    const sync = facts.some(({ type }) => SYNCED.has(type));
    if (!(await log.append(events, sync))) return false;
    events.forEach(apply);
    return true;
  }

  await log.pull(apply);
  while (state.seq === 0) {
    await record([{ type: 'conversation.opened', data: { format: FORMAT, nonce: randomUUID() } }], clock());
    await log.pull(apply);
  }

  return {
    state,
    transact(decide, answer) {
      const done = queue.then(async () => {
        for (;;) {
          await log.pull(apply);
          const at = clock();
          const lapses = decideLapses(state, at);
          if (lapses.length > 0 && !(await record(lapses, at))) continue;
          const facts = decide(state, at);
          if (facts.length === 0 || (await record(facts, at))) return answer(state, facts);
        }
      });
      queue = done.catch(() => {});
      return done;
    },
  };
}

/** Answers from the newest state, once what has lapsed is recorded. */
export const look = <A>(ledger: Ledger, answer: (state: Conversation) => A): Promise<A> =>
  ledger.transact(() => [], answer);
