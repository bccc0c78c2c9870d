import { z } from 'zod';
import { InputError, LogError } from '../../events/errors.ts';
import type { Store } from '../../events/stores/store.ts';
import { conversationStream } from '../../events/streams.ts';
import { clip } from '../../events/text.ts';
import { approvalMachine } from '../../machines/guard/approval.ts';
import { gateOf } from '../../machines/guard/gate.ts';
import { instancesOf } from '../../machines/guard/known.ts';
import type { ApprovalView, UnknownWrite } from '../../snapshots/approvals.ts';
import { type ApproverSide, approverSide, unknownApproval, withoutOptions } from './approver.ts';
import type { Decision, DecisionResult } from './decision.ts';
import { closeGate, enableTool, type GateStatus, loggedStatusOf, type ToolEnabling } from './gate-switches.ts';
import { type GateAnswers, type GateQuestion, gateAnswers, noSuchQuestion, questionsOf } from './going-live.ts';
import { guardOptions } from './guard.ts';
import { type Ledger, look, openLedger } from './ledger.ts';
import { type Refusal, refusal } from './refusal.ts';
import { type ReopenResult, reopen } from './reopen.ts';
import { namedRuleCommands, type StoreRuleCommands, storeRuleCommands } from './rules-across.ts';

type InConversation<T> = T & { conversation: string };

export type Approver = Pick<ApproverSide, 'grant' | 'amend' | 'reject' | 'revoke' | 'resolve'> &
  StoreRuleCommands &
  GateAnswers & {
    /** The tools that have had their rehearsal, and about which a person is to be asked whether they go live. */
    gateQuestions(): Promise<InConversation<GateQuestion>[]>;
    pending(): Promise<InConversation<ApprovalView>[]>;
    granted(): Promise<InConversation<ApprovalView>[]>;
    unknown(): Promise<InConversation<UnknownWrite>[]>;
    /** Asks again for the call of an approval that has ended. The new request still needs its grant. */
    reopen(id: string): Promise<ReopenResult>;
    /** The gate of each conversation that has used one, with the tools that have been rehearsed. */
    connectors(): Promise<InConversation<GateStatus>[]>;
    /** Stops a connector's writes. */
    disable(conversation: string, decision: Decision): Promise<DecisionResult>;
    /** Takes a connector back to dry run. */
    reset(conversation: string, decision: Decision): Promise<DecisionResult>;
    /** Takes a rehearsed and checked tool live, or renews it. */
    enableTool(conversation: string, enabling: ToolEnabling): Promise<DecisionResult>;
    /** Conversations whose log cannot be read. The lists above leave them out. */
    damaged(): Promise<InConversation<{ message: string }>[]>;
    /** Staleness belongs to one conversation, which must be named where there are several. */
    markFresh(resource: string, decision: Decision & { conversation?: string }): Promise<DecisionResult>;
  };

export type ApproverOptions = { store: Store; conversations?: readonly string[]; now?: () => number };

const options = guardOptions.pick({ store: true, now: true }).extend({ conversations: z.array(z.string()).optional() });

