import { canonical } from '../../../events/json.ts';

export type RuleName =
  | 'exact scope'
  | 'valid scope'
  | 'same instant'
  | 'people decide'
  | 'single use'
  | 'still valid'
  | 'fresh read'
  | 'inert refusal'
  | 'intent first'
  | 'honest unknown'
  | 'progress';

export type Finding = [RuleName, string] | undefined;

/** What is written: a tool with its arguments. */
export const whatOf = (tool: string, args: unknown): string => `${tool} ${canonical(args)}`;

/** How far in the future something may have begun before it counts as lapsed. */
export const SKEW_MS = 60_000;
