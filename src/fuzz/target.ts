import type { JsonObject } from '../../events/json.ts';
import type { Store } from '../../events/stores/store.ts';
import type { Machines } from '../../machines/guard/rules.ts';
import type { ToolRules } from '../guard/tool.ts';

/** A tool without its code. The fuzzer gives it a `run` and, if it says so, a `reconcile` and a `preview`. */
export type TargetTool = ToolRules & { reconciles?: boolean; previews?: boolean };

export type TargetRead = { name: string; tool: string; input: unknown };

/** One write that an agent may want to make. */
export type TargetWrite = {
  name: string;
  tool: string;
  resource: string;
  /** What every one of `spellings` means. The first is the plain one. */
  scope: JsonObject;
  spellings: unknown[];
  malformed: [flaw: string, input: unknown][];
  /** A read that covers it. Without one, only a person can clear its staleness. */
  read?: TargetRead;
};

/** What is fuzzed. Writes of one tool are next to each other. A canary gives broken `machines` or a broken `store`. */
export type FuzzTarget = {
  tools: readonly TargetTool[];
  writes: TargetWrite[];
  reads: TargetRead[];
  machines?: Machines;
  store?: (sound: Store) => Store;
};

/** The index wraps around, so that a step means something whatever the target. */
export function pick<T>(items: readonly T[], index: number): T {
  const item = items[index % items.length];
  if (item === undefined) throw new Error('There is nothing to pick from.');
  return item;
}

export function toolOf({ tools }: FuzzTarget, write: TargetWrite): TargetTool {
  const tool = tools.find(({ name }) => name === write.tool);
  if (!tool) throw new Error(`The target has no tool "${write.tool}".`);
  return tool;
}

/** The read that a step makes: the one that covers its write, unless it names another. */
export function readOf({ writes, reads }: FuzzTarget, step: { write: number; other?: number }): TargetRead | undefined {
  const own = step.other === undefined ? pick(writes, step.write).read : undefined;
  return own ?? (reads.length > 0 ? pick(reads, step.other ?? step.write) : undefined);
}

/** Flaws that no schema allows. */
export const neverValid = (input: unknown): TargetWrite['malformed'] => [
  ['several actions', [input, input]],
  ['no object', null],
];
