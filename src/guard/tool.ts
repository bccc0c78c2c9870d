import type { z } from 'zod';
import type { Call } from '../../events/guard-events.ts';
import type { JsonObject } from '../../events/json.ts';

/**
 * What a call touches. `range` includes its start and excludes its end. Without it, the call touches the whole
 * resource.
 */
export type Target = { resource: string; range?: readonly [string | number, string | number] };

/**
 * What the guard knows about a tool. By default, a tool is a write that needs approval and does not honour idempotency
 * keys.
 */
export type ToolRules<Input extends z.ZodType = z.ZodType> = {
  name: string;
  description?: string;
  input: Input;
  reads?(args: z.output<Input>): Target;
  writes?(args: z.output<Input>): Target;
  /** False for a harmless write. */
  approval?: boolean;
  /** The service applies a write at most once for each idempotency key. */
  keyed?: boolean;
  /** The write stays in dry run (it is recorded, and not sent) until a person enables it in the conversation's gate. */
  gated?: boolean;
  /** Where calls go, such as a server's address. Approvals and the gate hold for one destination only. */
  destination?: string;
  /** The order in which the inbox shows the arguments. For a gated tool, the default is that of `input`. */
  fieldOrder?: string[];
};

/** A read that the agent has made, with its age, and whether it `listed` a thing of some name. The newest is last. */
export type RecentRead = Call & { ageMs: number; listed(name: string): boolean };

/**
 * A read that a write relies on. With `mayDrift`, it is left out if it turns out to differ every time, as a clock does.
 * With `about`, only the thing of that name in the read's list is compared.
 */
export type Dependency = RecentRead & { mayDrift?: boolean; about?: string };

/** What a write would change, as the service has it now. Each side is text or JSON, and null if it does not exist. */
export type Preview = {
  title: string;
  /** An approval holds only for as long as this stays the same. */
  before: unknown;
  /** Leave it out if you cannot tell what the write will leave behind. */
  after?: unknown;
  /** The addresses that will be sent mail because of the write. */
  notifies?: readonly string[];
  /** Anything else that must stay the same, such as a revision number. It is compared, and not shown. */
  version?: string;
  /** Names what is changed. Two writes with one identity never run at once. By default `before` stands for it. */
  identity?: string;
};

/** `read` runs one of the guard's own reads, without showing it to the agent. */
export type PreviewContext = { signal: AbortSignal; read(tool: string, args: JsonObject): Promise<unknown> };

export type Tool<Input extends z.ZodType = z.ZodType> = ToolRules<Input> & {
  /**
   * For a read, `idempotencyKey` is empty. `preview` is what the tool's `preview` gave just before this write, for a
   * service that can make a write conditional. `repeated` marks a read that the guard makes, and the agent never sees.
   * `byRule` marks a write that a user's rule has granted.
   */
  run(
    args: z.output<Input>,
    context: { idempotencyKey: string; signal: AbortSignal; preview?: Preview; repeated?: true; byRule?: true },
  ): unknown;
  /**
   * Asks the service what the write would change. It must change nothing. It is called before a request for approval,
   * just before the write, and just after it. If it throws, the write is not made. It gives null if there is
   * nothing to show.
   */
  preview?(args: z.output<Input>, context: PreviewContext): Preview | null | Promise<Preview | null>;
  /**
   * Picks, from the agent's recent reads, those that this write relies on. They are repeated, and must give the same
   * result. For a tool with a `preview`, the default is the reads of the resource and range that it `writes`.
   */
  dependsOn?(args: z.output<Input>, reads: readonly RecentRead[]): Dependency[];
  /** For a read: other reads whose data it may show too. A user's `deny` or `ask` that watches one of them watches this. */
  mayShow?: string[];
  /** For a read that lists many things: each of them in a result, with its name. */
  lists?(result: unknown, args: z.output<Input>): Iterable<readonly [name: string, thing: unknown]>;
  /**
   * Checks on a write whose outcome is unknown. Return its result if it landed at or after `startedAt`, and otherwise
   * undefined.
   */
  reconcile?(args: z.output<Input>, context: EarlierWrite): unknown;
  /**
   * Called once a person has resolved one of this tool's writes as applied, for what `run` would have done after the
   * effect, such as keeping a copy. If it throws, it is called again later, so it must be safe to repeat.
   */
  onApplied?(args: z.output<Input>, context: EarlierWrite): unknown;
};

export type EarlierWrite = { idempotencyKey: string; startedAt: string; signal: AbortSignal };

export const defineTool = <Input extends z.ZodType>(tool: Tool<Input>): Tool<Input> => tool;

export const isRead = (tool: ToolRules): boolean => !!tool.reads && !tool.writes && tool.approval !== true;
export const needsApproval = (tool: ToolRules): boolean => !isRead(tool) && tool.approval !== false;

/**
 * Marks our errors. `instanceof` is not enough, because a user's tools may import them from a second copy of this
 * package.
 */
const KIND = Symbol.for('agent-interlock.error');

/** What the tool read, or was about to change, is out of date. Nothing was applied. */
export class StaleError extends Error {
  override name = 'StaleError';
  readonly [KIND] = 'StaleError';
}

/** The tool surely changed nothing. Any other error from a write leaves its outcome unknown. */
export class NotAppliedError extends Error {
  override name = 'NotAppliedError';
  readonly [KIND] = 'NotAppliedError';
}

export const isStale = (error: unknown): boolean => Object(error)[KIND] === 'StaleError';
/** Whether the error says that nothing was applied. */
export const isNotApplied = (error: unknown): boolean => Object(error)[KIND] !== undefined;
