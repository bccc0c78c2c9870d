import { z } from 'zod';
import { InputError } from '../../events/errors.ts';
import { liveLocation, openStore } from '../../events/stores/open-store.ts';
import type { Store } from '../../events/stores/store.ts';
import type { GuardOptions } from '../guard/guard.ts';
import type { Tool } from '../guard/tool.ts';

const SETTINGS = ['approval', 'reads', 'writes', 'preview', 'dependsOn', 'lists', 'reconcile', 'destination'] as const;

/** What `defineTool` can say about a tool, beside its name, its schema and its code. */
export type ToolSettings = Pick<Tool<z.ZodType<Record<string, unknown>>>, (typeof SETTINGS)[number]>;

export type GuardToolsOptions<Name extends string = string> = Omit<GuardOptions, 'store' | 'conversation' | 'tools'> & {
  /** The tools that only read. Every other tool is a write, and needs approval. */
  reads?: readonly Name[];
  /** A store, or its path or `postgres://` address. By default it is the one that `interlock approvals` opens. */
  store?: Store | string;
  /** Approvals hold within one conversation, so give each of your users their own. The default is `agent`. */
  conversation?: string;
  /** How long a call waits for a person's decision. */
  waitMs?: number;
  tools?: { [name in Name]?: ToolSettings };
};

/** The guard and its toolbox check the other options. */
const ownOptions = z.looseObject({
  reads: z.array(z.string()).optional(),
  tools: z.record(z.string(), z.partialRecord(z.enum(SETTINGS), z.unknown()).optional()).optional(),
});

/** Checks the options against the tools' names, fills in the defaults, and opens the store. */
export async function readOptions(given: GuardToolsOptions, names: string[]) {
  const { error } = ownOptions.safeParse(given);
  if (error) throw new InputError(`guardTools was given wrong options.\n${z.prettifyError(error)}`);
  const { reads = [], tools = {}, conversation = 'agent', store = liveLocation(), ...rest } = given;
  const unknown = [...reads, ...Object.keys(tools)].find((name) => !names.includes(name));
  if (unknown !== undefined)
    throw new InputError(`The options of guardTools name "${unknown}", but the tools are: ${names.join(', ')}.`);
  return { ...rest, reads, tools, conversation, store: typeof store === 'string' ? await sharedStore(store) : store };
}

const stores = new Map<string, Promise<Store>>();

/** A server may call `guardTools` for each request, so each location is opened once. */
function sharedStore(location: string): Promise<Store> {
  const opening = stores.get(location) ?? openStore(location);
  stores.set(location, opening);
  opening.catch(() => stores.delete(location));
  return opening;
}

/**
 * A tool that a provider or a client runs never passes through the guard, so it is accepted only as a read. This gives
 * the options for the remaining tools.
 */
export function withoutRemoteReads(options: GuardToolsOptions, remote: string[]): GuardToolsOptions {
  if (remote.length === 0) return options;
  const write = remote.find((name) => !options.reads?.includes(name));
  if (write === undefined) return { ...options, reads: options.reads?.filter((name) => !remote.includes(name)) };
  throw new InputError(
    `${write} is not a function that runs in this process, so it cannot be guarded. If it only reads, list it under "reads". Otherwise leave it out.`,
  );
}
