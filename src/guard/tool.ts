import type { z } from 'zod';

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
};

export type Tool<Input extends z.ZodType = z.ZodType> = ToolRules<Input> & {
  /** For a read, `idempotencyKey` is empty. */
  run(args: z.output<Input>, context: { idempotencyKey: string; signal: AbortSignal }): unknown;
  /**
   * Checks on a write whose outcome is unknown. Return its result if it landed at or after `startedAt`, and otherwise
   * undefined.
   */
  reconcile?(
    args: z.output<Input>,
    context: { idempotencyKey: string; startedAt: string; signal: AbortSignal },
  ): unknown;
};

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
