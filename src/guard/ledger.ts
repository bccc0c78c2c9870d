import { randomUUID } from 'node:crypto';
import { recordedName } from '../../events/erased.ts';
import { InputError } from '../../events/errors.ts';
import { checkEvent, type EventType, type Fact, placed } from '../../events/event.ts';
import { oneAtATime } from '../../events/one-at-a-time.ts';
import { FORMAT, type Store } from '../../events/stores/store.ts';
import { isUnusedBackup } from '../../machines/guard/restore.ts';
import { movingActivityOf } from '../../machines/rules/activity.ts';
import type { Conversation } from '../../snapshots/conversation.ts';
import type { Needs } from '../../snapshots/lookups.ts';
import { summaryForIndex } from '../../snapshots/topics.ts';
import { CheckpointedFold, type FoldOptions } from './checkpointed-fold.ts';
import { Clock } from './clock.ts';
import { decideLapses } from './decide.ts';
import { isSharing, SharedActivity } from './shared-activity.ts';

/** One decision about a conversation. Its functions may be called several times, and must change nothing. */
export type Transaction<Answer> = {
  /** What to load before `decide` runs. Without it, `decide` may read only unsettled instances. */
  needs?(state: Conversation): Needs;
  /** The facts to record, and how to answer once they are recorded. */
  decide(state: Conversation, at: number): { facts: Fact[]; answer(after: Conversation): Answer };
};

/** A conversation's state, and the only way to add to it. */
export interface Ledger {
  readonly state: Conversation;
  /** Records what has lapsed, and then makes the decision on the newest state. */
  transact<Answer>(transaction: Transaction<Answer>): Promise<Answer>;
}

/**
 * These events are synced to disk, and so is a call that moves a user's rule. It is safe to lose any other event in a power cut: at worst, an approval is missing
 * or a write's outcome is unknown.
 */
const SYNCED: ReadonlySet<EventType> = new Set([
  'write.started',
  'write.resolved',
  'approval.rejected',
  'approval.amended',
  'approval.revoked',
  'approval.outdated',
  'clock.jumped',
  'backup.restored',
  'resource.staled',
  'connector.checked',
  'connector.enabled',
  'connector.declined',
  'connector.lapsed',
  'connector.disabled',
  'connector.reset',
  'rules.set',
  'rules.reset',
]);

export type LedgerOptions = FoldOptions & {
  /** Under rules for the whole store, a connector hears the calls of the others. */
  isConnector?: boolean;
  /** Told of the facts of each decision that this ledger records. */
  onRecorded?(facts: Fact[], after: Conversation): void;
};

/**
 * A ledger that other handles and processes may share. The loser of a race reads again and decides again. Without
 * `now`, it uses the system's clock.
 */
export async function openLedger(
  store: Store,
  stream: string,
  now?: () => number,
  { isConnector, onRecorded, ...options }: LedgerOptions = {},
): Promise<Ledger> {
  const fold = await CheckpointedFold.open(store, stream, options);
  const inTurn = oneAtATime();
  const clock = new Clock(now);

  const shared = isConnector ? new SharedActivity(store) : undefined;

  async function append(facts: Fact[], at: number, movesRule = false): Promise<boolean> {
    const events = facts.map((fact, index) => placed(fact, stream, fold.state.seq + index + 1, at));
    // An event that could not be read back would lock everyone out of the conversation.
    for (const event of events) checkEvent(event);
    const sync = movesRule || facts.some(({ type }) => SYNCED.has(type));
    const isStored = await fold.append(events, sync);
    if (isStored) store.index?.note(summaryForIndex(stream, fold.state));
    return isStored;
  }

  while (fold.state.seq === 0) {
    await refuseErasedName(store, stream);
    const opened: Fact = { type: 'conversation.opened', data: { format: FORMAT, nonce: randomUUID() } };
    if (!(await append([opened], clock.now()))) await fold.catchUp();
  }

  return {
    get state() {
      return fold.state;
    },
    transact({ needs, decide }) {
      return inTurn(async () => {
        let isAnnounced = false;
        for (;;) {
          await fold.catchUp();
          const { state } = fold;
          if (isUnusedBackup(state)) {
            await append([{ type: 'backup.restored', data: { nonce: randomUUID() } }], state.at);
            continue;
          }
          const others = shared && isSharing(state) ? shared : undefined;
          const heard = others ? await others.hear(state) : [];
          const at = clock.now();
          const jumps = clock.jumpsBefore(state, at);
          if (jumps.length > 0) {
            await append(jumps, at);
            continue;
          }
          const lapses = decideLapses(state, at);
          if (lapses.length > 0 && !(await append(lapses, at))) continue;
          if (heard.length > 0) {
            await append(heard, at);
            continue;
          }
          if (needs) await fold.load(needs);
          // Loading had to fold the whole log again. That can be slow, so start again with the current time.
          if (fold.state !== state) continue;
          const { facts, answer } = decide(state, at);
          if (facts.length === 0) return answer(state);
          const [activity] = facts.flatMap((fact) => movingActivityOf(fact, at, state) ?? []);
          if (others && activity && !isAnnounced) {
            isAnnounced = await others.announce(activity);
            if (!isAnnounced) continue;
          }
          if (!(await append(facts, at, activity !== undefined))) continue;
          onRecorded?.(facts, fold.state);
          return answer(fold.state);
        }
      });
    },
  };
}

/** A new conversation of this name would know nothing of what the old one has done, or what was rejected in it. */
async function refuseErasedName(store: Store, stream: string): Promise<void> {
  const erased = recordedName(stream);
  if (erased === stream || (await store.read(erased, 0, 1)).length === 0) return;
  throw new InputError(
    `The name of this conversation was erased, and what is left of it is ${erased}. Use another name.`,
  );
}

/** Records what has lapsed, and then reads an answer from the newest state. */
export const look = <Answer>(ledger: Ledger, answer: (state: Conversation) => Answer, needs?: Needs): Promise<Answer> =>
  ledger.transact({ needs: needs && (() => needs), decide: () => ({ facts: [], answer }) });

/** Records facts that need no decision, such as a read or a refusal of bad input. */
export const record = (ledger: Ledger, facts: Fact[]): Promise<void> =>
  ledger.transact({ decide: () => ({ facts, answer: () => {} }) });
