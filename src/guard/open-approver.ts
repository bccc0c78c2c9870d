import { z } from 'zod';
import { InputError } from '../../events/errors.ts';
import type { Store } from '../../events/store.ts';
import type { ApprovalView, UnknownWrite } from '../../snapshots/approvals.ts';
import { type ApproverSide, approverSide, type Decided, type Decision, unknownApproval } from './approver.ts';
import { guardOptions } from './guard.ts';
import { conversationStream, type Ledger, look, openLedger } from './ledger.ts';
import { clip, refusal } from './refusal.ts';

type Placed<T> = T & { conversation: string };

export type Approver = Pick<ApproverSide, 'grant' | 'reject' | 'revoke' | 'resolve'> & {
  pending(): Promise<Placed<ApprovalView>[]>;
  granted(): Promise<Placed<ApprovalView>[]>;
  unknown(): Promise<Placed<UnknownWrite>[]>;
  /** Staleness belongs to one conversation, which must be named where there are several. */
  markFresh(resource: string, decision: Decision & { conversation?: string }): Promise<Decided>;
};

export type ApproverOptions = { store: Store; conversations?: readonly string[]; now?: () => number };

const options = guardOptions.pick({ store: true, now: true }).extend({ conversations: z.array(z.string()).optional() });

/** The approver's side of every conversation in a store, or of the ones named. It needs no tool code. */
export async function openApprover(given: ApproverOptions): Promise<Approver> {
  const parsed = options.safeParse(given);
  if (!parsed.success) throw new InputError(`openApprover was given wrong options.\n${z.prettifyError(parsed.error)}`);
  const { store, conversations, now = () => Date.now() } = parsed.data;
  const prefix = conversationStream('');
  const opened = new Map<string, { conversation: string; ledger: Ledger }>();

  /** Conversations may begin at any time, so they are listed anew. Those with no news and nothing open are left out. */
  async function current(wanted = (ledger: Ledger) => ledger.state.live.size + ledger.state.unsettled.size > 0) {
    const found = [];
    for (const { stream, version } of await store.streams(prefix)) {
      const conversation = stream.slice(prefix.length);
      if (conversations && !conversations.includes(conversation)) continue;
      const each = opened.get(stream) ?? { conversation, ledger: await openLedger(store, stream, now) };
      opened.set(stream, each);
      if (each.ledger.state.seq < version) await look(each.ledger, () => {});
      if (wanted(each.ledger)) found.push(each);
    }
    return found;
  }

  const list =
    <T>(of: (side: ApproverSide) => Promise<T[]>) =>
    async (): Promise<Placed<T>[]> => {
      const all = [];
      for (const { conversation, ledger } of await current()) {
        for (const item of await of(approverSide(ledger))) all.push({ ...item, conversation });
      }
      return all;
    };

  async function owning(id: string, rule: (side: ApproverSide) => Promise<Decided>): Promise<Decided> {
    const [owner] = await current(({ state }) => !!(state.approvals.get(id) ?? state.subjects.get(id)));
    return owner ? rule(approverSide(owner.ledger)) : unknownApproval(clip(String(id), 100));
  }

  return {
    pending: list((side) => side.pending()),
    granted: list((side) => side.granted()),
    unknown: list((side) => side.unknown()),
    grant: (id, decision) => owning(id, (side) => side.grant(id, decision)),
    reject: (id, decision) => owning(id, (side) => side.reject(id, decision)),
    revoke: (id, decision) => owning(id, (side) => side.revoke(id, decision)),
    resolve: (id, decision) => owning(id, (side) => side.resolve(id, decision)),
    async markFresh(resource, decision) {
      const all = await current(() => true);
      const [only, other] = all.filter(({ conversation }) => conversation === (decision?.conversation ?? conversation));
      if (only && !other) return approverSide(only.ledger).markFresh(resource, decision);
      const names = clip(all.map(({ conversation }) => conversation).join(', '), 500);
      return refusal(
        'invalid_arguments',
        `Name the conversation in which ${resource} is fresh. There are: ${names || 'none'}.`,
      );
    },
  };
}
