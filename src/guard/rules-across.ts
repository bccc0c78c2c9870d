import type { Store } from '../../events/stores/store.ts';
import { conversationStream } from '../../events/streams.ts';
import { utc } from '../../events/time.ts';
import { hasRules, rulebookOf } from '../../machines/rules/rulebook.ts';
import type { RulesInForce, RulesView } from '../../snapshots/rules.ts';
import type { Conversations } from './conversations.ts';
import { openLedger } from './ledger.ts';
import { decideReset, type RuleCommands, ruleCommands, setResultOf, signRules } from './rule-commands.ts';
import { addStoreCommand, copyStoreCommands, type StoreCommand, storeCommandsOf } from './store-commands.ts';

export type StoreRuleCommands = RuleCommands & {
  /** The rules that were set for the whole store, and the rules of each conversation with their states. */
  rules(): Promise<{ set?: RulesInForce; conversations: (RulesView & { conversation: string })[] }>;
};

/** A conversation that cannot be read is left out. No guard can open it either. */
type Across = { store: Store; now(): number; conversations: Pick<Conversations, 'visit'> };

/** Commands that hold for every conversation of a store, those that begin later included. */
export function storeRuleCommands(across: Across): StoreRuleCommands {
  const { store, now, conversations } = across;
  async function command(fact: StoreCommand): Promise<string[]> {
    const commands = await addStoreCommand(store, fact, now());
    return conversations.visit('all', (ledger) => copyStoreCommands(ledger, commands));
  }
  return {
    async setRules(set, given) {
      const data = signRules(set, given);
      return 'ok' in data ? data : setResultOf(await command({ type: 'rules.set', data }));
    },
    async resetRule(name, given) {
      const fact = decideReset((await newestSetOf(store)) ?? { rules: [] }, name, given);
      if ('ok' in fact) return fact;
      await command(fact);
      return { ok: true };
    },
    rules: () => rulesAcross(across),
  };
}

/** Commands for the named conversations alone. Setting rules begins any of them that does not exist yet. */
export function namedRuleCommands(across: Across, names: ReadonlySet<string>): StoreRuleCommands {
  const { store, now, conversations } = across;
  return {
    async setRules(set, given) {
      const data = signRules(set, given);
      if ('ok' in data) return data;
      const forgotten: string[] = [];
      for (const name of names) {
        const result = await ruleCommands(await openLedger(store, conversationStream(name), now)).setRules(set, given);
        if (result.ok) forgotten.push(...(result.forgotten ?? []));
      }
      return setResultOf(forgotten);
    },
    async resetRule(name, given) {
      const rules = await conversations.visit('all', async ({ state }) => rulebookOf(state).rules);
      const fact = decideReset({ rules }, name, given);
      if ('ok' in fact) return fact;
      await conversations.visit('all', async (ledger) => [await ruleCommands(ledger).resetRule(name, given)]);
      return { ok: true };
    },
    rules: () => rulesAcross(across),
  };
}

async function newestSetOf(store: Store): Promise<RulesInForce | undefined> {
  const newest = (await storeCommandsOf(store)).findLast((command) => command.type === 'rules.set');
  if (!newest) return undefined;
  const { rules, never = [], by } = newest.data;
  return { rules, never, by, setAt: utc(newest.at) };
}

async function rulesAcross({ store, conversations }: Across): ReturnType<StoreRuleCommands['rules']> {
  const views = await conversations.visit({ topics: ['rules'] }, async (ledger, conversation) => {
    const view = hasRules(ledger.state) && (await ruleCommands(ledger).rules());
    return view ? [{ ...view, conversation }] : [];
  });
  return { set: await newestSetOf(store), conversations: views };
}
