import { z } from 'zod';
import { InputError } from '../../events/errors.ts';
import type { Fact } from '../../events/event.ts';
import { type ApprovalProtocol, approvalProtocol } from '../../events/protocol.ts';
import type { Store } from '../../events/stores/store.ts';
import { conversationStream } from '../../events/streams.ts';
import { DAY_MS } from '../../events/time.ts';
import type { Conversation } from '../../snapshots/conversation.ts';
import { type AgentSide, agentSide } from './agent.ts';
import { type ApproverSide, approverSide } from './approver.ts';
import { runToCompletion } from './attempt.ts';
import { CallHandler } from './calls.ts';
import { followUp, followUpUntil } from './follow-ups.ts';
import { type Ledger, type LedgerOptions, openLedger, record } from './ledger.ts';
import { byName, offeredTools } from './offered-tools.ts';
import type { GuardSettings } from './settings.ts';
import { adoptStoreRules } from './store-commands.ts';
import type { Tool } from './tool.ts';
import { isFunction, toolOptions } from './tool-options.ts';
import { type Toolbox, toolboxOf } from './toolbox.ts';
import { waitByPolling } from './waiting.ts';

export type Guard = {
  agent: AgentSide;
  approver: ApproverSide;
  /** The guard's tools, ready to offer to a model. */
  toolbox(options?: ToolboxOptions): Toolbox;
  /** Tells the guard that a resource has changed, so that it must be read again before a write. */
  markStale(resource: string): Promise<void>;
};

export type ToolboxOptions = {
  approvals?: ApprovalProtocol;
  /** How long a call waits for a person's decision. */
  waitMs?: number;
  /** Until this aborts, a call that is granted after its wait is still run. That needs a `waitMs` above 0. */
  runLateUntil?: AbortSignal;
};

/** A request that waits for a person. It holds none of the call's arguments. */
export type OpenedRequest = { id: string; tool: string; conversation: string; dryRun?: true };

export type GuardOptions = {
  store: Store;
  conversation: string;
  tools: readonly Tool[];
  approvalTtlMs?: number;
  writeTimeoutMs?: number;
  readTimeoutMs?: number;
  now?: () => number;
  /** Called once for each request that this guard opens and no rule grants. Nothing waits for it, or fails with it. */
  onRequest?(request: OpenedRequest): unknown;
};

export const DEFAULTS: GuardSettings = {
  approvalTtlMs: 15 * 60_000,
  writeTimeoutMs: 60_000,
  readTimeoutMs: 60_000,
  maxPending: 20,
  doneForMs: 3_600_000,
};

/** Most clients give up on a call after a minute. */
export const DEFAULT_WAIT_MS = 45_000;

const timeoutMs = z
  .number()
  .positive()
  .max(2 ** 31 - 1);
export const guardOptions = z.strictObject({
  store: z.custom<Store>((store) => isFunction(Object(store).append), 'expected a store; was it awaited?'),
  conversation: z
    .string()
    .regex(/^[^\p{Cc}\p{Cs}]{1,200}$/u, 'expected 1 to 200 characters, and no control characters'),
  tools: z.array(toolOptions),
  approvalTtlMs: z
    .number()
    .positive()
    .max(3650 * DAY_MS)
    .default(DEFAULTS.approvalTtlMs),
  writeTimeoutMs: timeoutMs.default(DEFAULTS.writeTimeoutMs),
  readTimeoutMs: timeoutMs.optional(),
  now: z.custom<() => number>(isFunction, 'expected a function').optional(),
  onRequest: z.custom<GuardOptions['onRequest']>(isFunction, 'expected a function').optional(),
});

/** Opens a conversation, new or old. Any number of handles and processes may have the same one open. */
export async function openGuard(given: GuardOptions): Promise<Guard> {
  const { ledger, tools, settings } = await openConversation(given);
  return guardOver(ledger, tools, settings);
}

export async function openConversation(
  given: GuardOptions,
  isConnector = false,
  listener?: LedgerOptions['onRecorded'],
) {
  const parsed = guardOptions.safeParse(given);
  if (!parsed.success) throw new InputError(`The guard was given wrong options.\n${z.prettifyError(parsed.error)}`);
  const { store, conversation, approvalTtlMs, writeTimeoutMs, readTimeoutMs = writeTimeoutMs, now } = parsed.data;
  const settings: GuardSettings = { ...DEFAULTS, approvalTtlMs, writeTimeoutMs, readTimeoutMs, uniqueKeys: true };
  const tools = byName(given.tools);
  const tell = given.onRequest && tellingOfRequests(conversation, given.onRequest);
  const onRecorded = (facts: Fact[], after: Conversation) => {
    tell?.(facts, after);
    listener?.(facts, after);
  };
  const ledger = await openLedger(store, conversationStream(conversation), now, { isConnector, onRecorded });
  await adoptStoreRules(store, ledger, isConnector);
  return { ledger, tools, settings };
}

const tellingOfRequests =
  (conversation: string, onRequest: (request: OpenedRequest) => unknown) => (facts: Fact[], after: Conversation) => {
    for (const { type, data } of facts) {
      if (type !== 'approval.requested' || after.approvals.get(data.id)?.value !== 'pending') continue;
      const { id, tool, dryRun } = data;
      void runToCompletion(() => onRequest({ id, tool, conversation, ...(dryRun && { dryRun }) }));
    }
  };

const toolboxOptions = z.strictObject({
  approvals: approvalProtocol.default('on-call'),
  waitMs: z.union([z.number().nonnegative(), z.literal(Infinity)], 'expected 0 or more').default(DEFAULT_WAIT_MS),
  runLateUntil: z.instanceof(AbortSignal).optional(),
});

/** Builds a guard on any ledger. `openGuard` and the fuzzer both use it. */
export function guardOver(ledger: Ledger, tools: ReadonlyMap<string, Tool>, settings: GuardSettings): Guard {
  const calls = new CallHandler(ledger, tools, settings);
  const approver = approverSide(ledger);
  return {
    agent: agentSide(calls),
    approver: { ...approver, resolve: (...ruling) => approver.resolve(...ruling).finally(() => followUp(calls)) },
    toolbox(given = {}) {
      const parsed = toolboxOptions.safeParse(given);
      if (!parsed.success) throw new InputError(`toolbox was given wrong options.\n${z.prettifyError(parsed.error)}`);
      const { approvals, waitMs, runLateUntil } = parsed.data;
      const offered = offeredTools([...tools.values()], approvals);
      if (runLateUntil) void followUpUntil(calls, runLateUntil);
      return toolboxOf({ calls, tools: offered, approvals, waiting: waitByPolling(ledger, waitMs, runLateUntil) });
    },
    async markStale(resource) {
      if (typeof resource !== 'string') throw new InputError("markStale needs a resource's name, such as 'calendar'.");
      await record(ledger, [{ type: 'resource.staled', data: { resource } }]);
    },
  };
}
