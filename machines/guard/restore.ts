import { and, assign, type SnapshotFrom, setup } from 'xstate';
import type { Event, Fact } from '../../events/event.ts';
import { accepts } from '../step.ts';
import { approvalMachine } from './approval.ts';
import { gateOf } from './gate.ts';
import { instanceOf, instancesOf, type Known } from './known.ts';
import type { RuleOf } from './rule.ts';

/** `oldApprovals` were open when the backup was made. The gate and the rules are shut until a person confirms each. */
type Context = { oldApprovals: string[]; gateShut: boolean; rulesShut: boolean };

type RestoreEvent =
  | { type: 'RESTORE'; open: string[] }
  | { type: 'WRITE'; approval?: string; throughGate?: boolean }
  | { type: 'COPY' | 'GRANT_BY_RULE' | 'ENABLE_GATE' | 'SET_RULES' | 'SUSPEND_RULES' };

const suspendRules = { target: 'restored', actions: 'shutRules' } as const;

/**
 * A backup does not know what happened after it was made. A grant in it may have been used since, a gate disabled, and
 * a rule's limit spent. So nothing in it authorises a write until a person has said so again.
 */
export const restoreMachine = setup({
  types: {} as { context: Context; events: RestoreEvent },
  guards: {
    askedSince: ({ context, event }) => event.type === 'WRITE' && !context.oldApprovals.includes(event.approval ?? ''),
    gateConfirmed: ({ context, event }) => event.type === 'WRITE' && !(event.throughGate && context.gateShut),
    rulesConfirmed: ({ context }) => !context.rulesShut,
  },
  actions: {
    shutAll: assign(({ event }) => ({
      oldApprovals: event.type === 'RESTORE' ? event.open : [],
      gateShut: true,
      rulesShut: true,
    })),
    shutRules: assign({ rulesShut: true }),
    confirmGate: assign({ gateShut: false }),
    confirmRules: assign({ rulesShut: false }),
  },
}).createMachine({
  id: 'restore',
  description: 'Whether a conversation that comes from a backup may write.',
  context: { oldApprovals: [], gateShut: false, rulesShut: false },
  initial: 'original',
  states: {
    original: { description: 'It comes from no backup.', on: { COPY: 'copy', SUSPEND_RULES: suspendRules } },
    copy: {
      description: 'A backup that has not been used. No write starts.',
      on: { RESTORE: { target: 'restored', actions: 'shutAll', description: 'Its first use, with a new nonce.' } },
    },
    restored: {
      description: 'Only what a person has said since then authorises a write.',
      on: {
        WRITE: { guard: and(['askedSince', 'gateConfirmed']), target: 'restored' },
        GRANT_BY_RULE: { guard: 'rulesConfirmed', target: 'restored' },
        ENABLE_GATE: { actions: 'confirmGate' },
        SET_RULES: { actions: 'confirmRules' },
        SUSPEND_RULES: suspendRules,
        COPY: 'copy',
      },
    },
  },
});

/** A conversation has one instance, so its key is always the same. */
const THE_CONVERSATION = '';

const restoreOf = (known: Known): SnapshotFrom<typeof restoreMachine> =>
  instanceOf(known, restoreMachine, THE_CONVERSATION);

const isFromBackup = (known: Known): boolean => restoreOf(known).value !== 'original';

export const isUnusedBackup = (known: Known): boolean => restoreOf(known).value === 'copy';

export const areRulesSuspended = (known: Known): boolean =>
  isFromBackup(known) && !accepts(restoreOf(known), { type: 'GRANT_BY_RULE' });

/** Nothing that a backup held authorises a write after it is restored. */
export const restoreRule: RuleOf<typeof restoreMachine, 'approval_expired'> = {
  machine: restoreMachine,
  beforeWrite: {
    instance: (_, known) => (isFromBackup(known) ? THE_CONVERSATION : undefined),
    event: ({ approval, call }) => ({ type: 'WRITE', approval, throughGate: call.gated && !call.dryRun }),
    refusal: () => ({
      code: 'approval_expired',
      message: 'The store was restored from a backup, so nothing that was allowed before holds. Tell the user.',
      lacksApproval: true,
    }),
  },
  notices(event, known) {
    const sent = restoreEventOf(event, known);
    if (!sent) return [];
    const required = sent.type === 'RESTORE' || sent.type === 'GRANT_BY_RULE' || undefined;
    return [{ instance: THE_CONVERSATION, event: sent, required }];
  },
  lapses: (known, at) => (restoreOf(known).value === 'restored' ? endOfOldConsent(known, at) : []),
};

function restoreEventOf({ type, data }: Event, known: Known): RestoreEvent | undefined {
  switch (type) {
    case 'backup.made':
      return { type: 'COPY' };
    case 'backup.restored':
      return { type: 'RESTORE', open: known.live.all().map(({ context }) => context.id) };
    case 'approval.granted':
      return data.rule && isFromBackup(known) ? { type: 'GRANT_BY_RULE' } : undefined;
    case 'connector.enabled':
      return { type: 'ENABLE_GATE' };
    case 'rules.set':
      return { type: 'SET_RULES' };
    case 'rules.suspended':
      return { type: 'SUSPEND_RULES' };
    default:
      return undefined;
  }
}

/** Ends the approvals and the enablement under which the machine would start no write, so that people see it. */
function endOfOldConsent(known: Known, at: number): Fact[] {
  const restore = restoreOf(known);
  const { unsettled: open } = instancesOf(known, approvalMachine);
  const facts: Fact[] = [];
  for (const id of restore.context.oldApprovals) {
    const approval = open.has(id) ? known.approvals.get(id) : undefined;
    // The rule of approvals records the end of one whose time is up.
    if (!approval || accepts(approval, { type: 'EXPIRE', at })) continue;
    if (!accepts(restore, { type: 'WRITE', approval: id }))
      facts.push({ type: 'approval.expired', data: { id, restored: true } });
  }
  if (gateOf(known).value === 'live' && !accepts(restore, { type: 'WRITE', throughGate: true }))
    facts.push({ type: 'connector.disabled', data: { by: 'the restore of a backup', restored: true } });
  return facts;
}
