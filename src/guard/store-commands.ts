import { randomUUID } from 'node:crypto';
import { type Event, type Fact, placed } from '../../events/event.ts';
import { Log, readEvents } from '../../events/log.ts';
import type { Store } from '../../events/stores/store.ts';
import { ACTIVITY_STREAM, STORE_RULES_STREAM } from '../../events/streams.ts';
import { rulebookOf } from '../../machines/rules/rulebook.ts';
import { forgottenBy } from '../../snapshots/rules.ts';
import type { Ledger } from './ledger.ts';

// Rules for a whole store are commands in a stream of their own. Each is copied to every conversation's log, which so
// stays enough for a replay. The person's command copies it to those that exist, and a guard copies what it lacks when
// it opens. Each side writes before it reads, so a conversation that begins meanwhile is not missed.

type CommandType = 'rules.set' | 'rules.reset' | 'rules.suspended';
export type StoreCommand = Fact<CommandType>;

const isCommand = (event: Event): event is Event<CommandType> =>
  event.type === 'rules.set' || event.type === 'rules.reset' || event.type === 'rules.suspended';

export const storeCommandsOf = async (store: Store) => (await readEvents(store, STORE_RULES_STREAM)).filter(isCommand);

/** Adds a command to the store's stream, and gives all the commands up to it. */
export async function addStoreCommand(store: Store, command: StoreCommand, at: number): Promise<StoreCommand[]> {
  const log = new Log(store, STORE_RULES_STREAM);
  const commands: StoreCommand[] = [];
  for (;;) {
    await log.pull((event) => isCommand(event) && commands.push(event));
    const [activity] = await store.streams(ACTIVITY_STREAM);
    const seq = log.head.seq + 1;
    const marked = structuredClone(command);
    marked.data.store = { id: commands[0]?.data.store?.id ?? randomUUID(), seq, activity: activity?.version ?? 0 };
    if (await log.append([placed(marked, STORE_RULES_STREAM, seq, at)], true)) return [...commands, marked];
  }
}

/** Copies the commands that a conversation lacks. It gives the names of the rules whose count or state is lost. */
export function copyStoreCommands(ledger: Ledger, commands: readonly StoreCommand[]): Promise<string[]> {
  return ledger.transact({
    decide(state, at) {
      const { storeId, copied } = rulebookOf(state);
      const facts = commands.filter(({ data: { store } }) => store && (store.id !== storeId || store.seq > copied));
      const set = facts.findLast((fact) => fact.type === 'rules.set');
      const forgotten = set ? forgottenBy(state, set.data.rules, at) : [];
      return { facts, answer: () => forgotten };
    },
  });
}

/**
 * Brings a guard that has just opened under the store's rules. A connector needs all the commands, since they say from
 * when on it must hear the others. For another conversation without rules, the newest set is enough.
 */
export async function adoptStoreRules(store: Store, ledger: Ledger, isConnector: boolean): Promise<void> {
  const commands = await storeCommandsOf(store);
  if (commands.length === 0) return;
  const first =
    isConnector || rulebookOf(ledger.state).copied > 0 ? 0 : commands.findLastIndex(({ type }) => type === 'rules.set');
  await copyStoreCommands(ledger, commands.slice(first));
}
