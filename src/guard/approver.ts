import { z } from 'zod';
import { InputError, messageOf } from '../../events/errors.ts';
import type { Fact } from '../../events/event.ts';
import type { PersonDecision } from '../../events/guard-events.ts';
import { canonical, isObject, type JsonObject, LIMITS, tooDeep } from '../../events/json.ts';
import { clip } from '../../events/text.ts';
import type { ApprovalState } from '../../machines/guard/approval.ts';
import { type ApprovalView, type UnknownWrite, unknownWrites, viewOf } from '../../snapshots/approvals.ts';
import type { Conversation } from '../../snapshots/conversation.ts';
import type { RulesView } from '../../snapshots/rules.ts';
import { decideByPerson } from './decide-person.ts';
import { type Decision, type DecisionResult, decision, malformedDecision, noSuchOptions } from './decision.ts';
import { type Ledger, look, record } from './ledger.ts';
import { type Refusal, refusal } from './refusal.ts';
import { type RuleCommands, ruleCommands } from './rule-commands.ts';

/** The part of a guard that a person uses to decide. Never let a model reach it. */
export type ApproverSide = RuleCommands & {
  /** The rules in force, with their counts and states. */
  rules(): Promise<RulesView | undefined>;
  pending(): Promise<ApprovalView[]>;
  /** Approvals that are granted or amended and not yet used, and so can still be revoked. */
  granted(): Promise<ApprovalView[]>;
  unknown(): Promise<UnknownWrite[]>;
  grant(id: string, decision: Decision): Promise<DecisionResult>;
  /**
   * Grants `scope` in place of the one that was asked for. The process that holds the tool checks it when it next has
   * the call. If the scope cannot be used, or would replace something else, the person is asked again.
   */
  amend(id: string, decision: Decision & { scope: unknown }): Promise<DecisionResult>;
  reject(id: string, decision: Decision): Promise<DecisionResult>;
  revoke(id: string, decision: Decision): Promise<DecisionResult>;
  /** Settles a write of unknown outcome, named by its own id or its approval's. */
  resolve(id: string, decision: Decision & { applied: boolean }): Promise<DecisionResult>;
  markFresh(resource: string, decision: Decision): Promise<DecisionResult>;
};

/** Only the tool can say whether a scope is right. This makes sure that the log can hold it. */
const storableScope = z.unknown().transform((scope, context): JsonObject => {
  try {
    if (!isObject(scope)) throw new Error("expected an object with all of the call's arguments");
    if (tooDeep(scope)) throw new Error(`it is nested more than ${LIMITS.depth} levels deep`);
    const text = canonical(scope);
    if (text.length > LIMITS.argumentChars) throw new Error(`it is longer than ${LIMITS.argumentChars} characters`);
    return JSON.parse(text);
  } catch (error) {
    context.addIssue(messageOf(error));
    return z.NEVER;
  }
});

const DETAILS = {
  grant: decision,
  reject: decision,
  revoke: decision,
  amend: decision.extend({ scope: storableScope }),
  resolve: decision.extend({ applied: z.boolean() }),
};

/** Makes a list refuse options. A filter that was silently ignored could have its caller grant too much. */
export const withoutOptions =
  <T>(list: () => Promise<T>) =>
  async (given?: unknown): Promise<T> => {
    const names = isObject(given) ? Object.keys(given) : [];
    if (names.length > 0) throw new InputError(`The approver's lists take no options: ${noSuchOptions(names)}.`);
    return list();
  };

export function approverSide(ledger: Ledger): ApproverSide {
  const list =
    (...wanted: ApprovalState[]) =>
    () =>
      look(
        ledger,
        (state) =>
          state.live.all().flatMap((approval) => (wanted.includes(approval.value) ? viewOf(state, approval) : [])),
        { histories: true },
      );

  const deciding = (verb: PersonDecision['verb']) => async (given: string, details: Decision) => {
    const parsed = DETAILS[verb].safeParse(details ?? {});
    if (!parsed.success) return malformedDecision(parsed.error);
    const id = clip(String(given), 100);
    return ledger.transact({
      needs: () => ({ approval: id, write: verb === 'resolve' ? id : undefined }),
      decide(state, at) {
        const facts = decideByPerson(state, { verb, id, ...parsed.data }, at);
        return { facts, answer: (after) => answerDecision(after, facts) };
      },
    });
  };

  return {
    ...ruleCommands(ledger),
    pending: withoutOptions(list('pending')),
    granted: withoutOptions(list('granted', 'amended')),
    unknown: withoutOptions(() => look(ledger, unknownWrites)),
    grant: deciding('grant'),
    amend: deciding('amend'),
    reject: deciding('reject'),
    revoke: deciding('revoke'),
    resolve: deciding('resolve'),
    async markFresh(resource, given) {
      if (typeof resource !== 'string')
        return refusal('invalid_arguments', "markFresh needs a resource's name, such as 'calendar'.");
      const parsed = decision.safeParse(given ?? {});
      if (!parsed.success) return malformedDecision(parsed.error);
      await record(ledger, [{ type: 'resource.cleared', data: { resource, by: parsed.data.by } }]);
      return { ok: true };
    },
  };
}

const REQUIRED_STATE = { grant: 'pending', amend: 'pending', reject: 'pending', revoke: 'granted' };

function answerDecision(state: Conversation, [fact]: Fact[]): DecisionResult {
  if (fact?.type !== 'decision.refused') return { ok: true };
  const { ruling, code } = fact.data;
  if (code === 'unknown_approval') return unknownApproval(ruling.id);
  if (ruling.verb === 'resolve')
    return refusal(
      'illegal_transition',
      `${ruling.id} names no write whose outcome is unknown now, so there is nothing to resolve.`,
    );
  const found = state.approvals.get(ruling.id)?.value;
  return refusal(
    'illegal_transition',
    `Cannot ${ruling.verb} ${ruling.id}: it is ${found}, and must be ${REQUIRED_STATE[ruling.verb]}.`,
  );
}

export const unknownApproval = (id: string): Refusal =>
  refusal('unknown_approval', `There is no approval "${id}". List the pending ones, and use an id from there.`);
