import { assign, or, setup } from 'xstate';
import type { Event } from '../../events/event.ts';
import { approvalNotices, declinedObstacle } from './approval-rule.ts';
import { type Binding, requestKey } from './binding.ts';
import { instanceOf, type Known } from './known.ts';
import type { Notice, RuleOf } from './rule.ts';

/**
 * `pending` counts the conversation's pending requests. `maxPending` is set only under the on-call protocol, where the
 * tool call itself opens the request.
 */
type RequestEvent = { type: 'ASK'; id: string; pending: number; maxPending?: number } | { type: 'DECLINE' | 'CLOSE' };

const ask = { target: 'asked', actions: 'noteApproval' } as const;

const requestMachine = setup({
  types: {} as { context: { approval?: string }; events: RequestEvent },
  guards: {
    explicit: ({ event }) => event.type === 'ASK' && event.maxPending === undefined,
    roomForMore: ({ event }) => event.type === 'ASK' && event.pending < (event.maxPending ?? 0),
  },
  actions: {
    noteApproval: assign(({ event }) => (event.type === 'ASK' ? { approval: event.id } : {})),
  },
}).createMachine({
  id: 'request',
  description: 'Whether a person may be asked to approve one exact write.',
  context: {},
  initial: 'free',
  states: {
    free: {
      description: 'No request is open. A call opens one only while few are pending.',
      on: { ASK: { guard: or(['explicit', 'roomForMore']), ...ask } },
    },
    asked: {
      description: 'Its approval is pending or granted. Asking again gives that same approval.',
      on: { DECLINE: 'declined', CLOSE: { target: 'free', description: 'The approval was used, or has ended.' } },
    },
    declined: {
      description: 'A person said no, or changed the scope. Calling the tool does not ask them again.',
      on: { ASK: { guard: 'explicit', ...ask } },
    },
  },
});

/** The id of the newest approval that was asked for with this binding. */
export const approvalFor = (known: Known, binding: Binding): string | undefined =>
  instanceOf(known, requestMachine, requestKey(binding)).context.approval;

/**
 * A person is not asked twice about one write, and a model's calls cannot flood them with requests. There is one
 * instance for each binding.
 */
export const requestRule: RuleOf<
  typeof requestMachine,
  'approval_pending' | 'approval_rejected' | 'approval_revoked' | 'too_many_pending'
> = {
  machine: requestMachine,
  beforeRequest: {
    instance: ({ binding }) => requestKey(binding),
    event: ({ id, request }, known) => ({
      type: 'ASK',
      id,
      pending: known.live.pendingCount,
      maxPending: request.maxPending,
    }),
    refusal({ value, context }, _, known) {
      const approval = known.approvals.get(context.approval ?? '');
      if (value === 'free' || !approval) {
        const message = `${known.live.pendingCount} approvals are waiting, so no other was opened. Stop, and ask the user to decide them.`;
        return { code: 'too_many_pending', message };
      }
      const { id } = approval.context;
      if (value === 'declined') return { ...declinedObstacle(approval), approval: id };
      return { code: 'approval_pending', message: `Approval ${id} has been asked for already.`, approval: id };
    },
  },
  notices: requestNotices,
  isSettled: ({ value }) => value !== 'asked',
};

const STAYS_OPEN = new Set(['GRANT', 'CARRY_GRANT', 'AMEND', 'RETURN', 'CLOCK_BACK']);

/** A request ends when its approval does. */
function requestNotices(event: Event, known: Known): Notice<RequestEvent>[] {
  const saidNo = event.type === 'approval.rejected' || (event.type === 'approval.revoked' && event.data.objection);
  return approvalNotices(event, known).flatMap(({ instance, event: { type } }) => {
    const approval = STAYS_OPEN.has(type) ? undefined : known.approvals.get(instance);
    if (approval?.status !== 'active') return [];
    return {
      instance: requestKey(approval.context),
      event: { type: saidNo || type === 'REPLACE' ? 'DECLINE' : 'CLOSE' },
    };
  });
}
