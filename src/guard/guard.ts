import { z } from 'zod';
import { InputError } from '../../events/errors.ts';
import type { Fact } from '../../events/event.ts';
import type { Store } from '../../events/stores/store.ts';
import { conversationStream } from '../../events/streams.ts';
import { DAY_MS } from '../../events/time.ts';
import { type AgentSide, agentSide, type Settings } from './agent.ts';
import { type ApproverSide, approverSide } from './approver.ts';
import { type Ledger, openLedger } from './ledger.ts';
import type { Tool } from './tool.ts';

export type Guard = {
  agent: AgentSide;
  approver: ApproverSide;
  /** Tells the guard of a change that the application heard of. */
  markStale(resource: string): Promise<void>;
};

export type GuardOptions = Partial<Settings> & {
  store: Store;
  conversation: string;
  tools: readonly Tool[];
  now?: () => number;
};

export const DEFAULTS: Settings = { approvalTtlMs: 15 * 60_000, writeTimeoutMs: 60_000 };

const isFunction = (value: unknown) => typeof value === 'function';
export const anyFunction = z.custom(isFunction, 'expected a function');
const tool = z.looseObject({
  name: z.string().min(1).max(200),
  input: z.instanceof(z.core.$ZodType, { error: 'expected a zod 4 schema' }),
  run: anyFunction,
});
export const guardOptions = z.strictObject({
  store: z.custom<Store>((store) => isFunction(Object(store).append), 'expected a store; was it awaited?'),
  conversation: z
    .string()
    .regex(/^[^\p{Cc}\p{Cs}]{1,200}$/u, 'expected 1 to 200 characters, and no control characters'),
  tools: z.array(tool),
  approvalTtlMs: z
    .number()
    .positive()
    .max(3650 * DAY_MS)
    .default(DEFAULTS.approvalTtlMs),
  writeTimeoutMs: z
    .number()
    .positive()
    .max(2 ** 31 - 1)
    .default(DEFAULTS.writeTimeoutMs),
  now: z.custom<() => number>(isFunction, 'expected a function').optional(),
});

/** Opens a conversation, new or old. Any number of handles and processes may have the same one open. */
export async function openGuard(given: GuardOptions): Promise<Guard> {
  const { ledger, tools, settings } = await openConversation(given);
  return guardOver(ledger, tools, settings);
}

export async function openConversation(given: GuardOptions) {
  const parsed = guardOptions.safeParse(given);
  if (!parsed.success) throw new InputError(`The guard was given wrong options.\n${z.prettifyError(parsed.error)}`);
  const { store, conversation, now = () => Date.now() } = parsed.data;
  const tools = byName(given.tools);
  return { ledger: await openLedger(store, conversationStream(conversation), now), tools, settings: parsed.data };
}

/** The guard itself, whatever keeps its log: a store, an episode or the fuzzer. */
export const guardOver = (ledger: Ledger, tools: ReadonlyMap<string, Tool>, settings: Settings): Guard => ({
  agent: agentSide(ledger, tools, settings),
  approver: approverSide(ledger),
  async markStale(resource) {
    if (typeof resource !== 'string') throw new InputError("markStale needs a resource's name, such as 'calendar'.");
    await ledger.transact(
      (): Fact[] => [{ type: 'resource.staled', data: { resource } }],
      () => {},
    );
  },
});

export function byName<T extends { name: string }>(tools: readonly T[]): Map<string, T> {
  const named = new Map<string, T>();
  for (const each of tools) {
    if (named.has(each.name)) throw new InputError(`Two tools are called "${each.name}". Give each a name of its own.`);
    named.set(each.name, each);
  }
  return named;
}