/** The approver's side of every conversation in a store, or of the ones named. It needs no tool code. */
export async function openApprover(given: ApproverOptions): Promise<Approver> {
  const parsed = options.safeParse(given);
  if (!parsed.success) throw new InputError(`openApprover was given wrong options.\n${z.prettifyError(parsed.error)}`);
  const { store, conversations, now = () => Date.now() } = parsed.data;
  const named = conversations && new Set(conversations);
  const prefix = conversationStream('');
  const opened = new Map<string, Ledger>();
  const damage = new Map<string, LogError>();

  /**
   * Visits each conversation that can be read. The list is fetched every time, because a conversation may begin or be
   * repaired at any moment.
   */
  async function visitAll<T>(visit: (ledger: Ledger, conversation: string) => T[] | Promise<T[]>): Promise<T[]> {
    const found: T[][] = [];
    for (const { stream, version } of await store.streams(prefix)) {
      const conversation = stream.slice(prefix.length);
      if (named && !named.has(conversation)) continue;
      try {
        const ledger = opened.get(stream) ?? (await openLedger(store, stream, now));
        opened.set(stream, ledger);
        if (ledger.state.seq !== version) await look(ledger, () => {});
        found.push(await visit(ledger, conversation));
        damage.delete(conversation);
      } catch (error) {
        if (!(error instanceof LogError)) throw error;
        if (!damage.has(conversation)) process.emitWarning(`A damaged conversation is left out. ${error.message}`);
        damage.set(conversation, error);
        opened.delete(stream);
      }
    }
    return found.flat();
  }

  const list = <T>(of: (side: ApproverSide) => Promise<T[]>) =>
    withoutOptions(
      (): Promise<InConversation<T>[]> =>
        visitAll(async (ledger, conversation) => {
          if (ledger.state.live.all().length + ledger.state.unsettled.size === 0) return [];
          return (await of(approverSide(ledger))).map((item) => ({ ...item, conversation }));
        }),
    );

  /** Makes a decision in the conversation that the id belongs to. */
  async function decideInOwner<Answer>(
    given: string,
    decide: (side: ApproverSide, ledger: Ledger) => Promise<Answer>,
  ): Promise<Answer | Refusal> {
    const id = clip(String(given), 100);
    const knows = (ledger: Ledger) =>
      look(ledger, (state) => state.approvals.get(id) ?? state.subjects.get(id), { approval: id, write: id });
    const hasLiveApproval = ({ state }: Ledger) => instancesOf(state, approvalMachine).unsettled.has(id);
    const owner =
      [...opened.values()].find(hasLiveApproval) ??
      (await visitAll((ledger) => (hasLiveApproval(ledger) ? [ledger] : [])))[0] ??
      (await visitAll(async (ledger) => ((await knows(ledger)) ? [ledger] : [])))[0];
    if (owner) return decide(approverSide(owner), owner);
    // The id may belong to a conversation that cannot be read.
    const [error] = damage.values();
    if (error) throw error;
    return unknownApproval(id);
  }

  /** The gate that this open approval or this question belongs to. */
  async function gateFor(id: string): Promise<GateAnswers | undefined> {
    const owns = ({ state }: Ledger) =>
      instancesOf(state, approvalMachine).unsettled.has(id) ||
      gateOf(state).context.questions.some(({ approval }) => approval === id);
    return (await visitAll((ledger) => (owns(ledger) ? [gateAnswers(ledger)] : [])))[0];
  }

  async function decideAtGate(name: string, decide: (ledger: Ledger) => Promise<DecisionResult>) {
    const [ledger] = await visitAll((each, conversation) => (conversation === name ? [each] : []));
    return ledger
      ? decide(ledger)
      : refusal('invalid_arguments', `There is no connector "${clip(String(name), 200)}".`);
  }

  const across = { store, now, visitAll };
  return {
    ...(named ? namedRuleCommands(across, named) : storeRuleCommands(across)),
    pending: list((side) => side.pending()),
    granted: list((side) => side.granted()),
    unknown: list((side) => side.unknown()),
    grant: (id, decision) => decideInOwner(id, (side) => side.grant(id, decision)),
    amend: (id, decision) => decideInOwner(id, (side) => side.amend(id, decision)),
    reject: (id, decision) => decideInOwner(id, (side) => side.reject(id, decision)),
    revoke: (id, decision) => decideInOwner(id, (side) => side.revoke(id, decision)),
    resolve: (id, decision) => decideInOwner(id, (side) => side.resolve(id, decision)),
    reopen: (id) => decideInOwner(id, (_, ledger) => reopen(ledger, id)),
    connectors: withoutOptions(() =>
      visitAll(async (ledger, conversation) => {
        const status = loggedStatusOf(ledger.state) && (await look(ledger, loggedStatusOf));
        return status ? [{ ...status, conversation }] : [];
      }),
    ),
    disable: (name, decision) => decideAtGate(name, (ledger) => closeGate(ledger, 'disable', decision)),
    reset: (name, decision) => decideAtGate(name, (ledger) => closeGate(ledger, 'reset', decision)),
    enableTool: (name, enabling) => decideAtGate(name, (ledger) => enableTool(ledger, enabling)),
    gateQuestions: withoutOptions(() =>
      visitAll(async (ledger, conversation) => (await questionsOf(ledger)).map((each) => ({ ...each, conversation }))),
    ),
    stayForQuestion: async (id) => (await gateFor(id))?.stayForQuestion(id) ?? false,
    goLive: async (id, answer) => (await gateFor(id))?.goLive(id, answer) ?? noSuchQuestion(),
    stayInDryRun: async (id, answer) => (await gateFor(id))?.stayInDryRun(id, answer) ?? noSuchQuestion(),
    damaged: withoutOptions(async () => {
      await visitAll(() => []);
      return [...damage].map(([conversation, { message }]) => ({ conversation, message }));
    }),
    async markFresh(resource, given) {
      const { conversation: wanted, ...decision } = { ...given };
      const healthy = await visitAll((ledger, conversation) => [{ conversation, ledger }]);
      const all = [...healthy, ...[...damage].map(([conversation, error]) => ({ conversation, error }))];
      const [only, other] = all.filter(({ conversation }) => conversation === (wanted ?? conversation));
      if (only && !other) {
        if ('error' in only) throw only.error;
        return approverSide(only.ledger).markFresh(resource, decision);
      }
      const names = clip(all.map(({ conversation }) => conversation).join(', '), 500);
      return refusal(
        'invalid_arguments',
        `Name the conversation in which ${resource} is fresh. There are: ${names || 'none'}.`,
      );
    },
  };
}
