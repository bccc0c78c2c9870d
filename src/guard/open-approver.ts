import { z } from 'zod';
import { InputError } from '../../events/errors.ts';
import type { Store } from '../../events/stores/store.ts';
import { conversationName } from '../../events/streams.ts';
import { clip } from '../../events/text.ts';
import { approvalMachine } from '../../machines/guard/approval.ts';
import { gateOf } from '../../machines/guard/gate.ts';
import { instancesOf } from '../../machines/guard/known.ts';
import type { ApprovalView, UnknownWrite } from '../../snapshots/approvals.ts';
import { hasOpenWork } from '../../snapshots/topics.ts';
import { type ApproverSide, approverSide, unknownApproval, withoutOptions } from './approver.ts';
import { Conversations, type Wanted } from './conversations.ts';
import type { Decision, DecisionResult } from './decision.ts';
import { closeGate, enableTool, type GateStatus, loggedStatusOf, type ToolEnabling } from './gate-switches.ts';
import { type GateAnswers, type GateQuestion, gateAnswers, noSuchQuestion, questionsOf } from './going-live.ts';
import { guardOptions } from './guard.ts';
import { type Ledger, look } from './ledger.ts';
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

const OPEN: Wanted = { topics: ['open'] };

/** The approver's side of every conversation in a store, or of the ones named. It needs no tool code. */
export async function openApprover(given: ApproverOptions): Promise<Approver> {
  const parsed = options.safeParse(given);
  if (!parsed.success) throw new InputError(`openApprover was given wrong options.\n${z.prettifyError(parsed.error)}`);
  const { store, conversations: names, now = () => Date.now() } = parsed.data;
  const named = names && new Set(names);
  const conversations = new Conversations(store, now, named);

  const list = <T>(of: (side: ApproverSide) => Promise<T[]>) =>
    withoutOptions(
      (): Promise<InConversation<T>[]> =>
        conversations.visit(OPEN, async (ledger, conversation) => {
          if (!hasOpenWork(ledger.state)) return [];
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
      conversations.findOpened(hasLiveApproval) ??
      (await conversations.visit(OPEN, (ledger) => (hasLiveApproval(ledger) ? [ledger] : [])))[0] ??
      (await conversations.visit({ id }, async (ledger) => ((await knows(ledger)) ? [ledger] : [])))[0];
    if (owner) return decide(approverSide(owner), owner);
    // The id may belong to a conversation that cannot be read.
    const [error] = conversations.damage.values();
    if (error) throw error;
    return unknownApproval(id);
  }

  /** The gate that this open approval or this question belongs to. */
  async function gateFor(id: string): Promise<GateAnswers | undefined> {
    const owns = ({ state }: Ledger) =>
      instancesOf(state, approvalMachine).unsettled.has(id) ||
      gateOf(state).context.questions.some(({ approval }) => approval === id);
    return (await conversations.visit(OPEN, (ledger) => (owns(ledger) ? [gateAnswers(ledger)] : [])))[0];
  }

  async function decideAtGate(name: string, decide: (ledger: Ledger) => Promise<DecisionResult>) {
    const [ledger] = await conversations.visit({ name }, (found) => [found]);
    return ledger
      ? decide(ledger)
      : refusal('invalid_arguments', `There is no connector "${clip(String(name), 200)}".`);
  }

  const across = { store, now, conversations };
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
      conversations.visit({ topics: ['open', 'gate'] }, async (ledger, conversation) => {
        const status = loggedStatusOf(ledger.state) && (await look(ledger, loggedStatusOf));
        return status ? [{ ...status, conversation }] : [];
      }),
    ),
    disable: (name, decision) => decideAtGate(name, (ledger) => closeGate(ledger, 'disable', decision)),
    reset: (name, decision) => decideAtGate(name, (ledger) => closeGate(ledger, 'reset', decision)),
    enableTool: (name, enabling) => decideAtGate(name, (ledger) => enableTool(ledger, enabling)),
    gateQuestions: withoutOptions(() =>
      conversations.visit(OPEN, async (ledger, conversation) =>
        (await questionsOf(ledger)).map((each) => ({ ...each, conversation })),
      ),
    ),
    stayForQuestion: async (id) => (await gateFor(id))?.stayForQuestion(id) ?? false,
    goLive: async (id, answer) => (await gateFor(id))?.goLive(id, answer) ?? noSuchQuestion(),
    stayInDryRun: async (id, answer) => (await gateFor(id))?.stayInDryRun(id, answer) ?? noSuchQuestion(),
    damaged: withoutOptions(async () => {
      await conversations.visit(OPEN, () => []);
      // Another process may have read one of these since, and found nothing open in it.
      for (const name of [...conversations.damage.keys()]) await conversations.visit({ name }, () => []);
      return [...conversations.damage].map(([conversation, { message }]) => ({ conversation, message }));
    }),
    async markFresh(resource, given) {
      const { conversation: wanted, ...decision } = { ...given };
      const all = (await conversations.list('all')).map(({ stream }) => conversationName(stream));
      const [name, other] = all.filter((each) => each === (wanted ?? each));
      if (name !== undefined && other === undefined) {
        const [ledger] = await conversations.visit({ name }, (found) => [found]);
        if (!ledger) throw conversations.damage.get(name);
        return approverSide(ledger).markFresh(resource, decision);
      }
      const names = clip(all.join(', '), 500);
      return refusal(
        'invalid_arguments',
        `Name the conversation in which ${resource} is fresh. There are: ${names || 'none'}.`,
      );
    },
  };
}
