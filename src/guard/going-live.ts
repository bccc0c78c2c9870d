import { z } from 'zod';
import type { Fact } from '../../events/event.ts';
import type { JsonObject } from '../../events/json.ts';
import { gateOf, isInDryRun, waitsToGoLive } from '../../machines/guard/gate.ts';
import { hasPin, LONGEST_ENABLEMENT_MS, type Rehearsal } from '../../machines/guard/gate-machine.ts';
import { accepts } from '../../machines/step.ts';
import type { Conversation } from '../../snapshots/conversation.ts';
import { decideRequest, factsOf, requestAgain } from './decide.ts';
import { type Decision, type DecisionResult, decision, malformedDecision } from './decision.ts';
import { decideEnabling } from './gate.ts';
import { type Ledger, look } from './ledger.ts';
import { refusal } from './refusal.ts';

// After a tool's rehearsal and check, a person is asked once whether it goes live. A question has the id of the
// approval under which the tool was rehearsed.

export type GateQuestion = {
  id: string;
  tool: string;
  /** It can be answered once the check has passed. */
  state: 'checking' | 'open';
  /** The arguments of the rehearsed call, if that waits for the answer. Going live then grants it for real. */
  waitingCall?: JsonObject;
};

export type GateAnswers = {
  /**
   * Call it just before granting a dry run, if the person will then be asked whether to go live. The call then waits for
   * that answer. It gives false, and records nothing, if no question will follow.
   */
  stayForQuestion(id: string): Promise<boolean>;
  /** Enables the tool beside those that are live, and grants its waiting call if `send` is true. */
  goLive(id: string, answer: Decision & { forMs: number; send?: boolean }): Promise<DecisionResult>;
  /** Keeps the tool in dry run. Nobody is asked about it again. */
  stayInDryRun(id: string, answer: Decision): Promise<DecisionResult>;
};

export const enablementMs = z.number().positive().max(LONGEST_ENABLEMENT_MS, 'at most 366 days');
const yes = decision.extend({ forMs: enablementMs, send: z.boolean().optional() });

export const noSuchQuestion = () =>
  refusal('illegal_transition', 'That question is not open. "interlock connector status" shows where the tool stands.');

export async function questionsOf(ledger: Ledger): Promise<GateQuestion[]> {
  const found: GateQuestion[] = [];
  for (const question of gateOf(ledger.state).context.questions) {
    const { approval: id, tool } = question;
    const view = (state: Conversation): GateQuestion => {
      const scope = waitsToGoLive(state, id) && state.approvals.get(id)?.context.scope;
      const isChecked = hasPin(gateOf(state).context.checked, question);
      return { id, tool, state: isChecked ? 'open' : 'checking', ...(scope && { waitingCall: JSON.parse(scope) }) };
    };
    found.push(await look(ledger, view, { approval: id }));
  }
  return found;
}

export function gateAnswers(ledger: Ledger): GateAnswers {
  async function answer(id: string, decide: (state: Conversation, at: number) => Fact[]): Promise<DecisionResult> {
    const asked = await look(ledger, (state) => state.approvals.get(id)?.context, { approval: id });
    const binding = asked && { tool: asked.tool, schema: asked.schema, scope: asked.scope };
    return ledger.transact<DecisionResult>({
      needs: () => ({ approval: id, binding }),
      decide(state, at) {
        const facts = decide(state, at);
        return { facts, answer: () => (facts.length > 0 ? { ok: true } : noSuchQuestion()) };
      },
    });
  }

  return {
    stayForQuestion: async (id) => (await answer(id, (state, at) => decideStaying(state, id, at))).ok,
    async goLive(id, given) {
      const parsed = yes.safeParse(given ?? {});
      if (!parsed.success) return malformedDecision(parsed.error);
      return answer(id, (state, at) => decideGoingLive(state, id, parsed.data, at));
    },
    async stayInDryRun(id, given) {
      const parsed = decision.safeParse(given ?? {});
      if (!parsed.success) return malformedDecision(parsed.error);
      return answer(id, (state) => decideDeclining(state, id, parsed.data.by));
    },
  };
}

const questionOf = (state: Conversation, id: string): Rehearsal | undefined =>
  gateOf(state).context.questions.find(({ approval }) => approval === id);

/** The call waits for the answer for as long as it could wait for a grant. */
export function decideStaying(state: Conversation, id: string, at: number): Fact[] {
  const approval = state.approvals.get(id);
  if (!approval?.context.dryRun || !accepts(approval, { type: 'GRANT', at, by: '' })) return [];
  const { tool, schema, ttlMs } = approval.context;
  const gate = gateOf(state);
  if (!isInDryRun(gate, approval.context) || hasPin(gate.context.declined, approval.context)) return [];
  return [{ type: 'connector.awaited', data: { tool, schema, approval: id, until: at + ttlMs } }];
}

export function decideDeclining(state: Conversation, id: string, by: string): Fact[] {
  const question = questionOf(state, id);
  return question ? [{ type: 'connector.declined', data: { tool: question.tool, schema: question.schema, by } }] : [];
}

function decideGoingLive(
  state: Conversation,
  id: string,
  { by, forMs, send }: z.infer<typeof yes>,
  at: number,
): Fact[] {
  const question = questionOf(state, id);
  if (!question) return [];
  const tools = [{ tool: question.tool, schema: question.schema }];
  const enabling = decideEnabling(state, { tools, until: at + forMs, adds: true }, by, at);
  if (enabling.length === 0) return [];
  return [...(send && waitsToGoLive(state, id) ? decideLiveGrant(state, id, by, at) : []), ...enabling];
}

/**
 * An approval for a dry run never covers a live write, so the call gets a new one. That holds only for the state that
 * the person was shown with the first.
 */
function decideLiveGrant(state: Conversation, id: string, by: string, at: number): Fact[] {
  const rehearsed = state.approvals.get(id)?.context;
  if (!rehearsed) return [];
  const { fact, granted } = decideRequest(state, requestAgain(state, rehearsed), at);
  return factsOf({ fact, granted: fact && (granted ?? { type: 'approval.granted', data: { id: fact.data.id, by } }) });
}
