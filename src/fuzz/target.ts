import type { JsonObject } from '../../events/json.ts';
import type { Store } from '../../events/stores/store.ts';
import type { Machines } from '../../machines/guard/rules.ts';
import { needsApproval, type ToolRules } from '../guard/tool.ts';

export type Read = { name: string; tool: string; input: unknown };

/** One write that an agent may want to make. */
export type Job = {
  name: string;
  tool: string;
  resource: string;
  /** What every one of `spellings` means. The first is the plain one. */
  scope: JsonObject;
  spellings: unknown[];
  malformed: [flaw: string, input: unknown][];
  /** A read that covers it. Without one, only a person can clear its staleness. */
  read?: Read;
};

/** What is fuzzed. Jobs of one tool stand together. `machines` and `store` stand in for the sound ones. */
export type FuzzTarget = {
  tools: readonly (ToolRules & { reconciles?: boolean })[];
  jobs: Job[];
  reads: Read[];
  machines?: Machines;
  store?: (sound: Store) => Store;
};

/** Any number names an item, so that a step means something whatever the target. */
export function pick<T>(items: readonly T[], index: number): T {
  const item = items[index % items.length];
  if (item === undefined) throw new Error('There is nothing to pick from.');
  return item;
}

export const asksFirst = ({ tools }: FuzzTarget, job: Job): boolean =>
  tools.some((tool) => tool.name === job.tool && needsApproval(tool));

/** Flaws that no schema allows. */
export const neverValid = (input: unknown): Job['malformed'] => [
  ['several actions', [input, input]],
  ['no object', null],
];
