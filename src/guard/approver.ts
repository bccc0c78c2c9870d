import { z } from 'zod';
import type { Fact } from '../../events/event.ts';
import type { PersonDecision } from '../../events/guard-events.ts';
import { clip } from '../../events/text.ts';
import type { Approval } from '../../machines/guard/approval.ts';
import { type ApprovalView, type UnknownWrite, unknownWrites, viewOf } from '../../snapshots/approvals.ts';
import { type Conversation, liveApprovals } from '../../snapshots/conversation.ts';
import { decideRuling } from './decide.ts';
import { type Ledger, look } from './ledger.ts';
import { type Refusal, refusal } from './refusal.ts';

export type Decided = { ok: true } | Refusal;
export type Decision = { by: string; reason?: string };

/** The person's side. Never let a model reach it. */
export type ApproverSide = {
  pending(): Promise<ApprovalView[]>;
  /** Approvals that are granted and not yet used, and so can still be revoked. */
  granted(): Promise<ApprovalView[]>;
  unknown(): Promise<UnknownWrite[]>;
  grant(id: string, decision: Decision): Promise<Decided>;
  reject(id: string, decision: Decision): Promise<Decided>;
  revoke(id: string, decision: Decision): Promise<Decided>;
  /** Settles a write of unknown outcome, named by its own id or its approval's. */
  resolve(id: string, decision: Decision & { applied: boolean }): Promise<Decided>;
  markFresh(resource: string, decision: Decision): Promise<Decided>;
};

export const decision = z.compile(
  z.object({ by: z.string().min(1).max(200), reason: z.string().max(10_000).optional() }),
);
const clearance = decision.extend({ resource: z.string() });
const resolution = decision.extend({ applied: z.boolean() });

export const malformed = (error: z.ZodError) =>
  refusal(
    'invalid_arguments',
    `The decision is incomplete: ${error.issues.map(({ path, message }) => `${path.join('.')}: ${message}`).join('; ')}.`,
  );

export function approverSide(ledger: Ledger): ApproverSide {
  const list = (wanted: 'pending' | 'granted') => () => {
    // The answer is asked for again after each key that has to be loaded, and goes on where it stopped.
    const views: ApprovalView[] = [];
    let left: Approval[] | undefined;
    return look(ledger, (state) => {
      left ??= liveApprovals(state).filter(({ value }) => value === wanted);
      for (let next = left[views.length]; next; next = left[views.length]) views.push(viewOf(state, next));
      return views;
    });
  };

  const rule = (verb: PersonDecision['verb']) => async (id: string, given: Decision) => {
    const parsed = (verb === 'resolve' ? resolution : decision).safeParse(given ?? {});
    if (!parsed.success) return malformed(parsed.error);
    const ruling = { verb, id: clip(String(id), 100), ...parsed.data };
    return ledger.transact((state, at) => decideRuling(state, ruling, at), answerRuling);
  };

  return {
    pending: list('pending'),
    granted: list('granted'),
    unknown: () => look(ledger, unknownWrites),
    grant: rule('grant'),
    reject: rule('reject'),
    revoke: rule('revoke'),
    resolve: rule('resolve'),
    async markFresh(resource, given) {
      const parsed = clearance.safeParse({ ...given, resource });
      if (!parsed.success) return malformed(parsed.error);
      return ledger.transact(
        (): Fact[] => [{ type: 'resource.cleared', data: { resource, by: parsed.data.by } }],
        answerRuling,
      );
    },
  };
}

const NEEDS = { grant: 'pending', reject: 'pending', revoke: 'granted' };

function answerRuling(state: Conversation, [fact]: Fact[]): Decided {
  if (fact?.type !== 'decision.refused') return { ok: true };
  const { ruling, code } = fact.data;
  if (code === 'unknown_approval') return unknownApproval(ruling.id);
  if (ruling.verb === 'resolve')
    return refusal(code, `${ruling.id} names no write whose outcome is unknown now, so there is nothing to resolve.`);
  const found = state.approvals.get(ruling.id)?.value;
  return refusal(code, `Cannot ${ruling.verb} ${ruling.id}: it is ${found}, and must be ${NEEDS[ruling.verb]}.`);
}

export const unknownApproval = (id: string): Refusal =>
  refusal('unknown_approval', `There is no approval "${id}". List the pending ones, and use an id from there.`);
