import type { z } from 'zod';

/** What a call touches. `range` is two instants, half-open; without it, the whole resource is meant. */
export type Target = { resource: string; range?: readonly [string | number, string | number] };

/** What the guard knows of a tool. One that declares nothing is a write that needs approval and honours no key. */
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
  /** A write that is only rehearsed until a person has opened the conversation's gate for it. */
  gated?: boolean;
  /** Where calls go, such as a server's address. Approvals and the gate hold for one destination only. */
  destination?: string;
};

export type Tool<Input extends z.ZodType = z.ZodType> = ToolRules<Input> & {
  /** A read has no key, and is given an empty one. */
  run(args: z.output<Input>, context: { idempotencyKey: string; signal: AbortSignal }): unknown;
  /** The result of a write of unknown outcome, if it landed at or after `startedAt`; otherwise undefined. */
  reconcile?(
    args: z.output<Input>,
    context: { idempotencyKey: string; startedAt: string; signal: AbortSignal },
  ): unknown;
};

export const defineTool = <Input extends z.ZodType>(tool: Tool<Input>): Tool<Input> => tool;

export const isRead = (tool: ToolRules): boolean => !!tool.reads && !tool.writes && tool.approval !== true;
export const needsApproval = (tool: ToolRules): boolean => !isRead(tool) && tool.approval !== false;

/** A user's tools may import these errors from another copy of this package than the one that runs them. */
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
export const isClean = (error: unknown): boolean => Object(error)[KIND] !== undefined;
